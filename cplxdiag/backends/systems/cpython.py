"""CPython's `complex`."""

from collections.abc import Mapping
from functools import partial

from cplxdiag.backends.backend import Backend
from cplxdiag.backends.operators import Operators, Rules, as_in_c, promoting, unmixed
from cplxdiag.formats.floats import BINARY64
from cplxdiag.formulas import powers, product, reciprocal, smith
from cplxdiag.formulas.functions import whole_powers
from cplxdiag.formulas.functions.cpython import CMATH, CMATH_OF_C23
from cplxdiag.formulas.functions.cpython.powers import (
    LARGEST_SQUARED_EXPONENT,
    phase_of_power,
    positive_power,
    power,
)
from cplxdiag.formulas.special_values import annex_g_product, recover_infinite_operand
from cplxdiag.graph.functions import isfinite, isinf, isnan, iszero, step
from cplxdiag.graph.rewrites import Formula
from cplxdiag.graph.values import Bool, Complex
from cplxdiag.ops.expression import Expression, Operator


def _operators(rules: Rules) -> Operators:
    by_squares = partial(powers.by_squaring, rules["complex * complex"], from_one=True)
    inverse = partial(reciprocal.one_over, rules["complex / complex"])

    def complex_power(n: int) -> Formula:
        if abs(n) > LARGEST_SQUARED_EXPONENT:
            return partial(powers.polar, n)
        return partial(powers.reciprocal_last, by_squares, inverse, n)

    def exceptions(node: Expression, args: list[Complex], result: Complex) -> Mapping[str, Bool]:
        if node.operator is Operator.DIVIDE:
            return {"ZeroDivisionError": iszero(args[1])}
        if node.operator is not Operator.POWER:
            return {}
        base, n = args[0], node.exponent
        overflows = isinf(result) & isfinite(base) if node.is_real else isinf(result)
        if n >= 0:
            return {"OverflowError": overflows}
        by_squaring = not node.is_real and -n <= LARGEST_SQUARED_EXPONENT
        divisor = by_squares(-n, base) if by_squaring else base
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


def _cmath_exceptions(op: str, result: Complex, z: Complex) -> Mapping[str, Bool]:
    """cmath raises where C would signal an invalid operation, a pole or an overflow."""
    invalid, infinite = isnan(result) & ~isnan(z), isinf(result) & isfinite(z)
    if op in ("log", "log10", "atan", "atanh"):
        return {"ValueError": infinite & ((z.re == 0) | (z.im == 0))}
    if op == "angle":
        return {"OverflowError": (result.re == 0) & (z.im != 0) & isfinite(z)}
    return {"OverflowError": infinite, "ValueError": invalid}


def _power_exceptions(result: Complex, x: Complex, y: Complex) -> Mapping[str, Bool]:
    is_whole = whole_powers.is_whole_up_to(LARGEST_SQUARED_EXPONENT, y)
    # Recovering an infinity never gives a zero, so the plain product serves every release.
    zero_divisor = is_whole & (y.re < 0) & iszero(positive_power(product.plain, x, y))
    zero_base = ~is_whole & iszero(x) & ((y.im != 0) | (y.re < 0))
    # The cosine of an infinite phase sets errno, which CPython takes for that of a zero base.
    no_phase = ~is_whole & ~iszero(x) & isinf(phase_of_power(x, y))
    return {
        "ZeroDivisionError": zero_divisor | zero_base | no_phase,
        "OverflowError": isinf(result),
    }


def _cpython(
    name: str, version: str, formulas: Mapping[str, Formula], operators: Operators, by_growth: bool
) -> Backend:
    complex_power = partial(power, formulas["mul"], formulas["div"], by_growth=by_growth)
    return Backend(
        name,
        f"Python {version.rpartition('.')[0]}'s complex and cmath",
        "Objects/complexobject.c and Modules/cmathmodule.c",
        {**formulas, "pow": complex_power},
        system="CPython",
        architecture="x86-64",
        versions=(version,),
        exceptions={
            **{op: partial(_cmath_exceptions, op) for op in CMATH},
            "pow": _power_exceptions,
        },
        operators=operators,
        formats=(BINARY64,),
    )


BACKENDS = (
    _cpython("cpython", "3.14.8", _RECOVERING | CMATH_OF_C23, OPERATORS, by_growth=False),
    _cpython(
        "cpython311",
        "3.11.7",
        _PLAIN | CMATH,
        _operators(promoting(unmixed(_PLAIN))),
        by_growth=True,
    ),
)
