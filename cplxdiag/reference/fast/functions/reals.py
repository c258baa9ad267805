"""The real functions of `Extended` numbers, over their whole range."""

import math
from dataclasses import replace
from fractions import Fraction

from cplxdiag.formats.floats import BINARY64
from cplxdiag.graph.functions import copysign, where
from cplxdiag.graph.machine import Int, clamp, maximum, minimum, rint, truncate
from cplxdiag.graph.values import Bool, Real
from cplxdiag.ops.functions.reals import Reals
from cplxdiag.reference.fast.functions import kernels
from cplxdiag.reference.fast.functions.kernels import ONE, Exponential
from cplxdiag.reference.fast.functions.series import MOST_BITS
from cplxdiag.reference.fast.functions.tables import BALLS, centre
from cplxdiag.reference.fast.numbers.double_double import DoubleDouble
from cplxdiag.reference.fast.numbers.extended import Extended, extended
from cplxdiag.reference.fast.numbers.words import ABSENT, binade, power_of_two, present, word

# exp is flat beyond this argument. There it is so far out of range that no factor brings it back.
_LARGEST_ARGUMENT = 2.0**14
# Beyond 2**this, adding 1 changes nothing that a radius does not cover.
_HUGE = 100
# Doubles from 2**this are multiples of 4, and still fit an integer after a drift.
_LARGEST_WHOLE = 56


