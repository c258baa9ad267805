"""A formula's steps in exact arithmetic: no rounding, and no limit on the range."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

import numpy as np

from cplxdiag.formats.digits import exact_text
from cplxdiag.formats.floats import BINARY64, Format, floor_log2
from cplxdiag.graph.branches import Values, taken_args
from cplxdiag.graph.exact import Number, exact_value, excess_of, held, is_finite, negate
from cplxdiag.graph.nodes import Node, uses, walk
from cplxdiag.graph.primitives import Primitive

# These keep the value that they were computed to have. An exponent is a choice: any would do.
AS_COMPUTED = (Primitive.INPUT, Primitive.LOGB)
# The oracle gives these.
IRRATIONAL = (Primitive.SQRT, Primitive.CALL, Primitive.RESULT)

# The oracle takes operands up to about this many binades from 1.
_LARGEST_OPERAND = 1 << 16
# Precisions are multiples of this, so that formulas share their constants.
_BITS_STEP = 128
# Errors gather in this many of an approximate value's last bits.
_DOUBTFUL_BITS = 32
# The real functions that vanish elsewhere than at zero.
_WITH_ROOTS = ("sin", "cos", "tan", "log", "log2", "log10")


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


def working_bits(roots: Sequence[Node], computed: Values, fmt: Format) -> int:
    """Enough for a cancellation between the operands' squares and 1, or their exponentials."""
    parts = [abs(computed[node]) for node in walk(roots) if node.primitive is Primitive.INPUT]
    sizes = [1.0, *(part for part in parts if 0 < part < math.inf)]
    spread = math.log2(max(sizes)) - math.log2(min(sizes))
    # exp(2x) has less than 3x bits before the point. Far beyond the range, nothing cancels it.
    exponential = max(3 * size for size in sizes if size <= fmt.emax)
    needed = 2 * spread + exponential + 4 * fmt.precision + 100
    return math.ceil(needed / _BITS_STEP) * _BITS_STEP


def exact_values(
    roots: Sequence[Node], computed: Values, bits: int, own_branches: bool = False
) -> dict[Node, Any]:
    """The exact values on the computed run's branches, or on those that they would take."""
    exact: dict[Node, Any] = {}
    # Those whose value is irrational or follows from one, and so is known to only so many bits.
    approximate: set[Node] = set()
    calls_library = uses(roots, Primitive.CALL)
    pending = list(roots)
    while pending:
        node = pending[-1]
        is_selection = node.primitive is Primitive.WHERE
        if is_selection and node.operand("condition") not in exact:
            pending.append(node.operand("condition"))
            continue
        args = taken_args(node, exact if own_branches else computed)
        if missing := [arg for arg in args if arg not in exact]:
            pending += missing
        elif pending.pop() in exact:
            continue
        elif node.primitive in AS_COMPUTED:
            exact[node] = exact_value(computed[node])
        elif node.primitive is Primitive.CONSTANT and calls_library:
            exact[node] = _meant_constant(node, bits)
            if exact[node] != node.literal:
                approximate.add(node)
        else:
            operands, inherits = [exact[arg] for arg in args], not approximate.isdisjoint(args)
            value = exactly(node, operands, bits)
            exact[node] = 0.0 if inherits and _is_residue(node, operands, value, bits) else value
            if inherits or node.primitive in IRRATIONAL:
                approximate.add(node)
    return exact


def _is_residue(node: Node, args: Sequence[Any], value: Any, bits: int) -> bool:
    """Whether a value is no more than the error of its operands' last bits, as cos(π/2) is."""
    if not isinstance(value, Fraction) or not all(map(is_finite, args)):
        return False
    function = node.operand("of").literal.name if node.primitive is Primitive.RESULT else None
    if node.primitive in (Primitive.ADD, Primitive.SUB, Primitive.FMA) or function in _WITH_ROOTS:
        size = abs(args[-1])
    elif function == "cexp":
        length: Any = _oracle("exp", args[0], 0.0, bits)[0]
        size = abs(args[-1]) * length
    else:
        return False
    return bool(abs(value) * 2 ** (bits - _DOUBTFUL_BITS) < size)


