"""An expression multiplied out into sums of products."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from cplxdiag.formats.floats import Format
from cplxdiag.graph.nodes import Node
from cplxdiag.graph.values import Real, constant
from cplxdiag.ops.expression import Expression
from cplxdiag.ops.rational import Pair, Quotient

Factors = tuple[Node, ...]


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


def multiplied_out(
    tree: Expression, operands: Mapping[str, Pair[Real]], fmt: Format
) -> Quotient[Polynomial]:
    def product(*factors: Node) -> Polynomial:
        return Polynomial(((1, factors),))

    def number(value: Fraction) -> Polynomial:
        return product() if value == 1 else product(constant(fmt.round(value), fmt))

    named = {name: Pair(*(product(part.node) for part in z.parts)) for name, z in operands.items()}
    return Quotient(tree, named, number)
