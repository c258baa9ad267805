"""PyTorch's kernels for Apple GPUs, read from their bitcode by the project's own importer."""

from functools import partial

from cplxdiag.graph.functions import fma, libm
from cplxdiag.graph.rewrites import flushing
from cplxdiag.graph.values import Complex
from cplxdiag.kernels.ir import floats
from cplxdiag.kernels.ir.bits import Float, Undefined, const
from cplxdiag.kernels.ir.c_library import REAL_FUNCTIONS
from cplxdiag.kernels.ir.module import Module, canonical_text
from cplxdiag.kernels.ir.reader import Reader
from cplxdiag.kernels.ir.views import FORMATS, WIDTHS, as_real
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
    return graphs.results(formula(recording.op, recording.dtype), recording)


def formula(op, dtype):
    name = KERNELS.get(op, op + "_dense_{0}_{0}").format(PAIRS.get(dtype))
    if name not in macos_wheel.metal_kernels():
        raise NotImplementedError(f"no Metal kernel for {op} in {dtype}")
    text = canonical_text(bytes(macos_wheel.metal_kernels()[name]))
    kernel = partial(first_thread, Module(text), f"@{name}")
    return flushing(kernel) if "air.compile.denorms_disable" in text else kernel


def first_thread(module, name, *operands):
    """A kernel takes its output, its operands, perhaps their length, and its thread's number."""
    reader = Reader(module, TARGETS["arm64-macos"], AIR, imposes_target=True)
    width, layout = WIDTHS[operands[0].format], module.layout
    buffers = [Undefined(2 * width)]
    buffers += [layout.from_lanes([Float(width, part) for part in z]) for z in operands]
    if len(module.function(name).parameters) > len(buffers) + 1:
        buffers.append(const(32, 1))
    output, *inputs = map(reader.add_buffer, buffers)
    reader.call(name, [output, *inputs, const(32, 0)])
    return Complex(*map(as_real, layout.lanes(reader.objects[output.base], width)))
