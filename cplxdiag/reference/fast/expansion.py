"""An expression multiplied out into sums of products."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from operator import add, mul

from cplxdiag.formats.floats import Format
from cplxdiag.graph.nodes import Node
from cplxdiag.graph.values import Real, constant
from cplxdiag.ops.expression import Expression
from cplxdiag.ops.rational import Degree, Pair, Quotient, largest
from cplxdiag.reference.fast.numbers.extended import Extended

Factors = tuple[Node, ...]

# Beyond these, a simplified form takes longer to compile than it saves.
_MOST_PRODUCTS, _MOST_FACTORS = 160, 8


@dataclass(frozen=True)
class Polynomial:
    # For each product: 1 or −1, and its factors. Like terms are not collected.
    products: tuple[tuple[int, Factors], ...]

    def __add__(self, other: "Polynomial") -> "Polynomial":
        return Polynomial(self.products + other.products)

    def __neg__(self) -> "Polynomial":
        return Polynomial(tuple((-sign, factors) for sign, factors in self.products))

    def __mul__(self, other: "Polynomial") -> "Polynomial":
        return Polynomial(
            tuple(
                (left_sign * right_sign, left + right)
                for left_sign, left in self.products
                for right_sign, right in other.products
            )
        )

    @property
    def is_sum_of_squares(self) -> bool:
        return all(
            sign > 0 and len(factors) == 2 and factors[0] is factors[1]
            for sign, factors in self.products
        )

    def collected(self) -> dict[Factors, int]:
        """Each distinct product with its coefficient, unless that is zero."""
        order = list(dict.fromkeys(factor for _, factors in self.products for factor in factors))
        coefficients: Counter[Factors] = Counter()
        for sign, factors in self.products:
            coefficients[tuple(sorted(factors, key=order.index))] += sign
        return {factors: count for factors, count in coefficients.items() if count}

    @property
    def has_opposite_terms(self) -> bool:
        return sum(map(abs, self.collected().values())) < len(self.products)

    def enclosed(self) -> Extended:
        products = []
        for factors, coefficient in self.collected().items():
            numbers = [Extended.of(Real(factor)) for factor in factors]
            if abs(coefficient) != 1 or not numbers:
                numbers.append(Extended.constant(abs(coefficient)))
            product = reduce(mul, numbers)
            products.append(product if coefficient > 0 else -product)
        return reduce(add, products or [Extended.constant(0)])


def multiplied_out(
    tree: Expression, operands: Mapping[str, Pair[Real]], fmt: Format
) -> Quotient[Polynomial]:
    def product(*factors: Node) -> Polynomial:
        return Polynomial(((1, factors),))

    def number(value: Fraction) -> Polynomial:
        return product() if value == 1 else product(constant(fmt.round(value), fmt))

    named = {name: Pair(*(product(part.node) for part in z.parts)) for name, z in operands.items()}
    return Quotient(tree, named, number)


def simplified(
    tree: Expression, operands: Mapping[str, Pair[Real]], fmt: Format
) -> Quotient[Polynomial] | None:
    """The expression multiplied out, if that is short and makes terms cancel.

    In (x*y + 1)/x they do, and where x is huge they would otherwise hide what is left.
    """
    size = largest(tree)
    if size.terms >= Degree.MANY_TERMS or size.degree > _MOST_FACTORS:
        return None
    value = multiplied_out(tree, operands, fmt)
    is_short = sum(len(part.collected()) for part in value.polynomials) <= _MOST_PRODUCTS
    cancels = any(part.has_opposite_terms for part in value.numerator.parts)
    return value if is_short and cancels else None
