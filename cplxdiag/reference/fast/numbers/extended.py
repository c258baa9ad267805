"""Double-double numbers with no limit on their range, nor on the gap between their two words."""

from dataclasses import dataclass, replace
from fractions import Fraction
from math import inf

from cplxdiag.formats.floats import BINARY64, floor_log2
from cplxdiag.graph.functions import where
from cplxdiag.graph.machine import Int, bits, clamp, maximum, minimum, rarely, rint, two_product
from cplxdiag.graph.values import Bool, Real
from cplxdiag.reference.fast.numbers.double_double import DoubleDouble
from cplxdiag.reference.fast.numbers.words import (
    ABSENT,
    binade,
    power_of_two,
    present,
    selected,
    word,
)

# The exponent of zero, and the depth of a number that has no tail. It loses every comparison.
NOWHERE = -(2.0**80)
# A tail that lies more binades than this below the high word is held here, and gets a depth.
_DEEPEST_TAIL = 120
# No word is shifted down further than this, so that none underflows.
_LONGEST_SHIFT = 300
# Every radius but zero is at least this, which covers the shifts that were cut short.
LEAST_RADIUS = 2.0**-250
# Products let the significand drift from 1, by up to this many binades.
_MOST_DRIFT = 16


@dataclass(frozen=True, eq=False)
class Extended:
    """(high + (low ± radius)·2**depth)·2**exponent, where low ± radius is called the tail.

    The depth is 0 unless the number lies minutely beside `high`, as 1 + 10⁻⁶⁰⁰ does. It keeps the
    side of that float on which the number lies, and with it the rounding and the size of the ulp.
    """

    significand: DoubleDouble
    exponent: Real
    depth: Real
    # How many binades the significand can be from 1.
    drift: int = 1

    @staticmethod
    def of(value: Real) -> "Extended":
        """A finite float, exactly."""
        wide, lift = value.to(BINARY64), ABSENT
        if value.format is BINARY64:
            # The exponent's field says nothing of a subnormal, and the top binade has no inverse.
            lift = where(abs(wide) < 1, word(64), -64)
            wide *= power_of_two(lift)
        return Extended.normalised(DoubleDouble(wide), -lift)

    @staticmethod
    def constant(number: Fraction | float) -> "Extended":
        exponent = floor_log2(Fraction(number)) if number else 0
        significand = DoubleDouble.constant(Fraction(number) / Fraction(2) ** exponent)
        depth = NOWHERE if significand.low is ABSENT else 0
        return Extended(significand, word(exponent if number else NOWHERE), word(depth))

    @staticmethod
    def normalised(
        significand: DoubleDouble, exponent: Real = ABSENT, depth: Real = ABSENT
    ) -> "Extended":
        """significand·2**exponent, with the significand brought to about 1."""
        size = abs(significand.high) + significand.slack
        shift = minimum(binade(size), -BINARY64.emin)  # an infinite radius must stay infinite
        exponent = where(size == 0, NOWHERE, exponent + shift)
        return _finished(significand.scaled(power_of_two(-shift)), exponent, depth, 1)

    @staticmethod
    def where(condition: Bool, then: "Extended", otherwise: "Extended") -> "Extended":
        return Extended(
            DoubleDouble.where(condition, then.significand, otherwise.significand),
            selected(condition, then.exponent, otherwise.exponent),
            selected(condition, then.depth, otherwise.depth),
            max(then.drift, otherwise.drift),
        )

    @staticmethod
    def rarely(condition: Bool, then: "Extended", otherwise: "Extended") -> "Extended":
        """`where`, with `then` computed only when some row needs it."""
        high, low, radius, exponent, depth = rarely(condition, then._words, otherwise._words)
        drift = max(then.drift, otherwise.drift)
        return Extended(DoubleDouble(high, low, radius), exponent, depth, drift)

    @staticmethod
    def one_plus(term: DoubleDouble, exponent: Real) -> "Extended":
        """1 + term·2**exponent, for a term near 1 and an exponent far below 0."""
        scale = power_of_two(clamp(exponent, -_DEEPEST_TAIL, 0))
        significand = DoubleDouble(word(1), term.high * scale, term.slack * scale)
        return _finished(significand, word(0), minimum(exponent + _DEEPEST_TAIL, 0), 1)

    @property
    def _words(self) -> tuple[Real, ...]:
        return tuple(map(present, (*self.significand, self.exponent, self.depth)))

    @property
    def is_zero(self) -> Bool:
        return abs(self.significand.high) + self.significand.slack == 0

    @property
    def is_negative(self) -> Bool:
        return bits(self.significand.high) < 0

    def exceeds(self, other: "Extended | float") -> Bool:
        other = extended(other)
        gap = clamp(self.exponent - other.exponent, -_LONGEST_SHIFT, _LONGEST_SHIFT)
        return abs(self.significand.high) * power_of_two(gap) > abs(other.significand.high)

    def at_depth(self, depth: Real = ABSENT) -> DoubleDouble:
        """The significand, with its tail in the units of a depth that is no deeper."""
        high, low, radius = self.significand
        shift = _shift(self.depth - depth)
        return DoubleDouble(high, low * shift, radius * shift)

    def leading_bit_first(self) -> "Extended":
        """The same number with `high` from 1 to 2 in size, unless that is zero."""
        if self.significand.slack is ABSENT and self.drift == 1:
            return self
        shift = clamp(binade(abs(self.significand.high)), -_MOST_DRIFT, _MOST_DRIFT)
        significand = self.significand.scaled(power_of_two(-shift))
        return Extended(significand, self.exponent + shift, self.depth)

    def plain(self) -> DoubleDouble:
        """The number itself, if it lies within 2**±300. Any other is brought to that range."""
        scale = power_of_two(clamp(self.exponent, -_LONGEST_SHIFT, _LONGEST_SHIFT))
        significand = self.at_depth()
        if significand.slack is not ABSENT:
            significand = significand.widened(where(significand.slack > 0, word(LEAST_RADIUS), 0))
        return significand.scaled(scale)

    def scaled(self, power: Real | Int | int) -> "Extended":
        power = power.to_real(BINARY64) if isinstance(power, Int) else power
        return replace(self, exponent=self.exponent + power)

    def __neg__(self) -> "Extended":
        return replace(self, significand=-self.significand)

    def __add__(self, other: "Extended | float") -> "Extended":
        addends = self, extended(other)
        exponent = maximum(self.exponent, addends[1].exponent)
        gaps = [addend.exponent - exponent for addend in addends]
        # An addend far below the other goes into the tail whole, at this depth.
        sunk = [minimum(gap + _DEEPEST_TAIL, 0) for gap in gaps]
        x, y = (
            addend.significand.high * power_of_two(maximum(gap, -_DEEPEST_TAIL))
            for addend, gap in zip(addends, gaps, strict=True)
        )
        highs = x + y
        highs_are_exact = (highs - x == y) & (highs - y == x)
        # The sum's tail is as deep as the shallowest of its three sources.
        depth = where(highs_are_exact, NOWHERE, sunk[0] + sunk[1])
        for addend, sunk_by in zip(addends, sunk, strict=True):
            if addend.significand.slack is not ABSENT:
                depth = maximum(depth, addend.depth + sunk_by)

        def aligned(addend: Extended, gap: Real) -> DoubleDouble:
            high, low, radius = addend.significand
            high *= _shift(where(gap < -_DEEPEST_TAIL, gap - depth, gap))
            tail_shift = _shift(gap + addend.depth - depth)
            return DoubleDouble(high, low * tail_shift, radius * tail_shift)

        total = aligned(self, gaps[0]) + aligned(addends[1], gaps[1])
        total = total._replace(high=total.high + 0)  # −0 + −0 is +0 here, as it is for balls
        if total.radius is not ABSENT:
            cut_short = (abs(total.low) < LEAST_RADIUS) & (total.low != 0)
            error = where(cut_short | (total.radius > 0), word(LEAST_RADIUS), 0)
            # A deep tail is held larger than it is, so it must not spill into the high word.
            spilled = (depth < 0) & (total.high != highs) & (highs != 0)
            total = total.widened(where(spilled, inf, error))
        # If the high words cancel, the tail is all that is left.
        surfaced = where(highs == 0, depth, 0)
        return Extended.normalised(total, exponent + surfaced, depth - surfaced)

    __radd__ = __add__

    def __sub__(self, other: "Extended | float") -> "Extended":
        return self + -extended(other)

    def __rsub__(self, other: float) -> "Extended":
        return -self + other

    def __mul__(self, other: "Extended | float") -> "Extended":
        other = extended(other)
        _, error = two_product(self.significand.high, other.significand.high)
        depth = where(error == 0, maximum(self.depth, other.depth), 0)
        product = self.at_depth(depth) * other.at_depth(depth)
        return _finished(product, self.exponent + other.exponent, depth, self.drift + other.drift)

    __rmul__ = __mul__

    def __truediv__(self, other: "Extended | float") -> "Extended":
        other = extended(other)
        top, bottom = self.significand.high, other.significand.high
        depth = where(_is_product(top, top / bottom, bottom), maximum(self.depth, other.depth), 0)
        quotient = self.at_depth(depth) / other.at_depth(depth)
        return _finished(quotient, self.exponent - other.exponent, depth, self.drift + other.drift)

    def __rtruediv__(self, other: float) -> "Extended":
        return extended(other) / self

    def sqrt(self) -> "Extended":
        half = rint(self.exponent * 0.5)
        odd = power_of_two(self.exponent - 2 * half)
        even = replace(self, significand=self.significand.scaled(odd))
        rough = even.significand.sqrt().high
        depth = where(_is_product(even.significand.high, rough, rough), self.depth, 0)
        return _finished(even.at_depth(depth).sqrt(), half, depth, self.drift // 2 + 1)


def extended(number: Extended | float) -> Extended:
    return number if isinstance(number, Extended) else Extended.constant(number)


def _shift(binades: Real) -> Real:
    """The factor for a shift down. Zero's shift can be anything, as it changes nothing."""
    return power_of_two(clamp(binades, -_LONGEST_SHIFT, 0))


def _is_product(value: Real, x: Real, y: Real) -> Bool:
    product, error = two_product(x, y)
    return (product == value) & (error == 0)


def _finished(significand: DoubleDouble, exponent: Real, depth: Real, drift: int) -> Extended:
    """Restores what the arithmetic relies on: the least radius, the depth and the drift."""
    if drift > _MOST_DRIFT:
        return Extended.normalised(significand, exponent, depth)
    if significand.slack is ABSENT:
        return Extended(significand, exponent, word(NOWHERE), drift)
    if significand.radius is not ABSENT:
        significand = significand.widened(where(significand.radius > 0, word(LEAST_RADIUS), 0))
    return Extended(
        significand, exponent, where(significand.slack == 0, NOWHERE, present(depth)), drift
    )
