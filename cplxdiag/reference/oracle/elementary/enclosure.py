"""What a formula yields at one working precision."""

from dataclasses import dataclass
from typing import NamedTuple

from cplxdiag.reference.oracle.elementary.ball import Ball


@dataclass(frozen=True)
class Ratio:
    """The quotient of two exact balls, such as 3/5, which no ball holds exactly."""

    numerator: Ball
    denominator: Ball

    def __neg__(self) -> "Ratio":
        return Ratio(-self.numerator, self.denominator)


# A float is a signed zero, an infinity or NaN. A ball that is exactly zero stands for +0.
Value = Ball | Ratio | float


class Enclosure(NamedTuple):
    re: Value
    im: Value
    open_sign: tuple[bool, bool] = (False, False)

    def reflected(self, negate_re: bool, negate_im: bool) -> "Enclosure":
        if not (negate_re or negate_im):
            return self
        re = negated(self.re) if negate_re else self.re
        im = negated(self.im) if negate_im else self.im
        return Enclosure(re, im, self.open_sign)

    def swapped(self) -> "Enclosure":
        return Enclosure(self.im, self.re, (self.open_sign[1], self.open_sign[0]))


def is_zero(value: Value) -> bool:
    return value.is_zero if isinstance(value, Ball) else value == 0


def negated(value: Value) -> Value:
    return -0.0 if isinstance(value, Ball) and value.is_zero else -value


def quotient(x: Ball, y: Ball) -> Ball | Ratio:
    """x/y, kept exact if both are."""
    return x / y if x.rad or y.rad or x.is_zero else Ratio(x, y)


def signed_product(x: Ball, y: Ball) -> Value:
    """x·y, where a factor of zero is +0 and takes the other's sign."""
    if x.is_zero or y.is_zero:
        return -0.0 if (x + y).sign < 0 else 0.0
    return x * y
