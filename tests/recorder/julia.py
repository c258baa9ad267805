"""Julia's Base."""

from . import expressions, programs

TYPES = {"complex64": "ComplexF32", "complex128": "ComplexF64"}


def version(backend):
    return programs.compiler_version("julia")


def record(backend, recording, build_directory):
    results = ", ".join(
        expressions.spelled(text, "{}^{}", "{}", "({}im)")
        for text in expressions.texts(recording, reciprocal="inv(x)")
    )
    source = programs.source(
        build_directory, "operators.jl", type=TYPES[recording.dtype], results=results
    )
    return programs.pipe(["julia", "--startup-file=no", source], expressions.pairs(recording))
