"""A formula's steps in exact arithmetic: no rounding, and no limit on the range."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from cplxdiag.formats.digits import exact_text
from cplxdiag.formats.floats import BINARY64, Format, floor_log2
from cplxdiag.graph.branches import Values, taken_args
from cplxdiag.graph.exact import Number, exact_value, excess_of, held
from cplxdiag.graph.nodes import Node, uses, walk
from cplxdiag.graph.primitives import Primitive

# These keep the value that they were computed to have. An exponent is a choice: any would do.
AS_COMPUTED = (Primitive.INPUT, Primitive.LOGB)
# The oracle gives these.
IRRATIONAL = (Primitive.SQRT, Primitive.CALL, Primitive.RESULT)

# The oracle takes operands up to about this many binades from 1.
_LARGEST_OPERAND = 1 << 16


class Unknown(float):
    """Stands for an exact value that is beyond even the oracle, or that follows from one."""


UNKNOWN = Unknown(math.nan)


def step_text(value: Number, digits: int) -> str:
    """Astronomical values are held scaled back, so only a bound on those is true."""
    if value is UNKNOWN:
        return "unknown"
    if isinstance(value, Fraction) and abs(floor_log2(value)) > 5000:
        large, sign = abs(value) > 1, "-" * (value < 0)
        return f"{'>' if large == (value > 0) else '<'}{sign}1e{1500 if large else -1500}"
    return str(value) if isinstance(value, int) else exact_text(value, digits)


def exact_values(
    roots: Sequence[Node], computed: Values, own_branches: bool = False
) -> dict[Node, Any]:
    """Every node's exact value, on the computed run's branches or on those that it would take."""
    exact: dict[Node, Any] = {}
    calls_library = uses(roots, Primitive.CALL)
    for node in walk(roots):
        if node.primitive in AS_COMPUTED:
            exact[node] = exact_value(computed[node])
        elif node.primitive is Primitive.CONSTANT and calls_library:
            exact[node] = _meant_constant(node)
        elif node.primitive is not Primitive.CALL:
            args = taken_args(node, exact if own_branches else computed)
            exact[node] = exactly(node, [exact[arg] for arg in args])
    return exact


def exactly(node: Node, args: Sequence[Any]) -> Any:
    """One operation, on the operands that `taken_args` names."""
    if any(arg is UNKNOWN for arg in args):
        return UNKNOWN
    if node.primitive is Primitive.WHERE:
        (taken,) = args
        return taken
    return _function(node, args) if node.primitive in IRRATIONAL else node.exactly(*args)


def _function(node: Node, args: Sequence[Number]) -> Number:
    from cplxdiag.reference.oracle.elementary import approximate

    assert isinstance(node.type, Format)
    if any(abs(excess_of(arg)) > _LARGEST_OPERAND for arg in args):
        return UNKNOWN
    args = [arg * Fraction(2) ** excess_of(arg) if excess_of(arg) else arg for arg in args]
    # Enough for a cancellation between the squares of the largest and the smallest number.
    bits = 2 * (node.type.emax - node.type.etiny) + 200
    function = node.operand("of").literal if node.primitive is Primitive.RESULT else None
    if function and function.is_complex:
        re, im = args
        result = approximate(function.name.removeprefix("c"), [(re, im)], bits)
        return held((result.re, result.im)[node.literal]) if result else math.nan
    match function.name if function else "sqrt", args:
        case "hypot", (a, b):
            result = approximate("abs", [(a, b)], bits)
        case "atan2", (y, x):
            result = approximate("angle", [(x, y)], bits)
        case "pow", (base, exponent):
            return _power(base, exponent, bits)
        case name, (value,):
            result = approximate(name, [(value, 0.0)], bits)
    return held(result[0]) if result and result[1] == 0 else math.nan


def _power(base: Number, exponent: Number, bits: int) -> Number:
    from cplxdiag.reference.oracle.elementary import approximate

    if not (isinstance(base, Fraction) and isinstance(exponent, Fraction)):
        # C's pow settles these by signs, parity and the side of 1, which doubles mostly keep.
        with np.errstate(all="ignore"):
            return held(
                exact_value(float(np.power(BINARY64.round(base), BINARY64.round(exponent))))
            )
    if base < 0 and exponent.denominator != 1:
        return math.nan
    logarithm = approximate("log", [(abs(base), 0.0)], bits)
    power = logarithm and approximate("exp", [(exponent * logarithm[0], 0.0)], bits)
    assert power
    return held(-power[0] if base < 0 and exponent.numerator % 2 else power[0])


def _meant_constant(node: Node) -> Any:
    """Beside library calls, a long constant that is the nearest float to π, say, stands for π."""
    literal = exact_value(node.literal)
    if not isinstance(literal, Fraction) or literal.numerator.bit_length() < 8:
        return literal
    assert isinstance(node.type, Format)
    return next((value for value in _irrationals() if node.type.round(value) == literal), literal)


@cache
def _irrationals() -> list[Fraction]:
    """Constants that a formula can only hold rounded."""
    from cplxdiag.reference.oracle.elementary import approximate

    def logarithm(number: int, part: int) -> Fraction:
        result = approximate("log", [(Fraction(number), 0.0)], 4400)
        assert result
        return Fraction((result.re, result.im)[part])

    pi, ln2, ln10 = logarithm(-1, 1), logarithm(2, 0), logarithm(10, 0)
    positive = [pi, pi / 2, pi / 4, ln2, ln10, 1 / ln2, 1 / ln10]
    return [*positive, *(-value for value in positive)]
