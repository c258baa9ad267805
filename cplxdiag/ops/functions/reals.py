"""The real numbers that functions' formulas are written in.

A formula runs over the oracle's balls, and over the fast reference's numbers in the graph. Both
carry a bound on their error. So a formula avoids cancellation to be quick, and not to be right.
"""

from typing import Any, Protocol, Self, TypeVar

# A bool or a graph's Bool. Join conditions with & and |, and read them only through `where`.
Condition = Any
# An int or a graph's Int.
Whole = Any


class Number(Protocol):
    """A zero has a sign as in IEEE 754, except that a sum of zero is +0.

    `is_negative` and `exceeds` go by the centre of a number that is not exact. They serve to choose
    the more accurate of two forms, both of which must be true.
    """

    def __add__(self, other: Self | int, /) -> Self: ...
    def __radd__(self, other: int, /) -> Self: ...
    def __sub__(self, other: Self | int, /) -> Self: ...
    def __rsub__(self, other: int, /) -> Self: ...
    def __mul__(self, other: Self, /) -> Self: ...
    def __truediv__(self, other: Self, /) -> Self: ...
    def __neg__(self) -> Self: ...
    def sqrt(self) -> Self: ...

    def scaled(self, power: Whole, /) -> Self:
        """self·2**power."""

    @property
    def is_zero(self) -> Condition:
        """Whether it is known to be exactly zero."""

    @property
    def is_negative(self) -> Condition: ...

    def exceeds(self, other: Self | float, /) -> Condition:
        """Whether |self| > |other|."""


N = TypeVar("N", bound=Number)


class Reals(Protocol[N]):
    """Constants and real functions. Each result is accurate relative to its own size."""

    @property
    def pi(self) -> N: ...
    def ln(self, base: int) -> N: ...
    def constant(self, value: float) -> N: ...
    def where(self, condition: Condition, then: N | float, otherwise: N | float) -> N: ...
    def exp(self, x: N) -> N: ...
    def expm1(self, x: N) -> N: ...

    def abs(self, x: N) -> N:
        return self.where(x.is_negative, -x, x)

    def log(self, x: N, x_minus_one: N, base: int | None = None) -> N:
        """The second argument is used where x is near 1. The base is e unless it is given."""

    def cos_sin(self, x: N, base: int | None = None) -> tuple[N, N]:
        """The parts of base**(ix). The base is e unless it is given."""

    def cosh_sinh(self, x: N) -> tuple[N, N]:
        """For x ≥ 0."""

    def asinh(self, x: N) -> N:
        """For x ≥ 0."""

    def atan(self, x: N) -> N:
        """For x from about −1 to 1."""

    def whole_and_fraction(self, x: N) -> tuple[Whole, N]:
        """A whole number near x, and the rest. One beyond 2**56 may stand for a larger one.

        It then has that one's sign, and is like it a multiple of 4.
        """

    def rational_power(self, a: N, b: N, c: N, d: N) -> tuple[N, N] | None:
        """(a + bi)**(c + di) where it can be given exactly, which no logarithm could do."""
