"""Powers whose parts are rational, in exact arithmetic."""

from cplxdiag.ops.functions.powers import square_root
from cplxdiag.ops.functions.reals import Reals
from cplxdiag.reference.oracle.ball import Ball, trailing_zeros

# Exact powers stop at integers this long. A longer one is too long to be a tie.
_LONGEST_EXACT_POWER = 20_000
# No double but 1 has a rational 2**k-th root for a greater k.
_MOST_SQUARE_ROOTS = 11


def rational_power(reals: Reals[Ball], a: Ball, b: Ball, c: Ball) -> tuple[Ball, Ball] | None:
    """(a + bi)**c if both parts are rational and not too long.

    With c = n/2**k and n odd, that takes a rational 2**k-th root of the base. Without one, each
    part is zero or irrational.
    """
    roots = max(-c.exp, 0)
    if roots > _MOST_SQUARE_ROOTS:
        return None
    for _ in range(roots):
        a, b = square_root(reals, a, b)
        if a.rad or b.rad:
            return None
    return _integer_power(a, b, c.scaled(roots).nearest_integer())


def _integer_power(a: Ball, b: Ball, n: int) -> tuple[Ball, Ball] | None:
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
    return re / divisor, -im / divisor


def _gaussian_power(p: int, q: int, count: int) -> tuple[int, int]:
    re, im = 1, 0
    for digit in f"{count:b}":
        re, im = re * re - im * im, 2 * re * im
        if digit == "1":
            re, im = re * p - im * q, re * q + im * p
    return re, im
