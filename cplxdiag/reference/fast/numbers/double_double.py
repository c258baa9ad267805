"""Double-double numbers with a running bound on their error."""

from fractions import Fraction
from typing import NamedTuple

from cplxdiag.graph.functions import sqrt
from cplxdiag.graph.machine import maximum, two_product
from cplxdiag.graph.values import Bool, Real
from cplxdiag.reference.fast.numbers.words import (
    ABSENT,
    U,
    bounded_sum,
    exact_sum,
    present,
    selected,
    word,
)

# Stands in for a root of zero as a divisor. Any root that is not zero is larger.
_LEAST_ROOT = 2.0**-200


class DoubleDouble(NamedTuple):
    """Some number within `radius` of high + low, so long as no step has underflowed.

    The radius counts only the roundings that can have happened, so it stays zero while all is
    exact. It is itself rounded, and whoever relies on it must allow a little more.
    """

    high: Real
    low: Real = ABSENT
    radius: Real = ABSENT

    @staticmethod
    def constant(number: Fraction | float) -> "DoubleDouble":
        high = float(number)
        rest = Fraction(number) - Fraction(high)
        low = float(rest)
        error = 0 if low == rest else U * abs(low)
        return DoubleDouble(word(high), *(word(w) if w else ABSENT for w in (low, error)))

    @staticmethod
    def where(condition: Bool, then: "DoubleDouble", otherwise: "DoubleDouble") -> "DoubleDouble":
        return DoubleDouble(*(selected(condition, *p) for p in zip(then, otherwise, strict=True)))

    @property
    def slack(self) -> Real:
        """A bound on the distance from `high` to the number."""
        return abs(self.low) + self.radius

    def widened(self, error: Real | float) -> "DoubleDouble":
        return self._replace(radius=self.radius + error)

    def scaled(self, power_of_two: Real | float) -> "DoubleDouble":
        return DoubleDouble(*(part * power_of_two for part in self))

    def __neg__(self) -> "DoubleDouble":
        return DoubleDouble(-self.high, -self.low, self.radius)

    def __add__(self, other: "DoubleDouble") -> "DoubleDouble":  # type: ignore[override]
        """The lows are summed exactly too, so the sum keeps its digits if the highs cancel."""
        highs, highs_error = exact_sum(self.high, other.high)
        lows, lows_error = exact_sum(self.low, other.low)
        if lows is ABSENT:
            return DoubleDouble(highs, highs_error, self.radius + other.radius)
        carry, carry_rounding = bounded_sum(highs_error, lows)
        high, rest = exact_sum(highs, carry)
        low, low_rounding = bounded_sum(rest, lows_error)
        return DoubleDouble(high, low, self.radius + other.radius + carry_rounding + low_rounding)

    def __sub__(self, other: "DoubleDouble") -> "DoubleDouble":
        return self + -other

    def __mul__(self, other: "DoubleDouble") -> "DoubleDouble":  # type: ignore[override]
        high, high_error = two_product(self.high, other.high)
        left, right = self.low * other.high, self.high * other.low
        low, low_rounding = bounded_sum(high_error, left + right)
        # Each cross product is rounded, and so is their sum. The product of the lows is dropped.
        rounding = low_rounding + 2 * U * (abs(left) + abs(right)) + abs(self.low) * abs(other.low)
        inherited = (abs(self.high) + self.slack) * other.radius
        inherited += (abs(other.high) + abs(other.low)) * self.radius
        return DoubleDouble(high, low, rounding + inherited)

    def __truediv__(self, other: "DoubleDouble") -> "DoubleDouble":
        """The quotient is exactly high + (self − high·other) / other."""
        high = self.high / other.high
        product, product_error = two_product(high, other.high)
        remainder = (self.high - product) - product_error  # exact, for a rounded quotient
        correction = high * other.low
        low = (remainder + self.low - correction) / other.high
        # A product, two sums and a quotient are rounded on the way to `low`.
        rounding = 4 * U * (abs(remainder) + abs(self.low) + abs(correction))
        # And `low` was divided by other.high, in place of the whole divisor.
        error = rounding + self.radius + abs(high) * other.radius + abs(low) * other.slack
        least_divisor = maximum(abs(other.high) - other.slack, 0)
        return DoubleDouble(high, low, error / least_divisor)

    def sqrt(self) -> "DoubleDouble":
        """Of a number that is not negative: √(h² + t) lies within t²/2h³ of h + t/2h."""
        high = sqrt(self.high)
        square, square_error = two_product(high, high)
        excess = ((self.high - square) - square_error) + self.low  # only the last sum rounds
        half_inverse = 0.5 / maximum(high, _LEAST_ROOT)
        low = excess * half_inverse
        # That sum, the inverse and the product are rounded.
        first_order = (3 * U * abs(excess) + present(self.radius)) * half_inverse
        largest_step = abs(low) + first_order
        second_order = largest_step * largest_step * (4 * half_inverse)
        return DoubleDouble(high, low, first_order + second_order)
