"""PyTorch's CPU kernels."""

import math
from collections.abc import Mapping
from functools import partial

from cplxdiag.backends.backend import EXPRESSIONS, Evidence
from cplxdiag.backends.operators import Operators, real_power_by_squaring
from cplxdiag.backends.systems.pytorch.tensors import pytorch, sums, tensor_rules
from cplxdiag.formulas import division, elementary, lerp, product, reciprocal, smith
from cplxdiag.formulas.composition import by_format
from cplxdiag.graph.functions import libm, step
from cplxdiag.graph.rewrites import Formula
from cplxdiag.graph.values import Complex

LN2, LN10 = math.log(2), math.log(10)


def _library(*ops: str) -> dict[str, Formula]:
    return {op: partial(libm, op) for op in ops}


def _products(multiply: product.Product) -> dict[str, Formula]:
    return {"mul": multiply, **sums(multiply), "square": partial(product.square, multiply)}


def _reciprocals(formula: Formula) -> dict[str, Formula]:
    return {
        "reciprocal": formula,
        "rsqrt": partial(elementary.inverse_root, formula),
        "sigmoid": partial(elementary.sigmoid, formula),
    }


def _from_zero(z: Complex) -> Complex:
    """How most vector classes negate, so that −(+0) is +0."""
    return z.like(0) - z


def _operators(
    kernels: Mapping[str, Formula], power: Formula, negate: Formula = Complex.__neg__
) -> Operators:
    def squared(z: Complex) -> Complex:
        return step("power_2", kernels["square"](z))

    shortcuts: dict[int, Formula] = {
        -2: lambda z: kernels["reciprocal"](squared(z)),
        -1: kernels["reciprocal"],
        0: lambda z: z.like(1),
        1: lambda z: z,
        2: kernels["square"],
        3: lambda z: kernels["mul"](squared(z), z),
    }

    def complex_power(n: int) -> Formula:
        return shortcuts.get(n, lambda z: power(z, z.like(n)))

    def real_power(n: int) -> Formula | None:
        """Other exponents go to a pow that depends on the CPU."""
        return real_power_by_squaring(n) if n in shortcuts else None

    return Operators(tensor_rules(kernels, {"-complex": negate}), complex_power, real_power)


_EVERYWHERE: dict[str, Formula] = {
    **_library("sqrt", "log", "asinh", "acosh"),
    "abs": elementary.modulus,
    "angle": elementary.angle,
    "abs2": product.squared_modulus,
}

_POW = partial(elementary.power, product.plain)
# glibc is built with contraction on IBM Z and POWER.
_IBM_POW = partial(elementary.power, product.fused_ac_bc)

# What the IBM Z and POWER vector classes hand to the scalar library, element by element.
_SCALAR_LIBRARY: dict[str, Formula] = {
    **_library("exp", "sin", "cos", "tan", "sinh", "cosh", "tanh", "atanh"),
    "exp2": elementary.exp2,
    "expm1": elementary.expm1,
    "log1p": partial(elementary.log1p, smith.by_reciprocal, product.plain),
}


def _ibm_class(divide: Formula, multiply: product.Product) -> dict[str, Formula]:
    """The IBM Z and POWER classes compose the same formulas from their own div and mul."""
    return {
        "div": divide,
        **_products(multiply),
        **_reciprocals(reciprocal.textbook),
        **_EVERYWHERE,
        "sgn": partial(elementary.sign, smith.by_reciprocal),
        "log2": partial(elementary.log_times, 1 / LN2),
        "log10": partial(elementary.log_times, 1 / LN10),
        "asin": elementary.asin_by_log,
        "acos": partial(elementary.acos_by_asin, elementary.asin_by_log),
        "atan": partial(elementary.atan_by_log, divide, multiply),
    }


_FUSED_LERP = partial(lerp.two_branch, product.fused_ac_ad, small=lerp.is_small_fused)
_AVX2_RECIPROCAL = partial(reciprocal.one_over, smith.by_reciprocal_fused)

