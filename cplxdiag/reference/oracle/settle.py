"""Turns an enclosed part into the rational that stands for it, if it is narrow enough."""

from fractions import Fraction

from cplxdiag.formats.floats import BINARY64, Format, floor_log2, over_power_of_two
from cplxdiag.reference.oracle.ball import Ball, Quotient, Ratio, Undecided, trailing_zeros
from cplxdiag.reference.oracle.exact import EXPONENT_LIMIT, Part

# A stand-in keeps this many bits beyond those that it promises.
_SPARE_BITS = 8
# Errors are doubles, so one that is below 2**this ulps is zero whatever its digits.
_NEGLIGIBLE = BINARY64.etiny - _SPARE_BITS


def settle(value: Ball | Ratio | float, accuracy: int, fmt: Format | None) -> tuple[Part, int]:
    """A part within a relative 2**-accuracy of the value, and its excess exponent.

    Given a format, it is on the value's side of each of its midpoints and each power of two, and
    its distance from the nearest float is right to a double's precision.
    """
    if isinstance(value, float):
        return value, 0
    if isinstance(value, Ratio | Quotient):
        top, bottom = value if isinstance(value, Ratio) else value.ratio
        binade = floor_log2(Fraction(top.mid, bottom.mid))
        return _within_limit(top.mid, bottom.mid, top.exp - bottom.exp, binade)
    if value.is_zero:
        return -0.0 if value.is_negative else 0.0, 0
    mid, exponent = value.mid, value.exp
    if value.rad:
        # The radius must lie below this bit of the centre.
        last_bit = mid.bit_length() - accuracy - 3
        if fmt and last_bit > 0:
            last_bit = min(last_bit, _last_bit_of_error(value, fmt))
        if value.rad.bit_length() > last_bit or (fmt and _holds_boundary(value, fmt)):
            raise Undecided
        # Rounding to odd shortens the centre without reaching or crossing a boundary.
        drop = max(last_bit - _SPARE_BITS, 0)
        mid, exponent = mid >> drop | (trailing_zeros(mid) < drop), exponent + drop
    return _within_limit(mid, 1, exponent, mid.bit_length() - 1)


def _ulp_bit(length: int, ball: Ball, fmt: Format) -> int:
    """The place of the ulp, in a centre or an end of the ball that has this many bits."""
    return max(length - fmt.precision, fmt.etiny - ball.exp)


def _last_bit_of_error(ball: Ball, fmt: Format) -> int:
    """The place of the centre's last bit that can show in the error of the nearest float."""
    size, length = abs(ball.mid), ball.mid.bit_length()
    ulp_bit = _ulp_bit(length, ball, fmt)
    if ulp_bit > length or length + ball.exp > fmt.emax + 1:  # it rounds to zero or to infinity
        return length
    above = size % (1 << ulp_bit)
    distance = min(above, (1 << ulp_bit) - above)
    return max(distance.bit_length() - BINARY64.precision - 1, ulp_bit + _NEGLIGIBLE)


def _holds_boundary(ball: Ball, fmt: Format) -> bool:
    """Whether a midpoint or a power of two lies strictly inside a narrow ball."""
    low, high = abs(ball.mid) - ball.rad, abs(ball.mid) + ball.rad - 1
    if low.bit_length() != high.bit_length():
        return True
    half_ulp_bit = _ulp_bit(low.bit_length(), ball, fmt) - 1
    # Midpoints are the odd multiples of half an ulp.
    low_halves, high_halves = low >> half_ulp_bit, high >> half_ulp_bit
    return low_halves != high_halves and high_halves % 2 == 1


def _within_limit(numerator: int, denominator: int, twos: int, binade: int) -> tuple[Part, int]:
    """numerator/denominator·2**twos, where `binade` is ⌊log₂⌋ of the quotient alone."""
    kept = max(-EXPONENT_LIMIT, min(binade + twos, EXPONENT_LIMIT)) - binade
    return Fraction(*over_power_of_two(numerator, denominator, -kept)), twos - kept