class ExtendedReals(Reals[Extended]):
    """The fast reference's `Reals`, good to about this many bits, or as many as they can be."""

    def __init__(self, bits: int) -> None:
        self._bits = min(bits, MOST_BITS)
        # A series' second term is tiny below 2**this. The third is then beyond those bits, and a
        # second term that is not tiny shows well within them.
        self._tiny = -(self._bits * 5 // 8)

    @property
    def pi(self) -> Extended:
        return Extended.constant(centre(BALLS.pi))

    def ln(self, base: int) -> Extended:
        return Extended.constant(centre(BALLS.ln(base)))

    def constant(self, value: float) -> Extended:
        return Extended.constant(value)

    def where(
        self, condition: Bool, then: Extended | float, otherwise: Extended | float
    ) -> Extended:
        return Extended.where(condition, extended(then), extended(otherwise))

    def whole_and_fraction(self, x: Extended) -> tuple[Int, Extended]:
        x = x.leading_bit_first()
        exponent = clamp(x.exponent, -2, _LARGEST_WHOLE)
        whole = rint(x.significand.high * power_of_two(exponent))
        return truncate(whole), x - Extended.of(whole).scaled(maximum(x.exponent - exponent, 0))

    def rational_power(self, a: Extended, b: Extended, c: Extended, d: Extended) -> None:
        """Rows in which it matters are left undecided, for the oracle."""

    def exp(self, x: Extended) -> Extended:
        power = self._exp(x)
        usual = Extended.normalised(power.significand, power.octaves)
        return self._unless_tiny(x, 1, self._one_plus(x, 1, 1), usual)

    def expm1(self, x: Extended) -> Extended:
        usual = Extended.normalised(*_less_one(self._exp(x)))
        return self._unless_tiny(x, 1, x * self._one_plus(x, 1, 2), usual)

    def cosh_sinh(self, x: Extended) -> tuple[Extended, Extended]:
        """With E = eˣ, these are (E + 1/E) / 2 and (E − 1)·(1 + 1/E) / 2."""
        power = self._exp(x)
        down = power_of_two(-minimum(power.octaves, 2 * _HUGE))
        inverse = (ONE / power.significand).scaled(down)
        cosh = Extended.normalised(power.significand + inverse.scaled(down), power.octaves - 1)
        sinh = Extended.normalised(_less_one(power)[0] * (ONE + inverse), power.octaves - 1)
        return (
            self._unless_tiny(x, 2, self._one_plus(x, 2, 2), cosh),
            self._unless_tiny(x, 2, x * self._one_plus(x, 2, 6), sinh),
        )

    def log(self, x: Extended, x_minus_one: Extended, base: int | None = None) -> Extended:
        if base != 2:
            natural = self._ln(x, x_minus_one)
            return natural / self.ln(base) if base else natural
        # Whole octaves are kept apart, so that the result can lie minutely beside a whole number.
        octaves = x.exponent + binade(x.significand.high * math.sqrt(2))
        rest = x.scaled(-octaves)
        fraction = self._ln(rest, self.where(octaves == 0, x_minus_one, rest - 1)) / self.ln(2)
        return Extended.of(octaves) + fraction

    def _ln(self, x: Extended, x_minus_one: Extended) -> Extended:
        significand = replace(x, exponent=ABSENT).plain()
        usual = kernels.logarithm(significand, x_minus_one.plain(), x.exponent, self._bits)
        tiny = x_minus_one * self._one_plus(x_minus_one, 1, -2)
        return self._unless_tiny(x_minus_one, 1, tiny, Extended.normalised(usual))

    def asinh(self, x: Extended) -> Extended:
        # For a huge x it is ln 2x, so whole octaves can be taken out of x and added to the result.
        octaves = maximum(x.exponent - _HUGE, 0)
        y = x.scaled(-octaves).plain()
        excess = y + y * y / (ONE + (ONE + y * y).sqrt())
        usual = kernels.logarithm(ONE + excess, excess, octaves, self._bits)
        return self._unless_tiny(x, 2, x * self._one_plus(x, 2, -6), Extended.normalised(usual))

    def atan(self, x: Extended) -> Extended:
        usual = Extended.normalised(kernels.atan(x.plain(), self._bits))
        return self._unless_tiny(x, 2, x * self._one_plus(x, 2, -3), usual)

    def cos_sin(self, x: Extended, base: int | None = None) -> tuple[Extended, Extended]:
        x = x.leading_bit_first()
        high, low, radius = x.significand
        step, rest = kernels.reduced_phase(high, maximum(x.exponent, -_HUGE), base)
        if x.significand.slack is not ABSENT:
            tail = Extended(
                DoubleDouble(present(low), ABSENT, radius), x.exponent + x.depth, word(0)
            )
            rest += (tail * self.ln(base) if base else tail).plain()
            rest = rest.widened(where(x.exponent > BINARY64.emax, math.inf, word(0)))
        cos, sin = map(Extended.normalised, kernels.cos_sin(step, rest, self._bits))
        phase = x * self.ln(base) if base else x
        return (
            self._unless_tiny(x, 2, self._one_plus(phase, 2, -2), cos),
            self._unless_tiny(x, 2, phase * self._one_plus(phase, 2, -6), sin),
        )

    def _exp(self, x: Extended) -> Exponential:
        plain = x.plain()
        is_beyond = abs(plain.high) - plain.slack > _LARGEST_ARGUMENT
        largest = DoubleDouble(copysign(_LARGEST_ARGUMENT, plain.high))
        return kernels.exp(DoubleDouble.where(is_beyond, largest, plain), self._bits)

    def _one_plus(self, x: Extended, order: int, divisor: int) -> Extended:
        """Holds any series 1 + t/divisor + ... in a tiny t = x**order, whose terms shrink by t."""
        factor = replace(x, exponent=ABSENT).plain()
        term = factor * factor if order == 2 else factor
        term *= DoubleDouble.constant(Fraction(1, divisor))
        further_terms = 2.0 ** (self._tiny + 1) * (abs(term.high) + term.slack)
        return Extended.one_plus(term.widened(further_terms), order * x.exponent)

    def _unless_tiny(self, x: Extended, order: int, tiny: Extended, usual: Extended) -> Extended:
        """`tiny` where x**order is. It keeps the side of the first term on which the result is."""
        return Extended.rarely(x.exponent <= self._tiny / order - x.drift, tiny, usual)


def _less_one(power: Exponential) -> tuple[DoubleDouble, Real]:
    """A significand and an exponent. The 1 comes off the table's entry, which is 1 near x = 0."""
    exponent = maximum(power.octaves, 0)
    scale, one = (power_of_two(maximum(k - exponent, -2 * _HUGE)) for k in (power.octaves, word(0)))
    entry, rest = power.entry.scaled(scale), (power.entry * power.growth).scaled(scale)
    return ((entry - DoubleDouble(one)) + rest).widened(2.0 ** (2 - 2 * _HUGE)), exponent
