"""PyTorch 2.13.0's CPU kernels."""

import math
from functools import partial

from cplxdiag.backends.backend import Backend, Evidence
from cplxdiag.formats.floats import BINARY64
from cplxdiag.formulas import division, elementary, lerp, product, reciprocal, smith
from cplxdiag.graph.functions import libm
from cplxdiag.graph.rewrites import Formula
from cplxdiag.graph.values import Complex

LN2, LN10 = math.log(2), math.log(10)


def by_format(narrow: Formula, binary64: Formula) -> Formula:
    """For a backend that compiles to other steps in complex128."""

    def formula(first: Complex, *others: Complex) -> Complex:
        return (binary64 if first.format is BINARY64 else narrow)(first, *others)

    return formula


def sums(multiply: product.Product) -> dict[str, Formula]:
    return {"add": partial(product.add, multiply), "sub": partial(product.subtract, multiply)}


def _library(*ops: str) -> dict[str, Formula]:
    return {op: partial(libm, op) for op in ops}


def _reciprocals(formula: Formula) -> dict[str, Formula]:
    return {"reciprocal": formula, "rsqrt": partial(elementary.inverse_root, formula)}


_EVERYWHERE: dict[str, Formula] = {
    **_library("sqrt", "log"),
    "abs": elementary.modulus,
    "angle": elementary.angle,
    "abs2": product.squared_modulus,
}

# What the IBM Z and POWER vector classes hand to the scalar library, element by element.
_SCALAR_LIBRARY: dict[str, Formula] = {
    **_library("exp", "sin", "cos", "tan", "sinh", "cosh", "tanh", "atanh"),
    "exp2": elementary.exp2,
    "expm1": elementary.expm1,
    "log1p": partial(elementary.log1p, smith.by_reciprocal, product.plain),
    "pow": partial(elementary.power, product.plain),
}
# glibc is built with contraction on both.
_IBM_SCALAR_LIBRARY = _SCALAR_LIBRARY | {"pow": partial(elementary.power, product.fused_ac_bc)}


def _ibm_class(divide: Formula, multiply: product.Product) -> dict[str, Formula]:
    """The IBM Z and POWER classes compose the same formulas from their own div and mul."""
    return {
        "div": divide,
        "mul": multiply,
        **sums(multiply),
        **_reciprocals(reciprocal.textbook),
        **_EVERYWHERE,
        "sgn": partial(elementary.sign, smith.by_reciprocal),
        "log2": partial(elementary.log_times, 1.4426950408889634),
        "log10": partial(elementary.log_times, 0.43429448190325176),
        "asin": elementary.asin_by_log,
        "acos": partial(elementary.acos_by_asin, elementary.asin_by_log),
        "atan": partial(elementary.atan_by_log, divide, multiply),
    }


_FUSED_LERP = partial(lerp.two_branch, product.fused_ac_ad, small=lerp.is_small_fused)
_VECTOR_CLASSES = "PyTorch 2.13.0, aten/src/ATen/cpu/vec/vec256/"

ZARCH = Backend(
    "torch-zarch",
    "PyTorch on IBM Z",
    _VECTOR_CLASSES + "zarch/vec256_zarch.h",
    {
        **_ibm_class(division.scaled, product.fused_bd_ad),
        "lerp": partial(lerp.selected, product.fused_bd_ad),
        **_IBM_SCALAR_LIBRARY,
    },
    evidence=Evidence.EMULATED,
)

VSX = Backend(
    "torch-vsx",
    "PyTorch on POWER, built with no contraction",
    _VECTOR_CLASSES + "vsx/vec256_complex_{float,double}_vsx.h",
    {
        **_ibm_class(smith.by_reciprocal, product.plain),
        "lerp": partial(lerp.two_branch, product.plain),
        **_IBM_SCALAR_LIBRARY,
    },
    evidence=Evidence.EMULATED,
)

VSX_FUSED = VSX._replace(
    name="torch-vsx-fused",
    about="PyTorch on POWER, as GCC 12 contracts it",
    formulas={**_ibm_class(smith.by_reciprocal_fused, product.fused_ac_bc), "lerp": _FUSED_LERP},
)

SCALAR = Backend(
    "torch-scalar",
    "PyTorch on x86-64 without AVX",
    "PyTorch 2.13.0, torch/headeronly/util/complex.h and c10/util/complex_math.h",
    {
        "div": smith.by_reciprocal,
        "mul": product.plain,
        "lerp": partial(lerp.two_branch, product.plain),
        **sums(product.plain),
        **_reciprocals(partial(reciprocal.one_over, smith.by_reciprocal)),
        **_EVERYWHERE,
        **_library("asin", "acos", "atan"),
        "sgn": partial(elementary.sign, smith.by_reciprocal),
        "log2": partial(elementary.log_over, smith.by_reciprocal, LN2),
        "log10": partial(elementary.log_over, elementary.by_real_part, LN10),
        **_SCALAR_LIBRARY,
    },
    evidences={"abs2": Evidence.SOURCE},
)

_AVX2_RECIPROCAL = partial(reciprocal.one_over, smith.by_reciprocal_fused)

AVX2 = Backend(
    "torch-avx2",
    "PyTorch on AVX2 and AVX-512, vector body",
    _VECTOR_CLASSES + "vec256_complex_{float,double}.h",
    {
        "div": smith.by_reciprocal_fused,
        "mul": product.plain,
        "lerp": partial(lerp.selected, product.plain),
        **sums(product.plain),
        **_reciprocals(_AVX2_RECIPROCAL),
        **_EVERYWHERE,
        **_library("asin", "atan"),
        "sgn": partial(elementary.sign, elementary.by_real_part),
        "log2": partial(elementary.log_over, elementary.by_real_part, LN2),
        "log10": partial(elementary.log_over, elementary.by_real_part, LN10),
        "acos": by_format(
            partial(libm, "acos"), partial(elementary.acos_by_asin, partial(libm, "asin"))
        ),
    },
    evidences={"abs2": Evidence.SOURCE},
)

AVX2_TAIL = Backend(
    "torch-avx2-tail",
    "PyTorch on AVX2 and AVX-512, scalar tail",
    "PyTorch 2.13.0, torch/headeronly/util/complex.h as the wheel's GCC 13.3 contracts it",
    {
        "div": by_format(smith.by_reciprocal_fused_below, smith.by_reciprocal_fused),
        "mul": by_format(product.plain, product.fused_ac_ad),
        "lerp": _FUSED_LERP,
        **sums(by_format(product.plain, product.fused_ac_bc)),
        "reciprocal": _AVX2_RECIPROCAL,
    },
)

BACKENDS = (SCALAR, AVX2, AVX2_TAIL, VSX, VSX_FUSED, ZARCH)
