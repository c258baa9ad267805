"""PyTorch on x86-64: its scalar code, its AVX2 classes, and what they leave over."""

from functools import partial

from cplxdiag.backends.backend import Evidence
from cplxdiag.backends.systems.pytorch import cpu
from cplxdiag.backends.systems.pytorch.tensors import pytorch, sums
from cplxdiag.formulas import division, elementary, lerp, product, smith
from cplxdiag.formulas.composition import by_format
from cplxdiag.formulas.functions.pieces import LN2
from cplxdiag.graph.functions import libm
from cplxdiag.graph.rewrites import Formula

_SCALAR = cpu.scalar_kernels(smith.by_reciprocal, product.plain) | cpu.ABS2

# What goes through the vector classes in the tail too, and what they hand to the scalar code.
_CONTRACTED: dict[str, Formula] = {
    **cpu.contracted_kernels(),
    "log2": partial(elementary.log_over, division.by_real_part, LN2),
    "acos": by_format(
        partial(libm, "acos"), partial(elementary.acos_by_asin, partial(libm, "asin"))
    ),
}
_BODY: dict[str, Formula] = {
    **_CONTRACTED,
    **cpu.products(product.plain),
    **cpu.ABS2,
    "lerp": partial(lerp.selected, product.plain),
    "sgn": partial(elementary.sign, division.by_real_part),
}
_TAIL: dict[str, Formula] = {
    **_CONTRACTED,
    "div": by_format(smith.by_reciprocal_fused_below, smith.by_reciprocal_fused),
    "mul": by_format(product.plain, product.fused_ac_ad),
    **sums(by_format(product.plain, product.fused_ac_bc)),
    "sgn": _SCALAR["sgn"],
}

_x86 = partial(pytorch, architecture="x86-64", evidences={"abs2": Evidence.SOURCE})

SCALAR = _x86(
    "torch-scalar",
    "PyTorch on x86-64 without AVX",
    "torch/headeronly/util/complex.h and c10/util/complex_math.h",
    _SCALAR,
    versions=("2.6.0", "2.7.1", "2.13.0", "2.16.0"),
    operators=cpu.operators(_SCALAR),
)
BODY = _x86(
    "torch-avx2",
    "PyTorch on AVX2 and AVX-512, vector body",
    cpu.VECTOR_CLASSES + "vec256_complex_{float,double}.h",
    _BODY,
    versions=("2.7.1", "2.13.0", "2.15.0", "2.16.0"),
    operators=cpu.operators(_BODY, cpu.from_zero),
)
TAIL = _x86(
    "torch-avx2-tail",
    "PyTorch on AVX2 and AVX-512, scalar tail",
    "torch/headeronly/util/complex.h as the wheel's GCC 13.3 contracts it",
    _TAIL,
    # 2.16.0 has no scalar tail: it takes the last elements through the vector body.
    versions=("2.13.0", "2.15.0"),
    operators=cpu.operators(_TAIL),
)

BACKENDS = (SCALAR, BODY, TAIL)
