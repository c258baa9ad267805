"""The sign of a part that is exactly zero.

As in IEEE 754, a sum is −0 only if all its terms are. The terms are the products that the part
has when it is multiplied out.
"""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from cplxdiag.ops.expression import Expression
from cplxdiag.ops.rational import Pair, Quotient, R


class _Signs(NamedTuple):
    """Whether some term is positive, and whether some is negative: bools, or conditions."""

    positive: Any
    negative: Any

    def __add__(self, other: Any) -> "_Signs":
        return _Signs(self.positive | other.positive, self.negative | other.negative)

    def __mul__(self, other: Any) -> "_Signs":
        return _Signs(
            self.positive & other.positive | self.negative & other.negative,
            self.positive & other.negative | self.negative & other.positive,
        )

    def __neg__(self) -> "_Signs":
        return _Signs(self.negative, self.positive)


def has_positive_term(
    tree: Expression, operands: Mapping[str, Pair[R]], sign: Callable[[R], Any], one: Any
) -> list[Any]:
    """For each part of the numerator. `sign` gives 1 or −1, of the same type as `one`."""

    def signs(unit: Any) -> _Signs:
        return _Signs(unit > 0, unit < 0)

    def number(_: Fraction) -> _Signs:
        return signs(one)

    named = {name: Pair(*(signs(sign(v)) for v in z.parts)) for name, z in operands.items()}
    return [part.positive for part in Quotient(tree, named, number).numerator.parts]
