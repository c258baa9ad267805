"""Constants for the real functions, worked out by the oracle when first needed."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache

from cplxdiag.formats.floats import BINARY64
from cplxdiag.graph.machine import Int, gather
from cplxdiag.reference.fast.numbers.double_double import DoubleDouble
from cplxdiag.reference.fast.numbers.words import U
from cplxdiag.reference.oracle.ball import Ball
from cplxdiag.reference.oracle.real import Balls

BALLS = Balls(160)
# Each table has this many entries for an octave, a half turn, or a unit of its argument.
STEPS = 256
# How many doubles hold a constant of the argument reduction.
_REDUCTION_WORDS = 4


def centre(ball: Ball) -> Fraction:
    return ball.mid * Fraction(2) ** ball.exp


def in_words(mid: int, exponent: int, count: int) -> list[float]:
    """mid·2**exponent as a sum of doubles, each being the rounded rest of those before it."""
    words = []
    for _ in range(count):
        shift = max(mid.bit_length() - BINARY64.precision, 0)
        leading = (mid + (1 << shift >> 1)) >> shift
        words.append(leading * 2.0 ** (shift + exponent) if leading else 0.0)
        mid -= leading << shift
    return words


class Constants:
    """A table of double-doubles."""

    def __init__(self, entries: Sequence[Ball]) -> None:
        words = (in_words(entry.mid, entry.exp, 2) for entry in entries)
        self._highs, self._lows = zip(*words, strict=True)

    def __getitem__(self, index: Int) -> DoubleDouble:
        low = gather(self._lows, index, BINARY64)
        return DoubleDouble(gather(self._highs, index, BINARY64), low, U * abs(low))


def _tabulated(function: Callable[[Ball], Ball], count: int) -> list[Ball]:
    return [function(BALLS.constant(step / STEPS)) for step in range(count)]


@cache
def powers_of_two() -> Constants:
    """2**(j / STEPS), for one octave."""
    return Constants(_tabulated(lambda x: BALLS.exp(x * BALLS.ln(2)), STEPS))


@cache
def sines() -> Constants:
    """sin(π·j / STEPS), for a whole turn. The zeros and ones are exact."""
    rising = _tabulated(lambda x: BALLS.cos_sin(x * BALLS.pi)[1], STEPS // 2)
    half_turn = [*rising, BALLS.constant(1), *rising[:0:-1]]
    return Constants([*half_turn, *(-sine for sine in half_turn)])


@cache
def logarithms() -> Constants:
    """ln(j / STEPS), for j / STEPS from ½ to 1½."""

    def log(x: Ball) -> Ball:
        return BALLS.constant(0) if x.magnitude < 0 or x.is_zero else BALLS.log(x, x - 1)

    return Constants(_tabulated(log, STEPS * 3 // 2))


@cache
def arctangents() -> Constants:
    """atan(j / STEPS), for j / STEPS from 0 to 1."""
    return Constants(_tabulated(BALLS.atan, STEPS + 1))


@cache
def steps_of_phase(base: int | None) -> list[tuple[float, ...]]:
    """The phase of base**(i·2**k), in steps of the table of sines and less its whole turns.

    There is a table for each word of it, with an entry for each k that a double can need.
    """
    kept = _REDUCTION_WORDS * BINARY64.precision + 16
    balls = Balls(BINARY64.emax + 2 * kept)
    rate = balls.constant(STEPS) * (balls.ln(base) if base else balls.constant(1)) / balls.pi
    rows = []
    for k in range(BINARY64.emax + 1):
        fixed_point = rate.mid >> -(rate.exp + k + kept)
        rows.append(in_words(fixed_point % (2 * STEPS << kept), -kept, _REDUCTION_WORDS))
    return list(zip(*rows, strict=True))
