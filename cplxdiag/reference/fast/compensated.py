"""Double-doubles that allow for underflow, and numbers with one word more.

Neither has an exponent of its own, which makes them quick. Overflow leaves a word that is not
finite.
"""

from dataclasses import dataclass

from cplxdiag.graph.machine import minimum, two_sum
from cplxdiag.graph.values import Real
from cplxdiag.reference.fast.numbers.double_double import DoubleDouble

# Far more than the words of one product can lose by underflow.
_UNDERFLOW = 2.0**-950
# Takes the smallest subnormal up to that.
_LIFT = 2.0**124


def _product(x: DoubleDouble, y: DoubleDouble) -> DoubleDouble:
    """With a factor of exactly zero, nothing underflows and the product is exactly zero."""
    smaller = minimum(abs(x.high) + x.slack, abs(y.high) + y.slack)
    return (x * y).widened(minimum(smaller * _LIFT, _UNDERFLOW))


@dataclass(frozen=True)
class TwoWords:
    value: DoubleDouble

    def __add__(self, other: "TwoWords") -> "TwoWords":
        return TwoWords(self.value + other.value)

    def __neg__(self) -> "TwoWords":
        return TwoWords(-self.value)

    def __mul__(self, other: "TwoWords") -> "TwoWords":
        return TwoWords(_product(self.value, other.value))


@dataclass(frozen=True)
class ThreeWords:
    """What plain binary64 arithmetic gives, and all that it misses."""

    head: Real
    rest: DoubleDouble | None = None

    @property
    def value(self) -> DoubleDouble:
        return _total(DoubleDouble(self.head), self.rest)

    def __add__(self, other: "ThreeWords") -> "ThreeWords":
        head, error = two_sum(self.head, other.head)
        return ThreeWords(head, _total(DoubleDouble(error), self.rest, other.rest))

    def __neg__(self) -> "ThreeWords":
        return ThreeWords(-self.head, self.rest and -self.rest)

    def __mul__(self, other: "ThreeWords") -> "ThreeWords":
        """(h + r)(H + R) = hH + hR + r(H + R), and two words hold hH."""
        head, error, underflow = _product(DoubleDouble(self.head), DoubleDouble(other.head))
        left = other.rest and _product(DoubleDouble(self.head), other.rest)
        right = self.rest and _product(self.rest, other.value)
        return ThreeWords(head, _total(DoubleDouble(error, radius=underflow), left, right))


def _total(first: DoubleDouble, *others: DoubleDouble | None) -> DoubleDouble:
    return sum(filter(None, others), first)
