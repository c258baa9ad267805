"""A kernel that is read gives the bits of the same source, optimised, built and run.

With CPLXDIAG_TEST_ROWS set, there are more random kernels, and other targets run under QEMU.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from cplxdiag.backends.backend import Backend
from cplxdiag.backends.models import trace
from cplxdiag.diagnose.results import emulated
from cplxdiag.formats.arrays import same_bits
from cplxdiag.kernels.ir.entry import read_function
from cplxdiag.kernels.ir.module import Module, canonical_text
from cplxdiag.kernels.ir.reader import Reader
from cplxdiag.kernels.source.compilers import find_clang
from cplxdiag.kernels.targets import TARGETS, host_target
from tests.kernels.random_programs import random_kernel
from tests.kernels.toolchain import needs_toolchain, recording
from tests.support import LONG, columns, setting_of

pytestmark = needs_toolchain

SOURCES = Path(__file__).parent / "sources"
SEEDS = range(40 if LONG else 4)
WRITTEN = re.findall(r"^KERNEL\((\w+)\)", (SOURCES / "kernels.h").read_text(), re.MULTILINE)
NAMES = [*WRITTEN, *(f"random_{seed}" for seed in SEEDS)]
PARTS = {"complex64": "float", "complex128": "double"}
UNOPTIMISED = ["-Xclang", "-disable-llvm-passes"]
# When it optimises, LLVM's Arm code generator gives -fma(a, b, c) the wrong zero. QEMU 7.2 gets
# two instructions wrong: POWER9's test of a subnormal float's class, and IBM Z's mdeb.
AVOIDING_FAULTS = {"arm64": ["-Xclang", "-O0"], "ppc64le": ["-mcpu=pwr8"]}
MISRUN = {("s390x", "complex64", "other_formats")}


def write_source(folder, dtype):
    part = PARTS[dtype]
    exports = [
        f'extern "C" void run_{name}(const {part} *x, const {part} *y, {part} *z) {{\n'
        f"  auto r = {name}<{part}>({{x[0], x[1]}}, {{y[0], y[1]}}); z[0] = r.re, z[1] = r.im; }}"
        for name in NAMES
    ]
    table = ", ".join(f"run_{name}" for name in NAMES)
    lines = ['#include "support.h"', '#include "kernels.h"', *map(random_kernel, SEEDS), *exports]
    lines.append(f'extern "C" {{ decltype(&run_smith) KERNELS[] = {{{table}, 0}}; }}')
    (folder / "all.cpp").write_text("\n".join(lines))


def clang(folder, target, *flags):
    words = [*find_clang().words(target, False), "-std=c++20", "-O2", "-w", f"-I{SOURCES}"]
    caches = dict.fromkeys(("ZIG_GLOBAL_CACHE_DIR", "ZIG_LOCAL_CACHE_DIR"), str(folder))
    command = [*words, "-fno-threadsafe-statics", "-fno-exceptions", *flags, "all.cpp"]
    subprocess.run(command, cwd=folder, env=os.environ | caches, check=True)


def recorded_rows(dtype):
    return recording("div", dtype)["operands"]


def built_and_run(folder, target, dtype, *flags):
    clang(folder, target, *flags, "-c", "-o", "all.o")
    machine = target.triple.partition("-")[0]
    is_native = target.architecture is host_target().architecture
    linker = ["gcc"] if is_native else [f"{target.triple}-gcc", "-static"]
    emulator = [] if is_native else [f"qemu-{machine.replace('powerpc', 'ppc')}-static"]
    if not all(map(shutil.which, [linker[0], *emulator])):
        pytest.skip("needs a cross compiler and QEMU")
    driver = [f"-DPART={PARTS[dtype]}", SOURCES / "driver.c"]
    subprocess.run([*linker, *driver, "all.o", "-lm", "-o", "all"], cwd=folder, check=True)
    stored = np.dtype(dtype).newbyteorder(">" if machine == "s390x" else "<")
    given = recorded_rows(dtype).astype(stored).tobytes()
    output = subprocess.check_output([*emulator, folder / "all"], input=given)
    results = np.frombuffer(output, stored).astype(dtype).reshape(len(NAMES), -1)
    return dict(zip(NAMES, results, strict=True))


def read_and_run(folder, target, dtype, names, *flags):
    clang(folder, target, *flags, "-g", "-S", "-emit-llvm", "-o", "all.ll")
    module, setting = (
        Module(canonical_text((folder / "all.ll").read_text())),
        setting_of("div", dtype),
    )

    def model(name):
        def formula(*operands):
            return read_function(Reader(module, target), f"@run_{name}", operands)

        return trace(Backend(name, "", "", {"div": formula}), setting)

    results = emulated(setting, [*map(model, names)], columns(recorded_rows(dtype)))
    return dict(zip(names, results, strict=True))


def differences(got, wanted, dtype):
    wrong = {name: np.flatnonzero(~same_bits(got[name], wanted[name])) for name in got}
    return {
        name: (len(rows), recorded_rows(dtype)[rows[0]], got[name][rows[0]], wanted[name][rows[0]])
        for name, rows in wrong.items()
        if len(rows)
    }


def runs():
    """In the short form, one dtype is run with FMA, and the other without."""
    host = host_target().name if host_target() else "x86-64"
    plain = "x86-64" if host.startswith("x86") else host
    if not LONG:
        return [(host, "complex128"), (plain, "complex64")]
    names = sorted({host, plain, "arm64", "ppc64le", "s390x"})
    return [(name, dtype) for name in names for dtype in PARTS]


@pytest.mark.parametrize(("name", "dtype"), runs())
def test_the_bits_of_the_built_code(name, dtype, tmp_path):
    target = TARGETS[name]
    write_source(tmp_path, dtype)
    wanted = built_and_run(tmp_path, target, dtype, *AVOIDING_FAULTS.get(name, []))
    # Another machine's C library may differ from this one's in the last bits.
    is_native = target.architecture is host_target().architecture
    names = [name for name in NAMES if is_native or not name.startswith("libm")]
    names = [kernel for kernel in names if (name, dtype, kernel) not in MISRUN]
    assert len(WRITTEN) >= 20
    # Source files are read before the optimiser, but IR files often come from after it.
    for flags in (UNOPTIMISED, [])[: 2 if LONG or target.fuses else 1]:
        got = read_and_run(tmp_path, target, dtype, names, *flags)
        assert not differences(got, wanted, dtype), flags


def test_every_abi_and_byte_order(tmp_path):
    """With nothing fused, all targets compute the same, however they pass and store values."""
    dtype, flags = "complex64", ["-ffp-contract=off", "-DPORTABLE"]
    write_source(tmp_path, dtype)
    wanted = built_and_run(tmp_path, host_target(), dtype, *flags)
    for name in ("arm64", "ppc64le", "s390x"):
        got = read_and_run(tmp_path, TARGETS[name], dtype, WRITTEN, *flags, *UNOPTIMISED)
        assert not differences(got, wanted, dtype), name
