"""The macOS wheel's headers, compiled for Apple silicon and read by the project's own importer."""

import functools
import subprocess
from pathlib import Path

from cplxdiag.kernels.ir.module import Module, canonical_text
from cplxdiag.kernels.ir.reader import Reader
from cplxdiag.kernels.source.compilers import find_clang
from cplxdiag.kernels.targets import TARGETS

from . import graphs, macos_wheel

TARGET = TARGETS["arm64-macos"]
FLAGS = ["-std=c++20", "-O2", "-DNDEBUG", "-w", "-g0", "-fno-threadsafe-statics"]
UNOPTIMISED_IR = ["-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm"]


def version(backend):
    return macos_wheel.version()


def record(backend, recording, build_directory):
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


def read(module, name, *operands):
    """Each function takes three operands, whether it uses them or not."""
    return graphs.read(Reader(module, TARGET), name, (operands * 3)[:3])
