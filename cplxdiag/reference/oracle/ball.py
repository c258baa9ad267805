"""Real numbers that carry a bound on their own error."""

from fractions import Fraction
from math import copysign, isqrt
from typing import NamedTuple

# Digits further below the radius than this are noise, and are dropped.
_RADIUS_BITS = 12
# Sums keep an addend in full unless it lies this many working precisions below the other.
_LONGEST_SUM = 64
# Quotients and roots get up to this many more bits, for operands as long. That is enough for any
# distance from a float that an error can show.
_MOST_EXTRA_BITS = 1200


class Undecided(ArithmeticError):
    """The working precision is too low to go on."""


class Ball:
    """Exactly mid·2**exp if rad is 0, else some number strictly within (mid ± rad)·2**exp.

    Sums and products keep every digit that the radius justifies, so 1 + 1e-300 is known to
    exceed 1 at any precision. Other operations keep `bits` bits beyond their operands' length.
    """

    __slots__ = ("bits", "exp", "mid", "rad")

    def __init__(self, mid: int, rad: int, exp: int, bits: int) -> None:
        noise = rad.bit_length() - _RADIUS_BITS
        if noise > 0:
            mid, rad, exp = mid >> noise, (rad >> noise) + 2, exp + noise
        self.mid = mid
        self.rad = rad
        self.exp = exp
        self.bits = bits

    @staticmethod
    def of(value: Fraction | float, bits: int) -> "Ball":
        """A finite value whose denominator is a power of two."""
        if not value:
            return _zero(copysign(1, value) < 0, bits)
        numerator, denominator = value.as_integer_ratio()
        zeros = trailing_zeros(numerator)
        return Ball(numerator >> zeros, 0, zeros + 1 - denominator.bit_length(), bits)

    @property
    def is_zero(self) -> bool:
        return not (self.mid or self.rad)

    @property
    def is_negative(self) -> bool:
        return self.mid < 0

    def exceeds(self, other: "Ball | float") -> bool:
        other = other if isinstance(other, Ball) else Ball.of(other, self.bits)
        if self.is_zero or other.is_zero:
            return not self.is_zero
        gap = self.magnitude - other.magnitude
        return gap > 0 if gap else (abs(self) - abs(other)).mid > 0

    @property
    def magnitude(self) -> int:
        """A k for which |self| < 2**k: the least one, if self is exact and not zero."""
        return (abs(self.mid) + self.rad).bit_length() + self.exp

    @property
    def sign(self) -> int:
        if abs(self.mid) < self.rad:
            raise Undecided
        return (self.mid > 0) - (self.mid < 0)

    @property
    def error(self) -> "Ball":
        """The distance from the centre to the true value."""
        return Ball(0, self.rad, self.exp, self.bits)

    def nearest_integer(self) -> int:
        """The integer nearest to the centre."""
        if self.exp >= 0:
            return self.mid << self.exp
        halves = self.mid >> (-self.exp - 1)
        return (halves + 1) >> 1

    def scaled(self, power: int) -> "Ball":
        """self·2**power."""
        return self if self.is_zero else Ball(self.mid, self.rad, self.exp + power, self.bits)

    def shortened(self, length: int) -> "Ball":
        """A ball around this one whose centre has at most `length` bits."""
        drop = self.mid.bit_length() - length
        if drop <= 0:
            return self
        return Ball(self.mid >> drop, (self.rad >> drop) + 2, self.exp + drop, self.bits)

    def __neg__(self) -> "Ball":
        if self.is_zero:
            return _zero(not self.is_negative, self.bits)
        return Ball(-self.mid, self.rad, self.exp, self.bits)

    def __abs__(self) -> "Ball":
        return -self if self.is_negative else self

    def __add__(self, other: "Ball | int") -> "Ball":
        if isinstance(other, int):
            other = Ball(other, 0, 0, self.bits)
        if not (other.mid or other.rad):
            return self if self.mid or self.rad else _zero(False, self.bits)
        if not (self.mid or self.rad):
            return other
        coarse, fine = (self, other) if self.exp >= other.exp else (other, self)
        gap = coarse.exp - fine.exp
        if coarse.rad:
            rad = coarse.rad + (fine.rad >> gap) + 2
            return Ball(coarse.mid + (fine.mid >> gap), rad, coarse.exp, self.bits)
        longest = _LONGEST_SUM * self.bits
        if gap > longest and coarse.exp - fine.magnitude > longest:
            # Only the sign of such an addend is kept, as the ball ends just at the other one.
            side = fine.sign if abs(fine.mid) > fine.rad else 0
            return Ball((coarse.mid << longest) + side, 1, coarse.exp - longest, self.bits)
        return Ball((coarse.mid << gap) + fine.mid, fine.rad, fine.exp, self.bits)

    __radd__ = __add__

    def __sub__(self, other: "Ball | int") -> "Ball":
        return self + -other

    def __rsub__(self, other: int) -> "Ball":
        return -self + other

    def __mul__(self, other: "Ball") -> "Ball":
        rad = abs(self.mid) * other.rad + (abs(other.mid) + other.rad) * self.rad
        mid = self.mid * other.mid
        if not (mid or rad):
            return _zero(self.is_negative != other.is_negative, self.bits)
        return Ball(mid, rad, self.exp + other.exp, self.bits)

    def __truediv__(self, other: "Ball") -> "Ball":
        least_divisor = abs(other.mid) - other.rad
        if least_divisor <= 0:
            raise Undecided
        if self.is_zero:
            return self * other
        length = max(self._result_length, other._result_length)
        shift = length + other.mid.bit_length() - (abs(self.mid) + self.rad).bit_length()
        mid, rad = self._shifted(shift)
        quotient, rest = divmod(mid, other.mid)
        if rest or rad or (other.rad and mid):
            rad = (rad + (abs(quotient) + 1) * other.rad) // least_divisor + 2
        ball = Ball(quotient, rad, self.exp - other.exp - shift, self.bits)
        return ball if self.rad or other.rad or not rad else Quotient(ball, Ratio(self, other))

    def sqrt(self) -> "Ball":
        if self.is_zero:
            return self
        if self.mid <= 2 * self.rad:
            raise Undecided
        shift = 2 * self._result_length - self.mid.bit_length()
        shift += (self.exp - shift) & 1
        mid, rad = self._shifted(shift)
        root = isqrt(mid)
        if rad or root * root != mid:
            rad = rad // root + 2
        return Ball(root, rad, (self.exp - shift) // 2, self.bits)

    @property
    def _result_length(self) -> int:
        return self.bits + min(self.mid.bit_length(), _MOST_EXTRA_BITS)

    def _shifted(self, shift: int) -> tuple[int, int]:
        """The centre and radius in units of 2**(exp - shift)."""
        if shift >= 0:
            return self.mid << shift, self.rad << shift
        mid = self.mid >> -shift
        is_exact = not self.rad and mid << -shift == self.mid
        return mid, 0 if is_exact else (self.rad >> -shift) + 2


class _NegativeZero(Ball):
    __slots__ = ()

    @property
    def is_negative(self) -> bool:
        return True


def _zero(negative: bool, bits: int) -> Ball:
    return (_NegativeZero if negative else Ball)(0, 0, 0, bits)


class Ratio(NamedTuple):
    """The quotient of two exact balls, such as 3/5, which no ball holds exactly."""

    numerator: Ball
    denominator: Ball


class Quotient(Ball):
    """A ball that still knows the ratio that it was rounded from."""

    __slots__ = ("ratio",)

    def __init__(self, ball: Ball, ratio: Ratio) -> None:
        super().__init__(ball.mid, ball.rad, ball.exp, ball.bits)
        self.ratio = ratio

    def __neg__(self) -> Ball:
        return Quotient(super().__neg__(), Ratio(-self.ratio.numerator, self.ratio.denominator))


def trailing_zeros(number: int) -> int:
    return (number & -number).bit_length() - 1 if number else 0
