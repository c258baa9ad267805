"""Older releases on x86-64. Each entry says how it differs from the next."""

from functools import partial

from cplxdiag.backends.releases import older_release
from cplxdiag.backends.systems.pytorch import cpu, x86
from cplxdiag.backends.systems.pytorch.tensors import sums
from cplxdiag.formats.floats import BINARY32
from cplxdiag.formulas import division, elementary, lerp, product, reciprocal, smith
from cplxdiag.formulas.composition import by_format
from cplxdiag.formulas.functions import textbook
from cplxdiag.graph.functions import fma, libm, step, where
from cplxdiag.graph.rewrites import Formula
from cplxdiag.graph.values import Complex

_asin = partial(elementary.asin_by_log, negative_nan=True)


def _fused_sigmoid(z: Complex) -> Complex:
    """The textbook's exponential, whose products are fused with the addition of 1."""
    a, b = cpu.from_zero(z)
    length = step("length", libm("exp", a))
    denominator = Complex(fma(length, libm("cos", b), 1), fma(length, libm("sin", b), 0))
    return reciprocal.textbook(step("one_plus_exponential", denominator))


def _unscaled_sign(z: Complex) -> Complex:
    modulus = textbook.unscaled_modulus(z)
    return where(modulus == 0, z.like(0), z.over(modulus))


# The vector classes had formulas of their own, which served the tail too.
_VECTOR_FUNCTIONS: dict[str, Formula] = {
    "exp": textbook.exp,
    "asin": _asin,
    "acos": by_format(partial(libm, "acos"), partial(elementary.acos_by_asin, _asin)),
    "atan": partial(elementary.atan_by_log, division.scaled, product.plain),
}
_APPROXIMATE = "it scales by an approximate reciprocal (rcpps), whose bits vary with the CPU"
_NO_ATAN = {("atan", BINARY32): _APPROXIMATE}
_NO_DIV_OR_ATAN = {("div", BINARY32): _APPROXIMATE, **_NO_ATAN}

# An older GCC built these releases, and fused the same products in both dtypes.
TAIL_2_7 = older_release(
    x86.TAIL,
    ("2.7.1",),
    {"div": smith.by_reciprocal_fused, "mul": product.fused_ac_ad, **sums(product.fused_ac_bc)},
)

BODY_2_6 = older_release(
    x86.BODY,
    ("2.6.0",),
    {
        **_VECTOR_FUNCTIONS,
        "div": division.scaled,
        **cpu.reciprocals(reciprocal.textbook),
        "exp2": partial(textbook.exp2, textbook.exp),
        "sigmoid": _fused_sigmoid,
    },
    gaps=_NO_DIV_OR_ATAN,
)
TAIL_2_6 = older_release(TAIL_2_7, ("2.6.0",), _VECTOR_FUNCTIONS, gaps=_NO_ATAN)

# The scalar complex64 division ended in binary64.
_wide_fused = partial(smith.by_wide_reciprocal, muladd=fma)
_WIDE_LOG1P = {"log1p": partial(elementary.log1p, _wide_fused, product.fused_ac_ad)}

SCALAR_2_1 = older_release(
    x86.SCALAR, ("2.1.2",), cpu.scalar_kernels(smith.by_wide_reciprocal, product.plain)
)
BODY_2_1 = older_release(BODY_2_6, ("2.1.2",), _WIDE_LOG1P, gaps=_NO_DIV_OR_ATAN)
TAIL_2_1 = older_release(
    TAIL_2_6,
    ("2.1.2",),
    {
        "div": _wide_fused,
        **cpu.reciprocals(partial(reciprocal.one_over, _wide_fused)),
        "sgn": SCALAR_2_1.formulas["sgn"],
        **_WIDE_LOG1P,
    },
    gaps=_NO_ATAN,
)

# Nothing was scaled yet, and three ops had no complex form.
_LATER_OPS = dict.fromkeys(("exp2", "expm1", "log1p"))
_UNSCALED_ATAN = partial(elementary.atan_by_log, division.textbook, product.plain)


def _lerp(multiply: product.Product) -> Formula:
    return partial(lerp.two_branch, multiply, small=lerp.is_small_by_library)


SCALAR_1_13 = older_release(
    SCALAR_2_1,
    ("1.13.1",),
    {
        **cpu.scalar_kernels(division.textbook, product.plain),
        "lerp": _lerp(product.plain),
        **_LATER_OPS,
    },
)
BODY_1_13 = older_release(
    BODY_2_1,
    ("1.13.1",),
    {
        "div": division.textbook,
        "lerp": _lerp(product.fused_ac_ad),
        "abs": cpu.unscaled_abs,
        "sgn": _unscaled_sign,
        "atan": _UNSCALED_ATAN,
        **_LATER_OPS,
    },
)
TAIL_1_13 = older_release(
    TAIL_2_1,
    ("1.13.1",),
    {
        "div": division.contracted,
        "lerp": _lerp(product.fused_ac_ad),
        **cpu.reciprocals(partial(reciprocal.one_over, division.contracted)),
        "sgn": partial(elementary.sign, division.contracted),
        "atan": _UNSCALED_ATAN,
        **_LATER_OPS,
    },
)

BACKENDS = (
    *(SCALAR_1_13, SCALAR_2_1),
    *(BODY_1_13, BODY_2_1, BODY_2_6),
    *(TAIL_1_13, TAIL_2_1, TAIL_2_6, TAIL_2_7),
)
