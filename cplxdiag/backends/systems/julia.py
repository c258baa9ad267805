"""Julia's Base."""

from functools import partial

from cplxdiag.backends.backend import Backend
from cplxdiag.backends.operators import REAL, Operators, as_in_c, real_reciprocal
from cplxdiag.formats.floats import BINARY32, BINARY64
from cplxdiag.formulas import division, powers, product, reciprocal, smith
from cplxdiag.formulas.composition import by_format, repaired
from cplxdiag.formulas.functions import julia
from cplxdiag.formulas.functions.pieces import times_i
from cplxdiag.formulas.special_values import julia_guard
from cplxdiag.graph.functions import isfinite, isinf, step
from cplxdiag.graph.rewrites import Formula, wide
from cplxdiag.graph.values import Bool, Complex

_QUOTIENT = by_format(
    wide(division.fused_reciprocal),
    partial(smith.robust, epsilon=2 * BINARY64.u, test_scaled=True),
)
_BASE: dict[str, Formula] = {
    "div": repaired(julia_guard, _QUOTIENT),
    "mul": product.plain,
    "reciprocal": reciprocal.julia,
}


def _real_over_complex(x: Complex, y: Complex) -> Complex:
    return step("reciprocal", reciprocal.julia(y)).times(x.re)


def _power(multiply: product.Product, inverse: Formula, n: int) -> Formula:
    return partial(powers.reciprocal_first, partial(powers.by_squaring, multiply), inverse, n)


def _real_power(n: int) -> Formula | None:
    """Literal exponents beyond these go to a compensated power, which is not modelled."""
    return _power(REAL["real * real"], real_reciprocal, n) if -2 <= n <= 3 else None


def _tanh_exceptions(result: Complex, z: Complex) -> dict[str, Bool]:
    """Julia's real sin and tan refuse an infinite angle."""
    doubled_overflows = isfinite(z.im) & isinf(2 * z.im)
    saturated = julia.exponentials.tanh_is_saturated(z)
    return {"DomainError": saturated & doubled_overflows | ~saturated & isinf(z.im)}


BACKENDS = (
    Backend(
        "julia",
        "Julia's Base",
        "base/complex.jl",
        _BASE | julia.functions(_BASE["div"]),
        system="Julia",
        architecture="x86-64",
        versions=("1.12.5",),
        exceptions={
            "exp2": lambda result, z: {"DomainError": isinf(z.im)},
            "tan": lambda result, z: _tanh_exceptions(result, times_i(z)),
            "tanh": _tanh_exceptions,
        },
        operators=Operators(
            as_in_c(_BASE) | {"real / complex": _real_over_complex},
            partial(_power, product.plain, reciprocal.julia),
            _real_power,
        ),
        formats=(BINARY32, BINARY64),
    ),
)
