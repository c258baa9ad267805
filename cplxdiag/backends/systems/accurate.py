"""Our own formulas."""

from functools import partial

from cplxdiag.backends.backend import Backend, Evidence, Role
from cplxdiag.backends.operators import Operators, as_in_c, real_power_by_squaring
from cplxdiag.formulas import accurate, powers, product
from cplxdiag.graph.rewrites import Formula

_ACCURATE: dict[str, Formula] = {
    "div": accurate.divide,
    "mul": accurate.multiply,
    "reciprocal": accurate.reciprocal,
    "square": partial(product.square, accurate.multiply),
}


def _power(n: int) -> Formula:
    """With the reciprocal first, no step is further from 1 in modulus than the result."""
    positive = partial(powers.by_squaring, accurate.multiply)
    return partial(powers.reciprocal_first, positive, accurate.reciprocal, n)


BACKENDS = (
    Backend(
        "accurate",
        "our recommendation: each op within 5 ulp over the whole range",
        "formulas/accurate.py",
        _ACCURATE,
        Role.DEFINITION,
        Evidence.DEFINED,
        system="cplxdiag",
        operators=Operators(as_in_c(_ACCURATE), _power, real_power_by_squaring),
    ),
)