def exactly(node: Node, args: Sequence[Any], bits: int) -> Any:
    """One operation, on the operands that `taken_args` names. An irrational one has these bits."""
    if any(arg is UNKNOWN for arg in args):
        return UNKNOWN
    if node.primitive is Primitive.WHERE:
        (taken,) = args
        return taken
    return _function(node, args, bits) if node.primitive in IRRATIONAL else node.exactly(*args)


def _function(node: Node, args: Sequence[Number], bits: int) -> Number:
    if any(abs(excess_of(arg)) > _LARGEST_OPERAND for arg in args):
        return UNKNOWN
    args = [arg * Fraction(2) ** excess_of(arg) if excess_of(arg) else arg for arg in args]
    function = node.operand("of").literal if node.primitive is Primitive.RESULT else None
    if function and function.is_complex:
        re, im = args
        return _oracle(function.name.removeprefix("c"), re, im, bits)[node.literal]
    match function.name if function else "sqrt", args:
        case "hypot", (a, b):
            re, im = _oracle("abs", a, b, bits)
        case "atan2", (y, x):
            re, im = _oracle("angle", x, y, bits)
        case "pow", (base, exponent):
            return _power(base, exponent, bits)
        case name, (value,):
            re, im = _oracle(name, value, 0.0, bits)
    return re if im == 0 else math.nan


def _oracle(name: str, re: Number, im: Number, bits: int) -> tuple[Number, Number]:
    """Formulas of one op share many calls. Zeros of either sign are equal, so that is a key too."""
    signs = tuple(math.copysign(1, part) for part in (re, im) if part == 0)
    return _remembered(name, re, im, bits, signs)


@lru_cache(maxsize=256)
def _remembered(
    name: str, re: Number, im: Number, bits: int, signs: object
) -> tuple[Number, Number]:
    from cplxdiag.reference.oracle.elementary import approximate

    result = approximate(name, [(re, im)], bits)
    if not result:
        return math.nan, math.nan
    re_excess, im_excess = result.excess
    return held(result.re, re_excess), held(result.im, im_excess)


def _power(base: Number, exponent: Number, bits: int) -> Number:
    if not (isinstance(base, Fraction) and isinstance(exponent, Fraction)):
        # C's pow settles these by signs, parity and the side of 1, which doubles mostly keep.
        with np.errstate(all="ignore"):
            power = np.power(BINARY64.round(base), BINARY64.round(exponent))
        return held(exact_value(float(power)))
    if base < 0 and exponent.denominator != 1:
        return math.nan
    logarithm, _ = _oracle("log", abs(base), 0.0, bits)
    magnitude, _ = _oracle("exp", exponent * logarithm, 0.0, bits)
    return negate(magnitude) if base < 0 and exponent.numerator % 2 else magnitude


def _meant_constant(node: Node, bits: int) -> Any:
    """Beside library calls, a long constant that is the nearest float to π, say, stands for π."""
    literal = exact_value(node.literal)
    if not isinstance(literal, Fraction) or literal.numerator.bit_length() < 8:
        return literal
    assert isinstance(node.type, Format)
    for place, rough in enumerate(_irrationals(_BITS_STEP)):
        if node.type.round(rough) == literal:
            return _irrationals(bits)[place]
    return literal


@cache
def _irrationals(bits: int) -> list[Fraction]:
    """Constants that a formula can only hold rounded."""

    def logarithm(number: int, part: int) -> Fraction:
        return Fraction(_oracle("log", Fraction(number), 0.0, bits)[part])

    pi, ln2, ln10 = logarithm(-1, 1), logarithm(2, 0), logarithm(10, 0)
    positive = [pi, pi / 2, pi / 4, ln2, ln10, 1 / ln2, 1 / ln10]
    return [*positive, *(-value for value in positive)]
