"""An expression multiplied out with its like terms collected, so that those cancel exactly.

In (x*y + 1)/x some do, and where x is huge their error bounds would otherwise hide what is left.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from operator import add, mul

from cplxdiag.formats.floats import Format
from cplxdiag.ops.expression import Expression
from cplxdiag.ops.rational import Pair, Quotient, largest
from cplxdiag.reference.fast.numbers.extended import Extended

# The numbers of its factors, in order. The parts of the operands are numbered from 0.
Monomial = tuple[int, ...]

# Beyond these, the collected form takes longer to compile than it saves.
_MOST_TERMS, _HIGHEST_DEGREE = 160, 16
# A quotient is taken to be beside a power of two if it is within a relative 2**this of it.
_BESIDE = -20


class _TooLong(Exception):
    pass


@dataclass(frozen=True)
class Collected:
    coefficients: dict[Monomial, Fraction]
    # Whether terms of opposite signs were collected on the way.
    has_cancelled: bool = False

    def __add__(self, other: "Collected") -> "Collected":
        return self._of([*self.coefficients.items(), *other.coefficients.items()], other)

    def __neg__(self) -> "Collected":
        return self * _constant(Fraction(-1))

    def __mul__(self, other: "Collected") -> "Collected":
        products = (
            (tuple(sorted(left + right)), left_coefficient * right_coefficient)
            for left, left_coefficient in self.coefficients.items()
            for right, right_coefficient in other.coefficients.items()
        )
        return self._of(products, other)

    def _of(self, terms: Iterable[tuple[Monomial, Fraction]], other: "Collected") -> "Collected":
        sums: dict[Monomial, Fraction] = defaultdict(Fraction)
        has_cancelled = self.has_cancelled or other.has_cancelled
        for monomial, coefficient in terms:
            has_cancelled |= sums[monomial] * coefficient < 0
            sums[monomial] += coefficient
        if len(sums) > 2 * _MOST_TERMS:
            raise _TooLong
        return Collected({term: total for term, total in sums.items() if total}, has_cancelled)

    def enclosed(self, parts: Sequence[Extended]) -> Extended:
        terms = []
        for monomial, coefficient in self.coefficients.items():
            factors = [reduce(mul, [parts[part]] * n) for part, n in Counter(monomial).items()]
            if abs(coefficient) != 1 or not factors:
                factors.append(Extended.constant(abs(coefficient)))
            product = reduce(mul, factors)
            terms.append(product if coefficient > 0 else -product)
        return reduce(add, terms or [Extended.constant(0)])

    def enclosed_over(self, bottom: "Collected | None", parts: Sequence[Extended]) -> Extended:
        """As (z − 1)/(z + 1) does for a huge z, a quotient may lie minutely beside a power of two.

        Its ulp depends on the side. So there it is that power, plus a rest whose terms cancel.
        """
        top = self.enclosed(parts)
        if bottom is None:
            return top
        if not (powers := self.limits_over(bottom)):
            return top / bottom.enclosed(parts)
        whole, rest = Extended.constant(0), top
        for power in powers:
            remainder = (self + bottom * _constant(-power)).enclosed(parts)
            is_beside = top.scaled(_BESIDE).exceeds(remainder)
            whole = Extended.where(is_beside, Extended.constant(power), whole)
            rest = Extended.where(is_beside, remainder, rest)
        return whole + rest / bottom.enclosed(parts)

    def limits_over(self, bottom: "Collected | None") -> list[Fraction]:
        """The powers of two, of either sign, to which the quotient tends where one term leads."""
        below = bottom.coefficients if bottom else {}
        ratios = {top / below[term] for term, top in self.coefficients.items() if term in below}
        return sorted(r for r in ratios if (r.numerator * r.denominator).bit_count() == 1)


def _constant(value: Fraction) -> Collected:
    return Collected({(): value} if value else {})


def collected(tree: Expression, fmt: Format) -> Quotient[Collected] | None:
    """None unless it is short, and terms cancel in it or would beside a power of two."""
    if largest(tree).degree > _HIGHEST_DEGREE:
        return None
    operands = {
        name: Pair(*(Collected({(2 * place + part,): Fraction(1)}) for part in (0, 1)))
        for place, name in enumerate(tree.operands)
    }
    try:
        value = Quotient(tree, operands, lambda number: _constant(Fraction(fmt.round(number))))
    except _TooLong:
        return None
    is_short = sum(len(part.coefficients) for part in value.polynomials) <= _MOST_TERMS
    cancels = any(
        part.has_cancelled or part.limits_over(value.denominator) for part in value.numerator.parts
    )
    return value if is_short and cancels else None
