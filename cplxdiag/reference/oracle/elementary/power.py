"""The principal value of x**y, for x = a + bi and y = c + di."""

import cmath

from cplxdiag.reference.oracle.elementary import real
from cplxdiag.reference.oracle.elementary.ball import Ball, trailing_zeros
from cplxdiag.reference.oracle.elementary.enclosure import (
    Enclosure,
    Value,
    is_zero,
    negated,
    quotient,
)
from cplxdiag.reference.oracle.elementary.finite import norm, square_root
from cplxdiag.reference.oracle.elementary.unary import is_negative

# Exact powers stop at integers this long. A longer one is too long to be a tie.
_LONGEST_EXACT_POWER = 20_000
# No double but 1 has a rational 2**k-th root for a greater k.
_MOST_SQUARE_ROOTS = 11


def enclose_power(x: complex, y: complex, bits: int) -> Enclosure | None:
    """x**y, or None if it is unspecified."""
    if not (cmath.isfinite(x) and cmath.isfinite(y)):
        return None
    if x == 0:
        return Enclosure(0.0, 0.0, (True, True)) if y.real > 0 else None
    # Conjugating both operands conjugates the result.
    below = is_negative(x.imag)
    parts = x.real, abs(x.imag), y.real, -y.imag if below else y.imag
    a, b, c, d = (Ball.of(part, bits) for part in parts)
    rational = _rational_power(a, b, c) if d.is_zero else None
    re, im = rational or _general_power(a, b, c, d)
    # Annex G gives no sign to a zero part of a power.
    open_sign = is_zero(re), is_zero(im)
    if is_zero(im):
        return Enclosure(re, _imaginary_zero(x, y, norm(a, b)), open_sign)
    return Enclosure(re, negated(im) if below else im, open_sign)


def _imaginary_zero(x: complex, y: complex, square: Ball) -> float:
    """The zero that MPC mostly gives, which has the sign of a term of Im(y·ln x)."""
    growth = (square - 1).sign
    is_real_power = x.imag == 0 and y.imag == 0 and y.real != 0
    if is_real_power or growth == 0:
        return -0.0 if is_negative(x.imag) != is_negative(y.real) else 0.0
    return -0.0 if (growth < 0) != is_negative(y.imag) else 0.0


def _general_power(a: Ball, b: Ball, c: Ball, d: Ball) -> tuple[Value, Value]:
    # A large exponent moves low digits of the logarithm in front of the binary point.
    bits = a.bits + max(c.magnitude, d.magnitude, 0)
    long_a, long_b = Ball(a.mid, 0, a.exp, bits), Ball(b.mid, 0, b.exp, bits)
    log_length = real.log(norm(long_a, long_b)).scaled(-1)
    eighths, rest = _split_angle(long_a, long_b)
    length = real.exp(c * log_length - d * (rest + real.eighth_turns(eighths, bits)))
    # Whole right angles are taken out exactly, so that a part can be tiny or zero.
    right_angles = c * Ball(eighths, 0, -1, bits)
    whole = right_angles.nearest_integer()
    fraction = (right_angles - whole) * real.eighth_turns(2, a.bits)
    cos, sin = real.cos_sin(fraction + c * rest + d * log_length)
    for _ in range(whole % 4):
        cos, sin = -sin, cos
    return length * cos, length * sin


def _split_angle(a: Ball, b: Ball) -> tuple[int, Ball]:
    """The angle as eighths of a turn and a rest, which is zero on the axes and diagonals."""
    off_diagonal = abs(a) - b
    if off_diagonal.is_zero:
        return 2 - a.sign, off_diagonal
    right_angles, rest = real.split_angle(b, a)
    return 2 * right_angles, rest


def _rational_power(a: Ball, b: Ball, c: Ball) -> tuple[Value, Value] | None:
    """(a + bi)**c if both parts are rational and not too long.

    With c = n/2**k and n odd, that takes a rational 2**k-th root of the base. Without one, each
    part is zero or irrational.
    """
    roots = max(-c.exp, 0)
    if roots > _MOST_SQUARE_ROOTS:
        return None
    for _ in range(roots):
        a, b = square_root(a, b)
        if a.rad or b.rad:
            return None
    return _integer_power(a, b, c.scaled(roots).nearest_integer())


def _integer_power(a: Ball, b: Ball, n: int) -> tuple[Value, Value] | None:
    # The base is (p + qi)·2**unit, with p or q odd.
    unit = min(part.exp + trailing_zeros(part.mid) for part in (a, b) if part.mid)
    p, q = a.scaled(-unit).nearest_integer(), b.scaled(-unit).nearest_integer()
    count, twos = abs(n), unit * abs(n)
    square = p * p + q * q
    if square <= 2:
        # The eighth power is 1 or 16, so these stay short for any n.
        cycles, count = divmod(count, 8)
        twos += 4 * cycles * (square - 1)
    if count * square.bit_length() > 2 * _LONGEST_EXACT_POWER:
        return None
    re, im = (Ball(part, 0, twos, a.bits) for part in _gaussian_power(p, q, count))
    if n >= 0:
        return re, im
    divisor = Ball(square**count, 0, 2 * twos, a.bits)
    return quotient(re, divisor), quotient(-im, divisor)


def _gaussian_power(p: int, q: int, count: int) -> tuple[int, int]:
    re, im = 1, 0
    for digit in f"{count:b}":
        re, im = re * re - im * im, 2 * re * im
        if digit == "1":
            re, im = re * p - im * q, re * q + im * p
    return re, im
