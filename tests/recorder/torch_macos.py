"""The macOS wheel's headers, compiled for Apple silicon and read by the project's own importer.

They do not define sqrt and acos, whose machine code is run instead.
"""

import functools
import subprocess
from pathlib import Path

import numpy as np

from cplxdiag.kernels.ir.module import Module, canonical_text
from cplxdiag.kernels.ir.reader import Reader
from cplxdiag.kernels.source.compilers import find_clang
from cplxdiag.kernels.targets import TARGETS

from . import graphs, macos_wheel
from .numpy_macos import Machine

TARGET = TARGETS["arm64-macos"]
FLAGS = ["-std=c++20", "-O2", "-DNDEBUG", "-w", "-g0", "-fno-threadsafe-statics"]
UNOPTIMISED_IR = ["-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm"]


def version(backend):
    return macos_wheel.version()


def record(backend, recording, build_directory):
    if recording.op in ("sqrt", "acos"):
        return run_machine_code(recording, build_directory)
    module, name = build(build_directory), f"@{recording.op}_{recording.dtype}"
    if not module.defines(name):
        raise NotImplementedError(f"the headers do not define {recording.op}")
    return graphs.results(functools.partial(read, module, name), recording)


@functools.cache
def build(directory):
    source, output = Path(__file__).with_name("macos_kernels.cpp"), directory / "kernels.ll"
    options = [*FLAGS, *UNOPTIMISED_IR, f"-I{macos_wheel.extract_headers(directory)}"]
    subprocess.check_call([*find_clang().words(TARGET, False), *options, source, "-o", output])
    return Module(canonical_text(output.read_text()))


def run_machine_code(recording, directory):
    """Each function takes a pointer, and returns the parts in two registers."""
    machine = Machine(macos_wheel.extract("torch/lib/libc10.dylib", directory))
    letter, bank, word = ("f", "S", "u4") if recording.dtype == "complex64" else ("d", "D", "u8")
    name = f"__ZN16c10_complex_math7_detail4{recording.op}ERKN3c107complexI{letter}EE"
    parts = []
    for row in recording.operands:
        machine.call(name, machine.stored(row.tobytes()))
        parts += [machine.cpu.reg_read(machine.register(f"{bank}{place}")) for place in (0, 1)]
    return np.array(parts, word).view(recording.dtype)


def read(module, name, *operands):
    """Each function takes three operands, whether it uses them or not."""
    return graphs.read(Reader(module, TARGET), name, (operands * 3)[:3])
