"""PyTorch's kernels for Apple GPUs, read from their bitcode by the project's own importer."""

from functools import partial

from cplxdiag.graph.functions import fma, iszero, libm, where
from cplxdiag.graph.rewrites import flushing
from cplxdiag.graph.values import Complex
from cplxdiag.kernels.ir import floats
from cplxdiag.kernels.ir.bits import const
from cplxdiag.kernels.ir.c_library import REAL_FUNCTIONS
from cplxdiag.kernels.ir.module import Module, canonical_text
from cplxdiag.kernels.ir.reader import Reader
from cplxdiag.kernels.ir.views import FORMATS, as_real
from cplxdiag.kernels.targets import TARGETS

from . import graphs, macos_wheel

PAIRS = {"complex32": "half2", "complex64": "float2"}
# Any other op has the kernel OP_dense_{0}_{0}.
KERNELS = {
    "div": "div_true_dense_{0}_{0}",
    "square": "sqr_dense_{0}_{0}",
    "pow": "pow_scalar_dense_{0}_{0}_float2",
    **{op: op + "_alpha_dense_{0}_{0}_{0}" for op in ("add", "sub", "lerp")},
}


def dot(op):
    a, b, c, d = map(as_real, (*op.lanes(0), *op.lanes(1)))
    return op.held(fma(b, d, a * c), op.type.width)


def sincos(op):
    angle = op.first(1)
    op.memory.store(op.values[1], angle.compute(partial(libm, "cos")))
    return angle.compute(partial(libm, "sin"))


def convert(op):
    return op.compute(lambda value: value.to(FORMATS[op.type.lane.width]))


# What is assumed of the functions that the GPU's driver supplies.
AIR = {
    **{f"air.{name}": meaning for name, meaning in REAL_FUNCTIONS.items()},
    "air.dot": dot,
    "air.sincos": sincos,
    "air.convert.f.v2f16.f": convert,
    "air.convert.f.v2f32.f": convert,
    "air.convert.s.i32.f": lambda op: op.compute(lambda v: floats.saturated(v, 32, True)),
}


def version(backend):
    return macos_wheel.version()


def record(backend, recording, build_directory):
    return graphs.results(partial(dispatched, recording.op), recording)


def dispatched(op, *operands):
    """What the host makes of an op: it has shortcuts for α = 0 and 1, and keeps a real part."""
    result = run(KERNELS.get(op, op + "_dense_{0}_{0}"), operands)
    if op in ("add", "sub"):
        x, y, alpha = operands
        bare = run(op + "_dense_{0}_{0}", (x, y))
        return where(iszero(alpha), x, where((alpha.re == 1) & (alpha.im == 0), bare, result))
    return Complex(result.re, 0) if op == "abs" else result


def run(pattern, operands):
    """The first thread of a kernel, on tensors of one element."""
    name = pattern.format(PAIRS.get(operands[0].format.dtype, "double2"))
    if name not in macos_wheel.metal_kernels():
        raise NotImplementedError(f"there is no kernel {name}")
    text = canonical_text(bytes(macos_wheel.metal_kernels()[name]))
    reader = Reader(Module(text), TARGETS["arm64-macos"], AIR, imposes_target=True)
    length = [reader.add_buffer(const(32, 1))] if len(operands) == 1 else []
    thread = const(32, 0)

    def kernel(*operands):
        return graphs.read(reader, f"@{name}", operands, [*length, thread])

    # A kernel that widens complex32 has no subnormal step, and its conversions are not arithmetic.
    flushes = "air.compile.denorms_disable" in text and "air.convert.f.v2f32" not in text
    return (flushing(kernel) if flushes else kernel)(*operands)
