"""What can be said of a node's value without running it."""

import math
from collections.abc import Sequence

from cplxdiag.formats.floats import BINARY64
from cplxdiag.graph.functions import larger, ldexp, smaller
from cplxdiag.graph.nodes import Node, rewrite, walk
from cplxdiag.graph.primitives import Primitive
from cplxdiag.graph.values import Real

# Sums below this fit an int, and do not overflow even in binary16.
_SMALL = 60_000
# Scaling by this many binades takes any float beyond either end of the range.
_FARTHEST_SCALING = 4096


def with_small_exponents(roots: Sequence[Node]) -> tuple[Node, ...]:
    """The same bits, with every exponent of ldexp safe to convert to an int."""
    small = _small_nodes(roots)

    def rule(node: Node, args: list[Node]) -> Node:
        if node.primitive is not Primitive.LDEXP or node.operand("exponent") in small:
            return node.on(args)
        value, exponent = map(Real, args)
        above_lowest = larger(exponent.like(-_FARTHEST_SCALING), exponent)  # and not NaN
        return ldexp(value, smaller(above_lowest, _FARTHEST_SCALING)).node

    return rewrite(roots, rule)


def _small_nodes(roots: Sequence[Node]) -> set[Node]:
    """The nodes that are sure to be finite and small: sums and choices of logb and constants."""
    bounds: dict[Node, float] = {}
    for node in walk(roots):
        match node.primitive:
            case Primitive.CONSTANT:
                bound = abs(node.literal)
            case Primitive.LOGB:
                bound = -BINARY64.etiny
            case Primitive.WHERE:
                bound = max(bounds[node.operand("then")], bounds[node.operand("otherwise")])
            case (
                Primitive.ADD
                | Primitive.SUB
                | Primitive.NEG
                | Primitive.STEP
                | Primitive.FLUSH
                | Primitive.ROUND_HALF
            ):
                bound = sum(bounds[arg] for arg in node.args)
            case _:
                bound = math.inf
        bounds[node] = bound if bound < _SMALL else math.inf
    return {node for node, bound in bounds.items() if bound < _SMALL}
