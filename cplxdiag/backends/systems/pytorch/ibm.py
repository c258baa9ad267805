"""PyTorch's vector classes for IBM Z and POWER."""

from functools import partial

from cplxdiag.backends.backend import EXPRESSIONS, Backend, Evidence
from cplxdiag.backends.releases import older_release
from cplxdiag.backends.systems.pytorch import cpu
from cplxdiag.backends.systems.pytorch.tensors import pytorch
from cplxdiag.formulas import division, elementary, lerp, product, reciprocal, smith
from cplxdiag.formulas.functions.pieces import LN2, LN10
from cplxdiag.graph.functions import fma
from cplxdiag.graph.rewrites import Formula

_SCALAR = cpu.scalar_kernels(smith.by_reciprocal, product.plain) | cpu.ABS2


def _vector_class(divide: Formula, multiply: product.Product) -> dict[str, Formula]:
    """Both compose the same formulas from their own div and mul, and leave the rest to scalars."""
    return {
        **_SCALAR,
        "div": divide,
        **cpu.products(multiply),
        **cpu.reciprocals(reciprocal.textbook),
        "log2": partial(elementary.log_times, 1 / LN2),
        "log10": partial(elementary.log_times, 1 / LN10),
        "asin": elementary.asin_by_log,
        "acos": partial(elementary.acos_by_asin, elementary.asin_by_log),
        "atan": partial(elementary.atan_by_log, divide, multiply),
        "pow": cpu.FUSED_POW,
    }


_VSX = _vector_class(smith.by_reciprocal, product.plain)
_VSX_FUSED: dict[str, Formula] = {
    **_vector_class(smith.by_reciprocal_fused, product.fused_ac_bc),
    **{op: cpu.contracted_kernels()[op] for op in ("lerp", "expm1", "log1p")},
}
_ZARCH: dict[str, Formula] = {
    **_vector_class(division.scaled, product.fused_bd_ad),
    "lerp": partial(lerp.selected, product.fused_bd_ad),
}

# Only the vector classes were run, and not the code that takes an operator to them.
_emulated = partial(pytorch, evidence=Evidence.EMULATED, evidences={EXPRESSIONS: Evidence.SOURCE})
_power = partial(
    _emulated,
    source=cpu.VECTOR_CLASSES + "vsx/vec256_complex_{float,double}_vsx.h",
    architecture="ppc64le",
)

VSX = _power(
    "torch-vsx",
    "PyTorch on POWER, built with no contraction",
    formulas=_VSX,
    operators=cpu.operators(_VSX, cpu.from_zero),
)
VSX_FUSED = _power(
    "torch-vsx-fused",
    "PyTorch on POWER, as GCC 12 contracts it",
    formulas=_VSX_FUSED,
    operators=cpu.operators(_VSX_FUSED, cpu.from_zero),
)
ZARCH = _emulated(
    "torch-zarch",
    "PyTorch on IBM Z",
    cpu.VECTOR_CLASSES + "zarch/vec256_zarch.h",
    _ZARCH,
    architecture="s390x",
    operators=cpu.operators(_ZARCH),
)


def _in_2_1(newer: Backend, muladd: smith.MulAdd, scalar_product: product.Product) -> Backend:
    """POWER's div and mul were what is now the test reference, and its abs was not scaled."""
    scalar_divide = partial(smith.by_wide_reciprocal, muladd=muladd)
    changed: dict[str, Formula] = {
        "div": division.fused_numerator,
        **cpu.products(product.fused_bd_ad),
        "abs": cpu.unscaled_abs,
        "sgn": partial(elementary.sign, smith.by_wide_reciprocal),
        "atan": partial(elementary.atan_by_log, division.fused_numerator, product.fused_bd_ad),
        "log1p": partial(elementary.log1p, scalar_divide, scalar_product),
    }
    return older_release(newer, ("2.1.2",), changed)


BACKENDS = (
    *(VSX, _in_2_1(VSX, smith.unfused, product.plain)),
    *(VSX_FUSED, _in_2_1(VSX_FUSED, fma, product.fused_ac_ad)),
    ZARCH,
)
