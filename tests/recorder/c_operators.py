"""C's complex operators as GCC and Clang compile them, and the C++ library's std::pow."""

import subprocess

from . import expressions, programs

# GCC 12's vectoriser can fuse a complex product even with contraction off.
FLAGS = ["-O2", "-ffp-contract=off", "-fno-tree-vectorize"]
COMPILERS = {
    "gcc": ["g++"],
    "gcc-fortran": ["g++", "-fcx-fortran-rules"],
    "gcc-limited": ["g++", "-fcx-limited-range"],
    "clang": ["clang++", "--rtlib=compiler-rt", "--unwindlib=libgcc"],
}
PART_TYPES = {"complex64": "float", "complex128": "double"}


def version(backend):
    return programs.compiler_version(COMPILERS[backend][0])


def record(backend, recording, build_directory):
    results = ", ".join(
        expressions.spelled(text, "power({}, {})", "Part({})", "Complex{{0, {}}}")
        for text in expressions.texts(recording)
    )
    source = programs.source(
        build_directory,
        "operators.cpp",
        part=PART_TYPES[recording.dtype],
        results=results,
        has_powers=int("power" in results),
    )
    program = source.with_suffix("")
    subprocess.check_call([*COMPILERS[backend], *FLAGS, source, "-o", program])
    return programs.pipe([program], recording.operands)
