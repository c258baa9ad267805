"""The ways in which a compiler may fuse a formula's products into its sums.

A sum with a product on one side, or on both, has that many ways to become an fma. A *choice* is 0
for a sum that stays as it is, and else the number of the product that is fused. A variant's
*number* has the choices of all its sums as its digits, the first sum lowest.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from cplxdiag.formats.floats import Format
from cplxdiag.graph.functions import fma, isnan, where
from cplxdiag.graph.machine import Int, bits, truth
from cplxdiag.graph.nodes import Node, rewrite, walk
from cplxdiag.graph.primitives import Primitive
from cplxdiag.graph.values import Bool, Complex, Real

# A compiler sees through these. A fused product is never rounded, so it is not flushed either.
_TRANSPARENT = (Primitive.STEP, Primitive.NEG, Primitive.FLUSH)


class Fusion(NamedTuple):
    """One way to make a sum an fma."""

    product: Node
    fused: Real


def fusions_of(node: Node) -> list[Fusion]:
    if node.primitive not in (Primitive.ADD, Primitive.SUB) or not isinstance(node.type, Format):
        return []
    left, right = Real(node.operand("left")), Real(node.operand("right"))
    terms = (left, -right if node.primitive is Primitive.SUB else right)
    found = []
    for term, addend in (terms, terms[::-1]):
        product, negated = term.node, False
        while product.primitive in _TRANSPARENT:
            negated ^= product.primitive is Primitive.NEG
            product = product.operand("value")
        if product.primitive is Primitive.MUL:
            a, b = Real(product.operand("left")), Real(product.operand("right"))
            found.append(Fusion(product, fma(-a if negated else a, b, addend)))
    return found


class Contraction:
    """One formula's sums that can be fused."""

    def __init__(self, roots: Sequence[Node]) -> None:
        self._roots = roots
        self.sums = [node for node in walk(roots) if fusions_of(node)]
        # How many choices each sum has.
        self.radices = [1 + len(fusions_of(node)) for node in self.sums]
        self.variants = math.prod(self.radices)

    def number_of(self, choices: Sequence[int]) -> int:
        number = 0
        for choice, radix in zip(choices[::-1], self.radices[::-1], strict=True):
            number = number * radix + choice
        return number

    def choices_of(self, number: int) -> dict[Node, int]:
        """For the sums that are fused."""
        choices = {}
        for node, radix in zip(self.sums, self.radices, strict=True):
            number, choices[node] = divmod(number, radix)
        return {node: choice for node, choice in choices.items() if choice}

    def variant(self, number: int) -> tuple[Node, ...]:
        choices = self.choices_of(number)

        def rule(node: Node, args: list[Node]) -> Node:
            if node not in choices:
                return node.on(args)
            return fusions_of(node.on(args))[choices[node] - 1].fused.node

        return rewrite(self._roots, rule)

    def by_row(self, choices: Sequence[Int]) -> tuple[Complex, list[Bool]]:
        """All variants as one graph, in which each row has its own choices.

        Also says, for each sum, in which rows another choice there might change the result.
        """
        choice_at = dict(zip(self.sums, choices, strict=True))
        rebuilt: dict[Node, Node] = {}
        sensitive = dict.fromkeys(self.sums, truth(False))

        def rule(node: Node, args: list[Node]) -> Node:
            rebuilt[node] = node.on(args)
            if node in choice_at:
                chosen = plain = Real(rebuilt[node])
                for choice, (_, fused) in enumerate(fusions_of(plain.node), start=1):
                    chosen = where(choice_at[node] == choice, fused, chosen)
                    sensitive[node] |= (bits(fused) != bits(plain)) & ~(isnan(fused) & isnan(plain))
                rebuilt[node] = chosen.node
            return rebuilt[node]

        result = Complex(*map(Real, rewrite(self._roots, rule)))
        reached = _reached(self._roots, rebuilt)
        return result, [sensitive[node] & reached[node] for node in self.sums]


def _reached(roots: Sequence[Node], rebuilt: dict[Node, Node]) -> dict[Node, Bool]:
    """In which rows each node lies on the branch that is taken, or in a test that chooses it."""
    always = truth(True)
    reached = dict.fromkeys(roots, always)
    for node in reversed(walk(roots)):
        conditions = [reached[node]] * len(node.args)
        if node.primitive is Primitive.WHERE:
            holds = Bool(rebuilt[node.operand("condition")])
            conditions = [reached[node], reached[node] & holds, reached[node] & ~holds]
        for arg, condition in zip(node.args, conditions, strict=True):
            known = reached.setdefault(arg, condition)
            if known is not condition and known is not always:
                reached[arg] = always if condition is always else known | condition
    return reached
