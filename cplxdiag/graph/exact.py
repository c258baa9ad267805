"""Arithmetic with no rounding and no limit on the range, which gives primitives their meaning.

A real is a Fraction, or a float if it is a signed zero, an infinity or NaN; those follow IEEE 754.
"""

import math
import struct
from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from cplxdiag.formats.floats import BINARY32, Format, floor_log2

if TYPE_CHECKING:
    from cplxdiag.graph.nodes import Node

Number = Fraction | float

# Repeated squaring doubles the length of a fraction at each step, so two limits keep each step's
# cost bounded. Both lie beyond any product of four binary64 numbers.
_LARGEST_EXPONENT = 8192
_KEPT_BITS = 8800


class Scaled(Fraction):
    """An astronomical value, held 2**excess times nearer to 1. It is still beyond every float."""

    excess: int


def exact_value(value: Any) -> Any:
    """A computed value as these functions take it. Integers and conditions are exact already."""
    return Fraction(value) if isinstance(value, float) and value and math.isfinite(value) else value


def is_finite(value: Number) -> bool:
    return not isinstance(value, float) or value == 0


def excess_of(value: Number) -> int:
    return value.excess if isinstance(value, Scaled) else 0


def held(value: Number, excess: int = 0) -> Number:
    """value·2**excess, within the two limits."""
    if isinstance(value, float) or not value:
        return float(value)
    size = floor_log2(value)
    length = value.numerator.bit_length() + value.denominator.bit_length() - abs(size)
    if length > 4 * _KEPT_BITS:
        last_bit = Fraction(2) ** (size - _KEPT_BITS)
        value = round(value / last_bit) * last_bit
    kept_size = max(-_LARGEST_EXPONENT, min(size + excess, _LARGEST_EXPONENT))
    if kept_size != size:
        value *= Fraction(2) ** (kept_size - size)
    if kept_size == size + excess:
        return value
    scaled = Scaled(value)
    scaled.excess = size + excess - kept_size
    return scaled


def add(a: Number, b: Number) -> Number:
    if isinstance(a, int):
        return a + b
    if not (isinstance(a, Fraction) and isinstance(b, Fraction)):
        return (a or b or a + b) if is_finite(a) and is_finite(b) else _sign_of(a) + _sign_of(b)
    excess = max(excess_of(a), excess_of(b))

    def aligned(value: Fraction) -> Fraction:
        # An addend that lies further down than this is lost to the limit on the length anyway.
        shift = max(excess_of(value) - excess, -4 * _KEPT_BITS)
        return value * Fraction(2) ** shift if shift else value

    return held(aligned(a) + aligned(b), excess)


def negate(value: Number) -> Number:
    return held(-value, value.excess) if isinstance(value, Scaled) else -value


def subtract(a: Number, b: Number) -> Number:
    return add(a, negate(b))


def multiply(a: Number, b: Number) -> Number:
    if isinstance(a, Fraction) and isinstance(b, Fraction):
        return held(a * b, excess_of(a) + excess_of(b))
    return _sign_of(a) * _sign_of(b)


def divide(a: Number, b: Number) -> Number:
    if isinstance(a, Fraction) and isinstance(b, Fraction):
        return held(a / b, excess_of(a) - excess_of(b))
    return _sign_of(a) * (1 / _sign_of(b) if b else math.copysign(math.inf, b))


def multiply_add(a: Number, b: Number, c: Number) -> Number:
    return add(multiply(a, b), c)


def copysign(magnitude: Number, sign: Number = 1.0) -> Number:
    ours, wanted = (math.copysign(1, _sign_of(value)) for value in (magnitude, sign))
    return magnitude if ours == wanted else negate(magnitude)


def nearest_whole(value: Number) -> Number:
    if isinstance(value, float) or excess_of(value) > 0:
        return value
    return Fraction(round(value)) or math.copysign(0, _sign_of(value))


def logb(value: Number) -> Number:
    return (
        held(Fraction(floor_log2(value) + excess_of(value))) if isinstance(value, Fraction) else 0.0
    )


def ldexp(value: Number, exponent: Number) -> Number:
    """An exponent is cut to a whole number. NaN counts as −∞."""
    if not isinstance(value, Fraction):
        return value
    if not is_finite(exponent):
        return math.copysign(math.inf if exponent > 0 else 0, _sign_of(value))
    return held(value, excess_of(value) + int(exponent))


def comparison(holds: Callable[[Any, Any], bool]) -> Callable[[Number, Number], bool]:
    def compare(a: Number, b: Number) -> bool:
        return holds(subtract(a, b), 0) if excess_of(a) and excess_of(b) else holds(a, b)

    return compare


def convert(node: "Node", value: Number) -> Number:
    if not isinstance(node.type, Format):
        return int(value) if is_finite(value) else 0
    return held(Fraction(value)) if isinstance(value, int) else value


def bitcast(node: "Node", value: Number) -> Any:
    """Only a float has bits, so a real is rounded first."""
    source = node.operand("value").type
    real, whole = "fi" if BINARY32 in (source, node.type) else "dq"
    if isinstance(source, Format):
        return struct.unpack(whole, struct.pack(real, source.round(value)))[0]
    return exact_value(struct.unpack(real, struct.pack(whole, value))[0])


def shift_zeros_in(node: "Node", value: int, count: int) -> int:
    return value % (1 << node.type.bits) >> count


def wrapped(value: int, bits: int) -> int:
    """In two's complement."""
    return (value + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


def _sign_of(value: Number) -> float:
    """Beside a zero, an infinity or NaN, only the sign of any other real matters."""
    return (1.0 if value > 0 else -1.0) if isinstance(value, Fraction) else value
