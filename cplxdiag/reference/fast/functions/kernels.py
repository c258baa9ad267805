"""Real functions of double-doubles: a table, and a series for the distance from its entry.

Each result's radius follows from those of the steps, so no function needs a proof of its own.
"""

from fractions import Fraction
from math import factorial, log, pi, sqrt
from typing import NamedTuple

from cplxdiag.formats.floats import BINARY64
from cplxdiag.graph.functions import copysign, where
from cplxdiag.graph.machine import Int, gather, maximum, minimum, rint, two_product, two_sum
from cplxdiag.graph.values import Real
from cplxdiag.reference.fast.functions import tables
from cplxdiag.reference.fast.functions.series import series
from cplxdiag.reference.fast.functions.tables import BALLS, STEPS, centre
from cplxdiag.reference.fast.numbers.double_double import DoubleDouble
from cplxdiag.reference.fast.numbers.words import U, as_int, binade, power_of_two

ONE = DoubleDouble.constant(1)
_LN2 = centre(BALLS.ln(2))
_RADIANS_IN_STEP = centre(BALLS.pi) / STEPS
# An argument lies within half a step of an entry. This leaves room for its low word and radius.
_HALF_STEP = 0.51 / STEPS


class Exponential(NamedTuple):
    """entry·(1 + growth)·2**octaves, where the entry is from 1 to 2."""

    entry: DoubleDouble
    growth: DoubleDouble
    octaves: Real

    @property
    def significand(self) -> DoubleDouble:
        return self.entry + self.entry * self.growth


def exp(x: DoubleDouble, bits: int) -> Exponential:
    steps = rint(x.high * float(STEPS / _LN2))
    rest = x - DoubleDouble(steps) * DoubleDouble.constant(_LN2 / STEPS)
    growth = rest * series(lambda k: Fraction(1, factorial(k + 1)), rest, _HALF_STEP * log(2), bits)
    octaves = rint((steps - (STEPS - 1) / 2) * (1 / STEPS))  # steps / STEPS, rounded down
    return Exponential(tables.powers_of_two()[as_int(steps)], growth, octaves)


def logarithm(x: DoubleDouble, x_minus_one: DoubleDouble, octaves: Real, bits: int) -> DoubleDouble:
    """ln(x·2**octaves). With m from √½ to √2, ln m = ln c + 2·atanh((m − c) / (m + c))."""
    shift = binade(x.high * sqrt(2))
    m, octaves = x.scaled(power_of_two(-shift)), octaves + shift
    step = rint(m.high * STEPS)
    c = step * (1 / STEPS)
    near_one = octaves == 0
    distance = DoubleDouble.where(near_one, x_minus_one, m) - DoubleDouble(
        where(near_one, c - 1, c)
    )
    ratio = distance / (m + DoubleDouble(c))
    atanh = ratio * series(lambda k: Fraction(1, 2 * k + 1), ratio * ratio, _HALF_STEP**2 / 2, bits)
    rough = DoubleDouble(octaves) * DoubleDouble.constant(_LN2) + tables.logarithms()[as_int(step)]
    return rough + atanh.scaled(2)


def atan(x: DoubleDouble, bits: int) -> DoubleDouble:
    """atan x = atan c + atan((x − c) / (1 + x·c))."""
    sign = copysign(1, x.high)
    x = DoubleDouble(abs(x.high), x.low * sign, x.radius)
    step = minimum(rint(x.high * STEPS), STEPS)
    c = DoubleDouble(step * (1 / STEPS))
    ratio = (x - c) / (ONE + x * c)
    factor = series(lambda k: Fraction((-1) ** k, 2 * k + 1), ratio * ratio, _HALF_STEP**2, bits)
    high, low, radius = tables.arctangents()[as_int(step)] + ratio * factor
    return DoubleDouble(high * sign, low * sign, radius)


def reduced_phase(significand: Real, exponent: Real, base: int | None) -> tuple[Int, DoubleDouble]:
    """The phase of base**(ix), as a step of the table of sines and a rest in radians.

    x is significand·2**exponent, with a significand from 1 to 2. Following Payne and Hanek, a large
    x is taken as a whole number times 2**k, and the whole turns in 2**k are dropped beforehand.
    """
    k = maximum(exponent - (BINARY64.precision - 1), 0)
    whole = significand * power_of_two(exponent - k)
    first, second, third, fourth = (
        gather(words, as_int(k), BINARY64) for words in tables.steps_of_phase(base)
    )
    # In steps, the products are below 2⁶², 2⁹, 2⁻⁴⁴ and 2⁻⁹⁷. Each one's error is like the next.
    (huge, large), (also_large, small), (also_small, tiny) = (
        two_product(whole, factor) for factor in (first, second, third)
    )
    within_turn = huge - rint(huge * (0.5 / STEPS)) * (2 * STEPS)
    partial, first_error = two_sum(within_turn, large)
    steps, second_error = two_sum(partial, also_large)
    step = rint(steps)

    rest, low = steps - step, tiny + whole * fourth
    for addend in (first_error, second_error, small, also_small):
        rest, error = two_sum(rest, addend)
        low += error
    # Four sums round `low`, which is below 4u·|rest| + 2⁻⁹². Small phases have no such floor.
    radius = 12 * U * U * abs(rest) + 2.0**-142 * minimum(abs(whole), 1)
    in_steps = DoubleDouble(*two_sum(rest, low), radius)
    return as_int(step), in_steps * DoubleDouble.constant(_RADIANS_IN_STEP)


def cos_sin(step: Int, rest: DoubleDouble, bits: int) -> tuple[DoubleDouble, DoubleDouble]:
    square, limit = rest * rest, (_HALF_STEP * pi) ** 2
    cos = series(lambda k: Fraction((-1) ** k, factorial(2 * k)), square, limit, bits)
    sin = rest * series(lambda k: Fraction((-1) ** k, factorial(2 * k + 1)), square, limit, bits)
    step_cos, step_sin = tables.sines()[step + STEPS // 2], tables.sines()[step]
    return step_cos * cos - step_sin * sin, step_sin * cos + step_cos * sin
