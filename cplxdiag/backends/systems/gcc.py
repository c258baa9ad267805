"""GCC's C, C++ and Fortran."""

from collections.abc import Mapping
from functools import partial

from cplxdiag.backends.backend import Backend
from cplxdiag.backends.operators import Operators, as_in_c, real_power_in_one_step, unmixed
from cplxdiag.formats.floats import BINARY32, BINARY64
from cplxdiag.formulas import division, elementary, powers, product, reciprocal, smith
from cplxdiag.formulas.composition import by_format, repaired
from cplxdiag.formulas.functions import textbook
from cplxdiag.formulas.functions.pieces import C_LIBRARY, LN10
from cplxdiag.formulas.special_values import annex_g_product, annex_g_quotient
from cplxdiag.graph.rewrites import Formula, wide
from cplxdiag.graph.values import Complex

_gcc = partial(Backend, system="GCC", architecture="x86-64", versions=("12.2",))


def _with_std_pow(formulas: Mapping[str, Formula]) -> Operators:
    """C has no operator for powers, so they are libstdc++'s std::pow with an int exponent."""

    def positive(n: int, z: Complex) -> Complex:
        return powers.by_squaring(formulas["mul"], n, z, from_one=n % 2 == 0)

    inverse = partial(reciprocal.one_over, formulas["div"])
    return Operators(
        as_in_c(formulas),
        lambda n: partial(powers.reciprocal_last, positive, inverse, n),
        real_power_in_one_step,
    )


_LIBGCC: dict[str, Formula] = {
    "div": by_format(repaired(annex_g_quotient, wide(division.textbook)), smith.libgcc),
    "mul": annex_g_product,
}
# libstdc++ leaves most of its functions to glibc.
_FUNCTIONS: dict[str, Formula] = {
    **C_LIBRARY,
    "abs": elementary.modulus,
    "angle": elementary.angle,
    "abs2": product.squared_modulus,
    "log10": partial(textbook.log_over, C_LIBRARY["log"], LN10),
    "pow": partial(elementary.power, product.plain),
}
_FORTRAN: dict[str, Formula] = {"div": smith.smith, "mul": product.plain}
_LIMITED: dict[str, Formula] = {"div": division.textbook, "mul": product.plain}

BACKENDS = (
    _gcc(
        "gcc",
        "C and C++ with GCC",
        "libgcc/libgcc2.c, libstdc++ and glibc",
        _LIBGCC | _FUNCTIONS,
        operators=_with_std_pow(_LIBGCC),
        formats=(BINARY32, BINARY64),
    ),
    _gcc(
        "gcc-fortran",
        "gfortran, and GCC with -fcx-fortran-rules",
        "inline lowering",
        _FORTRAN,
        # Fortran promotes a real operand and C does not, so neither rule holds for both.
        operators=Operators(unmixed(_FORTRAN)),
    ),
    _gcc(
        "gcc-limited",
        "GCC with -fcx-limited-range",
        "inline lowering",
        _LIMITED,
        operators=_with_std_pow(_LIMITED),
    ),
)
