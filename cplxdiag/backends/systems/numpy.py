"""NumPy's ufunc loops."""

import operator
from functools import partial
from math import nan

from cplxdiag.backends.backend import Backend, Evidence
from cplxdiag.backends.operators import Operators, promoting, real_power_in_one_step, unmixed
from cplxdiag.backends.releases import older_release
from cplxdiag.formulas import elementary, powers, product, reciprocal, smith
from cplxdiag.formulas.composition import swapped
from cplxdiag.formulas.functions import numpy, textbook
from cplxdiag.formulas.functions.pieces import C_LIBRARY, LN2
from cplxdiag.graph.functions import fma, iszero, where
from cplxdiag.graph.rewrites import Formula
from cplxdiag.graph.values import Complex


def _power_loop(n: int, z: Complex) -> Complex:
    """numpy.power, whose products are never fused."""
    if n == 0:
        return z.like(1)
    if 0 < n <= 3:
        result = powers.by_repeating(swapped(product.plain), n, z)
    elif abs(n) <= numpy.LARGEST_SQUARED_EXPONENT:
        positive = partial(powers.by_squaring, product.plain, from_one=True)
        inverse = partial(reciprocal.one_over, smith.by_reciprocal)
        result = powers.reciprocal_last(positive, inverse, n, z)
    else:
        result = elementary.power(product.plain, z, z.like(n))
    return where(iszero(z), z.like(0 if n > 0 else complex(nan, nan)), result)


_FUNCTIONS: dict[str, Formula] = {
    **C_LIBRARY,
    "angle": elementary.angle,
    "sgn": numpy.sign,
    "pow": partial(numpy.power, product.plain, smith.by_reciprocal, product.plain),
    "log2": partial(elementary.log_times, 1 / LN2),
    "log10": partial(elementary.log_times, numpy.LOG10_OF_E),
    "log1p": partial(textbook.log1p, partial(textbook.log, textbook.library_modulus)),
    "exp2": elementary.exp2,
    "expm1": elementary.expm1,
}


def _products(multiply: product.Product) -> dict[str, Formula]:
    return {
        "mul": multiply,
        "square": partial(product.square, multiply),
        "add": partial(numpy.with_alpha, operator.add, multiply),
        "sub": partial(numpy.with_alpha, operator.sub, multiply),
    }


def _numpy(
    name: str, about: str, source: str, multiply: product.Product, muladd: smith.MulAdd
) -> Backend:
    formulas: dict[str, Formula] = {
        "div": smith.by_reciprocal,
        "reciprocal": reciprocal.smith,
        **_products(multiply),
        "abs": partial(numpy.vector_modulus, muladd),
        **_FUNCTIONS,
    }
    # An array's ** calls these ufuncs in place of numpy.power.
    shortcuts = {-1: formulas["reciprocal"], 2: formulas["square"]}
    operators = Operators(
        promoting(unmixed(formulas)),
        lambda n: shortcuts.get(n, partial(_power_loop, n)),
        real_power_in_one_step,
    )
    return Backend(
        name,
        about,
        source,
        formulas,
        system="NumPy",
        architecture="x86-64",
        versions=("2.4.6",),
        operators=operators,
    )


_WITH_FMA = _numpy(
    "numpy", "NumPy arrays on a CPU with FMA", "umath loops", product.fused_ac_ad, fma
)

# The wheel for Linux on Arm fuses no more than that for x86-64, but glibc's cpow does there.
_ARM_POWER = partial(numpy.power, product.plain, smith.by_reciprocal, product.fused_ac_bc)
# Apple's Clang fuses a product into a sum wherever it can.
_ON_MACOS: dict[str, Formula] = {
    **_WITH_FMA.formulas,
    "div": smith.by_reciprocal_fused,
    "reciprocal": reciprocal.smith_fused,
    "expm1": partial(elementary.expm1, muladd=fma),
    "pow": partial(numpy.power, product.fused_ac_ad, smith.by_reciprocal_fused, product.plain),
}
_BEFORE_2 = {"sgn": numpy.sign_of_first_part}

BACKENDS = (
    older_release(
        _WITH_FMA,
        ("1.23.5",),
        {
            **_BEFORE_2,
            **_products(product.plain),
            "abs": elementary.modulus,
            "pow": numpy.power_of_1_23,
        },
    ),
    older_release(_WITH_FMA, ("1.26.4",), _BEFORE_2),
    _WITH_FMA,
    # This one value is all that is new, so the bare name stays with the fully recorded release.
    older_release(_WITH_FMA, ("2.6.0",), {"reciprocal": numpy.reciprocal_with_pole}),
    _numpy(
        "numpy-nofma",
        "NumPy without FMA, and the arithmetic of NumPy scalars",
        "umath loops with X86_V3 and above disabled",
        product.plain,
        smith.unfused,
    ),
    _WITH_FMA._replace(
        name="numpy-arm64",
        about="NumPy arrays on Linux for Arm",
        formulas={**_WITH_FMA.formulas, "pow": _ARM_POWER},
        evidence=Evidence.EMULATED,
        architecture="arm64",
        operators=None,
    ),
    _WITH_FMA._replace(
        name="numpy-macos",
        about="NumPy arrays on Apple silicon",
        source="umath loops in the macOS wheel",
        formulas=_ON_MACOS,
        evidence=Evidence.MACHINE_CODE,
        # These take several loops, which were not run together.
        evidences=dict.fromkeys(("add", "sub", "angle"), Evidence.SOURCE),
        architecture="arm64",
        operators=None,
    ),
)
