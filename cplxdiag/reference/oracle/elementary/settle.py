"""Turns an enclosed part into the rational that stands for it, if it is narrow enough."""

from fractions import Fraction

from cplxdiag.formats.floats import Format, floor_log2
from cplxdiag.reference.oracle.elementary.ball import Ball, Undecided, trailing_zeros
from cplxdiag.reference.oracle.elementary.enclosure import Ratio, Value
from cplxdiag.reference.oracle.exact import EXPONENT_LIMIT, Part


def settle(value: Value, accuracy: int, fmt: Format | None) -> tuple[Part, int]:
    """A part within a relative 2**-accuracy of the value, and its excess exponent.

    Given a format, it is on the value's side of each of its midpoints and each power of two.
    """
    if isinstance(value, float):
        return value, 0
    if isinstance(value, Ratio):
        top, bottom = value.numerator, value.denominator
        binade = floor_log2(Fraction(top.mid, bottom.mid))
        return _within_limit(top.mid, bottom.mid, top.exp - bottom.exp, binade)
    if value.is_zero:
        return 0.0, 0
    mid, exponent = value.mid, value.exp
    if value.rad:
        if value.rad << accuracy + 2 > abs(mid) or (fmt and _holds_boundary(value, fmt)):
            raise Undecided
        # Rounding to odd shortens the centre without reaching or crossing a boundary.
        drop = max(mid.bit_length() - accuracy - 8, 0)
        mid, exponent = mid >> drop | (trailing_zeros(mid) < drop), exponent + drop
    return _within_limit(mid, 1, exponent, mid.bit_length() - 1)


def _holds_boundary(ball: Ball, fmt: Format) -> bool:
    """Whether a midpoint or a power of two lies strictly inside a narrow ball."""
    low, high = abs(ball.mid) - ball.rad, abs(ball.mid) + ball.rad - 1
    if low.bit_length() != high.bit_length():
        return True
    half_ulp = max(low.bit_length() - fmt.precision, fmt.etiny - ball.exp) - 1
    above = high >> half_ulp
    return above != low >> half_ulp and above % 2 == 1


def _within_limit(numerator: int, denominator: int, twos: int, binade: int) -> tuple[Part, int]:
    """numerator/denominator·2**twos, where `binade` is ⌊log₂⌋ of the quotient alone."""
    kept = max(-EXPONENT_LIMIT, min(binade + twos, EXPONENT_LIMIT)) - binade
    return Fraction(numerator << max(kept, 0), denominator << max(-kept, 0)), twos - kept
