"""A formula's steps in exact arithmetic: no rounding, and no limit on the range."""

import math
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from cplxdiag.emit.listing import is_complex_call
from cplxdiag.engines.trace import Values, taken_args
from cplxdiag.formats.digits import exact_text
from cplxdiag.formats.floats import Format, floor_log2
from cplxdiag.graph.nodes import Node, walk
from cplxdiag.reference.oracle.exact import Part

_ARITHMETIC: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "fma": lambda a, b, c: a * b + c,
}
_OTHERS: dict[str, Callable[..., Any]] = {
    **{op: getattr(operator, op) for op in ("neg", "abs", "lt", "le", "gt", "ge", "eq", "ne")},
    **dict.fromkeys(("step", "where", "convert", "flush"), lambda value: value),
    "and": operator.and_,
    "or": operator.or_,
    "not": operator.not_,
    "copysign": lambda value, sign: -abs(value) if _stand_in(sign, 1) < 0 else abs(value),
    "ldexp": lambda value, power: value * Fraction(2) ** int(max(-9999, min(power, 9999))),
}
_ORACLE_NAMES = {"hypot": "abs", "atan2": "angle"}


def part_of(value: float) -> Part:
    return Fraction(value) if value and math.isfinite(value) else value


def step_text(value: Part, digits: int) -> str:
    """The oracle holds astronomical values scaled back, so only a bound on those is true."""
    if isinstance(value, Fraction) and abs(floor_log2(value)) > 5000:
        large, sign = abs(value) > 1, "-" * (value < 0)
        return f"{'>' if large == (value > 0) else '<'}{sign}1e{1500 if large else -1500}"
    return exact_text(value, digits)


def is_finite(value: Part) -> bool:
    return isinstance(value, Fraction) or value == 0


def exact_values(
    roots: Sequence[Node], computed: Values, own_branches: bool = False
) -> dict[Node, Any]:
    """Every node's exact value, on the computed run's branches or on those that it would take."""
    exact: dict[Node, Any] = {}
    for node in walk(roots):
        if node.op == "const":
            exact[node] = _meant_constant(node, computed)
        elif node.op in ("input", "logb"):  # an exponent is a choice: any would do
            exact[node] = part_of(computed[node])
        elif node.op != "call":
            args = taken_args(node, exact if own_branches else computed)
            exact[node] = exactly(node, [exact[arg] for arg in args])
    return exact


def exactly(node: Node, args: Sequence[Part]) -> Any:
    """One operation, with IEEE 754's rules for zeros, infinities and NaN."""
    if node.op in ("sqrt", "pick"):
        return _function(node, args)
    if node.op == "ldexp" and not (isinstance(args[0], Fraction) and is_finite(args[1])):
        return args[0]
    if node.op in _OTHERS:
        return _OTHERS[node.op](*args)
    apply = _ARITHMETIC[node.op]
    all_finite = all(map(is_finite, args)) and (node.op != "div" or args[1] != 0)
    if all_finite and (result := apply(*(Fraction(arg) for arg in args))):
        return result
    # The result is a zero, an infinity or NaN, which only the operands' signs bear on.
    with np.errstate(all="ignore"):
        return float(apply(*(np.float64(_stand_in(arg)) for arg in args)))


def _stand_in(value: Part, size: float | None = None) -> float:
    if isinstance(value, Fraction):
        return 1.0 if value > 0 else -1.0
    return value if size is None else math.copysign(size, value)


def _function(node: Node, args: Sequence[Part]) -> Part:
    from cplxdiag.reference.oracle.elementary import approximate

    assert isinstance(node.type, Format)
    # Enough for a cancellation between the squares of the largest and the smallest number.
    bits = 2 * (node.type.emax - node.type.etiny) + 200
    if node.op == "pick" and is_complex_call(node.args[0]):
        result = approximate(node.args[0].literal[1:], [(args[0], args[1])], bits)
        return result[node.literal] if result else math.nan
    name = node.args[0].literal if node.op == "pick" else "sqrt"
    re, im = args[::-1] if name == "atan2" else (*args, 0.0)[:2]
    result = approximate(_ORACLE_NAMES.get(name, name), [(re, im)], bits)
    return result[0] if result and result[1] == 0 else math.nan


def _meant_constant(node: Node, computed: Values) -> Part:
    assert isinstance(node.type, Format)
    if not math.isfinite(node.literal) or Fraction(node.literal).numerator.bit_length() < 8:
        return part_of(node.literal)
    if not any(other.op == "pick" for other in computed):
        return part_of(node.literal)
    meant = (value for value in _irrationals() if node.type.round(value) == node.literal)
    return next(meant, part_of(node.literal))


@cache
def _irrationals() -> list[Fraction]:
    """Constants that a formula can only hold rounded."""
    from cplxdiag.reference.oracle.elementary import approximate

    def logarithm(number: int, part: int) -> Fraction:
        result = approximate("log", [(Fraction(number), 0.0)], 4400)
        assert result
        return Fraction(result[part])

    pi, ln2, ln10 = logarithm(-1, 1), logarithm(2, 0), logarithm(10, 0)
    return [pi, pi / 2, ln2, ln10, 1 / ln2, 1 / ln10]
