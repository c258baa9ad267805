"""Our own formulas, and what each of them promises."""

from functools import partial

from cplxdiag.backends.backend import Backend, Evidence, Role
from cplxdiag.backends.operators import Operators, as_in_c, real_power_by_squaring
from cplxdiag.formulas import powers
from cplxdiag.formulas.accurate import (
    exponentials,
    inverses,
    logarithms,
    power,
    products,
    roots,
    sums,
    trigonometric,
)
from cplxdiag.graph.rewrites import Formula

_BY_PROMISE: dict[str, dict[str, Formula]] = {
    "Each part is within 5 ulp over the whole range.": {
        "div": products.divide,
        "mul": products.multiply,
        "reciprocal": products.reciprocal,
        "square": products.square,
        "abs2": products.squared_modulus,
    },
    "It is exact at both ends, and within 4u of |start| + 2|weight|(|start| + |end|).": {
        "lerp": sums.lerp,
    },
    "It is within 2u of |x| + |alpha||y|, and a real alpha is applied part by part.": {
        "add": sums.add,
        "sub": sums.subtract,
    },
    "Each part is within 8 ulp over the whole range.": {
        "sgn": roots.sign,
        "rsqrt": roots.reciprocal_square_root,
    },
    "Each part is within 8 ulp over the whole range, with the special values of C's Annex G.": {
        "abs": roots.modulus,
        "angle": roots.angle,
        "sqrt": roots.square_root,
        "log": logarithms.log,
        "log2": logarithms.log2,
        "log10": logarithms.log10,
        "log1p": logarithms.log1p,
        "exp": exponentials.exp,
        "sin": partial(trigonometric.turned, trigonometric.sinh),
        "cos": trigonometric.cos,
        "tan": partial(trigonometric.turned, trigonometric.tanh),
        "sinh": trigonometric.sinh,
        "cosh": trigonometric.cosh,
        "tanh": trigonometric.tanh,
        "asin": inverses.asin,
        "acos": inverses.acos,
        "atan": partial(trigonometric.turned, inverses.atanh),
        "asinh": partial(trigonometric.turned, inverses.asin),
        "acosh": inverses.acosh,
        "atanh": inverses.atanh,
    },
    "It is within 8u of the result's modulus over the whole range.": {
        "expm1": exponentials.expm1,
        "sigmoid": exponentials.sigmoid,
    },
    "It is within 8u(1 + |z|) of the result's modulus.": {"exp2": exponentials.exp2},
    "It is within 8u(1 + |y| + |y log x|) of the result's modulus, "
    "and multiplies out whole exponents up to 31.": {"pow": power.power},
}
_FORMULAS = {op: formula for family in _BY_PROMISE.values() for op, formula in family.items()}


def _power(n: int) -> Formula:
    """With the reciprocal first, no step is further from 1 in modulus than the result."""
    positive = partial(powers.by_squaring, products.multiply)
    return partial(powers.reciprocal_first, positive, products.reciprocal, n)


BACKENDS = (
    Backend(
        "accurate",
        "our recommendation: a formula for every op that holds over the whole range",
        "formulas/accurate/",
        _FORMULAS,
        Role.DEFINITION,
        Evidence.DEFINED,
        system="cplxdiag",
        promises={op: promise for promise, family in _BY_PROMISE.items() for op in family},
        operators=Operators(as_in_c(_FORMULAS), _power, real_power_by_squaring),
    ),
)
