"""Julia's Base."""

from . import expressions, programs

TYPES = {"complex64": "ComplexF32", "complex128": "ComplexF64"}
SAME_NAME = """abs angle abs2 sqrt log log2 log10 log1p exp exp2 expm1
sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh"""
CALLS = {**{op: f"{op}(x)" for op in SAME_NAME.split()}, "sgn": "sign(x)", "pow": "x^y"}


def version(backend):
    return programs.compiler_version("julia")


def results_in_julia(recording):
    if recording.op in CALLS:
        return CALLS[recording.op]
    if recording.op not in expressions.ARITHMETIC:
        raise NotImplementedError(f"Julia has no {recording.op}")
    return ", ".join(
        expressions.spelled(text, "{}^{}", "{}", "({}im)")
        for text in expressions.texts(recording, reciprocal="inv(x)")
    )


def record(backend, recording, build_directory):
    results = results_in_julia(recording)
    source = programs.source(
        build_directory, "operators.jl", type=TYPES[recording.dtype], results=results
    )
    return programs.pipe(["julia", "--startup-file=no", source], expressions.pairs(recording))
