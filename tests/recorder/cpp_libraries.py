"""The complex types of C++ libraries, built for this host with no contraction."""

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from . import c_operators, expressions, programs
from .c_operators import COMPILERS, FLAGS, PART_TYPES


class Library(NamedTuple):
    header: str
    namespace: str
    compiler: list[str]
    # The macro that holds its version.
    version: str = ""
    linker: list[str] = COMPILERS["gcc"]


CUDA_HEADERS = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda")) / "include"
WITH_CCCL = ["g++", "-std=c++17", f"-I{CUDA_HEADERS}", f"-I{CUDA_HEADERS / 'cccl'}"]
# The ziglang wheel has Clang and libc++. It would link real functions of its own, so Clang links.
WITH_LIBCXX = [sys.executable, "-m", "ziglang", "c++", "-mcpu=baseline", "-w"]
LIBRARIES = {
    "gcc": Library("complex", "std", ["g++"]),
    "libcxx": Library("complex", "std", WITH_LIBCXX, "_LIBCPP_VERSION", COMPILERS["clang"]),
    "thrust": Library("thrust/complex.h", "thrust", WITH_CCCL, "CCCL_VERSION"),
    "libcudacxx": Library("cuda/std/complex", "cuda::std", WITH_CCCL, "CCCL_VERSION"),
}

SAME_NAME = "abs sqrt log log10 exp sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh"
CALLS = {
    **{op: f"library::{op}(x)" for op in SAME_NAME.split()},
    "angle": "library::arg(x)",
    "abs2": "library::norm(x)",
    "pow": "library::pow(x, y)",
    "div": "x / y",
    "mul": "x * y",
}


def version(backend):
    if backend in COMPILERS:
        return c_operators.version(backend)
    library = LIBRARIES[backend]
    command = [*library.compiler, "-E", "-P", "-xc++", "-"]
    text = f"#include <{library.header}>\n{library.version}\n"
    number = subprocess.check_output(command, input=text, text=True).split()[-1]
    return f"{library.version} {number}"


def record(backend, recording, build_directory):
    if backend in COMPILERS and recording.op in ("div", "mul", "expressions"):
        return c_operators.record(backend, recording, build_directory)
    if backend not in LIBRARIES or recording.op not in CALLS:
        raise NotImplementedError(f"{backend} has no {recording.op}")
    program = build_directory / f"{backend}-{recording.dtype}"
    if not program.exists():
        build(LIBRARIES[backend], PART_TYPES[recording.dtype], program)
    return programs.pipe([program, recording.op], expressions.pairs(recording))


def build(library, part, program):
    source = programs.source(
        program.parent,
        "functions.cpp",
        header=library.header,
        namespace=library.namespace,
        part=part,
        dispatch="\n".join(
            f'if (!strcmp(op, "{op}")) return {call};' for op, call in CALLS.items()
        ),
    )
    compiled = program.with_suffix(".o")
    subprocess.check_call([*library.compiler, *FLAGS, "-c", source, "-o", compiled])
    subprocess.check_call([*library.linker, "-no-pie", compiled, "-o", program])
