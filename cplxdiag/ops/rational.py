"""An expression as mathematics: each part is a sum of products, perhaps over another.

Only + − × are used, so it runs over any kind of number: exact ones for the oracle, polynomials
and bounded ones for the fast reference, and slopes for the sampler.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Generic, Protocol, Self, TypeVar

from cplxdiag.ops.expression import Expression, Operator


class Ring(Protocol):
    def __add__(self, other: Self, /) -> Self: ...
    def __mul__(self, other: Self, /) -> Self: ...
    def __neg__(self) -> Self: ...


R = TypeVar("R", bound=Ring)


class Pair(Generic[R]):
    """A complex number, or with no `im` a real one."""

    __slots__ = ("im", "re")

    def __init__(self, re: R, im: R | None = None) -> None:
        self.re, self.im = re, im

    @property
    def parts(self) -> list[R]:
        return [self.re] if self.im is None else [self.re, self.im]

    def conj(self) -> "Pair[R]":
        return self if self.im is None else Pair(self.re, -self.im)

    def squared_modulus(self) -> R:
        return self.re * self.re if self.im is None else self.re * self.re + self.im * self.im

    def __neg__(self) -> "Pair[R]":
        return Pair(*(-part for part in self.parts))

    def __add__(self, other: "Pair[R]") -> "Pair[R]":
        if self.im is None or other.im is None:
            return Pair(self.re + other.re, other.im if self.im is None else self.im)
        return Pair(self.re + other.re, self.im + other.im)

    def __mul__(self, other: "Pair[R]") -> "Pair[R]":
        a, b, c, d = self.re, self.im, other.re, other.im
        if b is None:
            return Pair(*(a * part for part in other.parts))
        if d is None:
            return Pair(a * c, b * c)
        ad = a * d
        return Pair(a * c + -(b * d), ad + (ad if self is other else b * c))


# Where None is 1. The bottom stays complex, to keep degrees low.
TopAndBottom = tuple[Pair[R] | None, Pair[R] | None]


class Quotient(Generic[R]):
    """An expression's value: `numerator` over a real `denominator`, where there is one.

    It is undefined where one of the `divisors` is zero.
    """

    def __init__(
        self,
        tree: Expression,
        operands: Mapping[str, Pair[R]],
        number: Callable[[Fraction], R],
    ) -> None:
        self._operands, self._number = operands, number
        self.divisors: list[Pair[R]] = []
        self.numerator, self.denominator = self._over_real(*tree.fold(self._fraction))

    @property
    def polynomials(self) -> list[R]:
        parts = [part for z in (self.numerator, *self.divisors) for part in z.parts]
        return parts if self.denominator is None else [*parts, self.denominator]

    def _fraction(self, node: Expression, args: list[TopAndBottom[R]]) -> TopAndBottom[R]:
        if node.operator is Operator.OPERAND:
            return self._operands[node.text], None
        if node.operator is Operator.NUMBER:
            if node.imaginary:
                return Pair(self._number(Fraction(0)), self._number(node.magnitude)), None
            return None if node.magnitude == 1 else Pair(self._number(node.magnitude)), None
        (top, bottom), (right_top, right_bottom) = args[0], args[-1]
        match node.operator:
            case Operator.MULTIPLY:
                return _times(top, right_top), _times(bottom, right_bottom)
            case Operator.DIVIDE:
                return _times(top, right_bottom), _times(bottom, self._divisor(right_top))
            case Operator.ADD | Operator.SUBTRACT:
                (top, bottom), (right_top, right_bottom) = map(self._addend, args)
                left = self._or_one(_times(top, right_bottom))
                right = self._or_one(_times(right_top, bottom))
                total = left + (right if node.operator is Operator.ADD else -right)
                return total, _times(bottom, right_bottom)
            case Operator.POWER:
                if node.exponent < 0:
                    top, bottom = bottom, self._divisor(top)
                return _power(top, abs(node.exponent)), _power(bottom, abs(node.exponent))
            case Operator.NEGATE:
                return -self._or_one(top), bottom
            case Operator.CONJ:
                return top and top.conj(), bottom and bottom.conj()
        value, denominator = self._over_real(top, bottom)
        part = value.re if node.operator is Operator.REAL else value.im
        return (
            Pair(self._number(Fraction(0)) if part is None else part),
            None if denominator is None else Pair(denominator),
        )

    def _addend(self, fraction: TopAndBottom[R]) -> TopAndBottom[R]:
        """Numbers that can be divided may do so here."""
        return fraction

    def _divisor(self, value: Pair[R] | None) -> Pair[R] | None:
        if value:
            self.divisors.append(value)
        return value

    def _or_one(self, value: Pair[R] | None) -> Pair[R]:
        return value or Pair(self._number(Fraction(1)))

    def _over_real(self, top: Pair[R] | None, bottom: Pair[R] | None) -> tuple[Pair[R], R | None]:
        if bottom is None or bottom.im is None:
            return self._or_one(top), None if bottom is None else bottom.re
        return self._or_one(_times(top, bottom.conj())), bottom.squared_modulus()


def _times(x: Pair[R] | None, y: Pair[R] | None) -> Pair[R] | None:
    return x * y if x and y else x or y


def _power(base: Pair[R] | None, exponent: int) -> Pair[R] | None:
    if exponent < 2:
        return base if exponent else None
    root = _power(base, exponent // 2)
    return _times(_times(root, root), base if exponent % 2 else None)


@dataclass(frozen=True)
class Degree:
    """Stands for a polynomial: its degree and how many products it has, were it multiplied out."""

    degree: int
    terms: int = 1

    # Nothing that asks can use more, and a power would make the count enormous.
    MANY_TERMS = 1000

    def __add__(self, other: "Degree") -> "Degree":
        return Degree(max(self.degree, other.degree), self.terms + other.terms)

    def __mul__(self, other: "Degree") -> "Degree":
        return Degree(self.degree + other.degree, min(self.terms * other.terms, self.MANY_TERMS))

    def __neg__(self) -> "Degree":
        return self


def degrees(tree: Expression, unknown: str | None = None) -> Quotient[Degree]:
    """In one operand, or else in all operands and numbers."""
    operands = {name: Degree(int(unknown in (None, name))) for name in tree.operands}
    return Quotient(
        tree,
        {name: Pair(degree, degree) for name, degree in operands.items()},
        lambda _: Degree(int(unknown is None)),
    )


@lru_cache
def largest(tree: Expression) -> Degree:
    """Bounds every polynomial on the way, including those that a power of 0 or imag() drops."""
    dropping = (node for node in tree.walk() if node.operator in (Operator.POWER, Operator.IMAG))
    values = [degrees(tree), *(degrees(node.args[0]) for node in dropping)]
    polynomials = [polynomial for value in values for polynomial in value.polynomials]
    return Degree(max(p.degree for p in polynomials), max(p.terms for p in polynomials))
