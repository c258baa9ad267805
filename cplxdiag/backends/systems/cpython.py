"""CPython's `complex`."""

from collections.abc import Mapping
from functools import partial

from cplxdiag.backends.backend import Backend
from cplxdiag.backends.operators import Operators, Rules, as_in_c, promoting, unmixed
from cplxdiag.formats.floats import BINARY64
from cplxdiag.formulas import powers, product, reciprocal, smith
from cplxdiag.formulas.special_values import annex_g_product, recover_infinite_operand
from cplxdiag.graph.functions import isfinite, isinf, iszero, step
from cplxdiag.graph.rewrites import Formula
from cplxdiag.graph.values import Bool, Complex
from cplxdiag.ops.expression import Expression, Operator

_SQUARING_LIMIT = 100

_cpython = partial(
    Backend,
    source="Objects/complexobject.c",
    system="CPython",
    architecture="x86-64",
    formats=(BINARY64,),
)


def _operators(rules: Rules) -> Operators:
    positive_power = partial(powers.by_squaring, rules["complex * complex"], from_one=True)
    inverse = partial(reciprocal.one_over, rules["complex / complex"])

    def complex_power(n: int) -> Formula:
        if abs(n) > _SQUARING_LIMIT:
            return partial(powers.polar, n)
        return partial(powers.reciprocal_last, positive_power, inverse, n)

    def exceptions(node: Expression, args: list[Complex], result: Complex) -> Mapping[str, Bool]:
        if node.operator is Operator.DIVIDE:
            return {"ZeroDivisionError": iszero(args[1])}
        if node.operator is not Operator.POWER:
            return {}
        base, n = args[0], node.exponent
        overflows = isinf(result) & isfinite(base) if node.is_real else isinf(result)
        if n >= 0:
            return {"OverflowError": overflows}
        by_squaring = not node.is_real and -n <= _SQUARING_LIMIT
        divisor = positive_power(-n, base) if by_squaring else base
        return {"ZeroDivisionError": iszero(divisor), "OverflowError": overflows}

    return Operators(rules, complex_power, lambda n: partial(powers.by_real_pow, n), exceptions)


def _recovering_quotient(x: Complex, y: Complex) -> Complex:
    return recover_infinite_operand(step("quotient", smith.smith(x, y)), x, y)


_RECOVERING: dict[str, Formula] = {
    "div": _recovering_quotient,
    "mul": annex_g_product,
    "reciprocal": reciprocal.smith_recovering,
}
_PLAIN: dict[str, Formula] = {
    "div": smith.smith,
    "mul": product.plain,
    "reciprocal": partial(reciprocal.one_over, smith.smith),
}

OPERATORS = _operators(as_in_c(_RECOVERING) | {"real / complex": reciprocal.real_over_recovering})

BACKENDS = (
    _cpython(
        "cpython",
        "Python 3.14's complex",
        formulas=_RECOVERING,
        versions=("3.14.8",),
        operators=OPERATORS,
    ),
    _cpython(
        "cpython311",
        "Python 3.11's complex",
        formulas=_PLAIN,
        versions=("3.11.7",),
        operators=_operators(promoting(unmixed(_PLAIN))),
    ),
)