_SCALAR: dict[str, Formula] = {
    "div": smith.by_reciprocal,
    **_products(product.plain),
    "lerp": partial(lerp.two_branch, product.plain),
    **_reciprocals(partial(reciprocal.one_over, smith.by_reciprocal)),
    **_EVERYWHERE,
    **_library("asin", "acos", "atan"),
    "sgn": partial(elementary.sign, smith.by_reciprocal),
    "log2": partial(elementary.log_over, smith.by_reciprocal, LN2),
    "log10": partial(elementary.log_over, division.by_real_part, LN10),
    **_SCALAR_LIBRARY,
    "pow": _POW,
}
_AVX2: dict[str, Formula] = {
    "div": smith.by_reciprocal_fused,
    **_products(product.plain),
    "lerp": partial(lerp.selected, product.plain),
    **_reciprocals(_AVX2_RECIPROCAL),
    **_EVERYWHERE,
    **_library("asin", "atan"),
    "sgn": partial(elementary.sign, division.by_real_part),
    "log2": partial(elementary.log_over, division.by_real_part, LN2),
    "log10": partial(elementary.log_over, division.by_real_part, LN10),
    "acos": by_format(
        partial(libm, "acos"), partial(elementary.acos_by_asin, partial(libm, "asin"))
    ),
}
_AVX2_TAIL: dict[str, Formula] = {
    "div": by_format(smith.by_reciprocal_fused_below, smith.by_reciprocal_fused),
    "mul": by_format(product.plain, product.fused_ac_ad),
    **sums(by_format(product.plain, product.fused_ac_bc)),
    "square": partial(product.square, product.fused_ac_ad),
    "lerp": _FUSED_LERP,
    "reciprocal": _AVX2_RECIPROCAL,
}
_VSX: dict[str, Formula] = {
    **_ibm_class(smith.by_reciprocal, product.plain),
    "lerp": partial(lerp.two_branch, product.plain),
    **_SCALAR_LIBRARY,
    "pow": _IBM_POW,
}
_VSX_FUSED: dict[str, Formula] = {
    **_ibm_class(smith.by_reciprocal_fused, product.fused_ac_bc),
    "lerp": _FUSED_LERP,
}
_ZARCH: dict[str, Formula] = {
    **_ibm_class(division.scaled, product.fused_bd_ad),
    "lerp": partial(lerp.selected, product.fused_bd_ad),
    **_SCALAR_LIBRARY,
    "pow": _IBM_POW,
}

_VECTOR_CLASSES = "aten/src/ATen/cpu/vec/vec256/"
_VSX_CLASSES = _VECTOR_CLASSES + "vsx/vec256_complex_{float,double}_vsx.h"

_x86 = partial(pytorch, architecture="x86-64")
# Only the vector classes were run, and not the code that takes an operator to them.
_emulated = partial(pytorch, evidence=Evidence.EMULATED, evidences={EXPRESSIONS: Evidence.SOURCE})

ZARCH = _emulated(
    "torch-zarch",
    "PyTorch on IBM Z",
    _VECTOR_CLASSES + "zarch/vec256_zarch.h",
    _ZARCH,
    architecture="s390x",
    operators=_operators(_ZARCH, _IBM_POW),
)

BACKENDS = (
    _x86(
        "torch-scalar",
        "PyTorch on x86-64 without AVX",
        "torch/headeronly/util/complex.h and c10/util/complex_math.h",
        _SCALAR,
        evidences={"abs2": Evidence.SOURCE},
        operators=_operators(_SCALAR, _POW),
    ),
    _x86(
        "torch-avx2",
        "PyTorch on AVX2 and AVX-512, vector body",
        _VECTOR_CLASSES + "vec256_complex_{float,double}.h",
        _AVX2,
        evidences={"abs2": Evidence.SOURCE},
        operators=_operators(_AVX2, _POW, _from_zero),
    ),
    _x86(
        "torch-avx2-tail",
        "PyTorch on AVX2 and AVX-512, scalar tail",
        "torch/headeronly/util/complex.h as the wheel's GCC 13.3 contracts it",
        _AVX2_TAIL,
        operators=_operators(_AVX2_TAIL, _POW),
    ),
    _emulated(
        "torch-vsx",
        "PyTorch on POWER, built with no contraction",
        _VSX_CLASSES,
        _VSX,
        architecture="ppc64le",
        operators=_operators(_VSX, _IBM_POW, _from_zero),
    ),
    _emulated(
        "torch-vsx-fused",
        "PyTorch on POWER, as GCC 12 contracts it",
        _VSX_CLASSES,
        _VSX_FUSED,
        architecture="ppc64le",
        operators=_operators(_VSX_FUSED, _IBM_POW, _from_zero),
    ),
    ZARCH,
)
