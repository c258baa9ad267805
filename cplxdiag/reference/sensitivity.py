"""How far an expression moves if each operand and number moves by its own size, to first order.

This is its scale where the operands' moduli give none, as they cannot if a divisor holds a sum.
The values are plain doubles, which are rough only where a case is ill-conditioned anyway, or where
they leave their range. Then the scale is zero or not finite, and excuses nothing.
"""

from collections.abc import Sequence
from functools import reduce

from cplxdiag.formats.floats import BINARY64, Format
from cplxdiag.graph.functions import larger, where
from cplxdiag.graph.values import Complex, Real
from cplxdiag.ops.expression import Expression, Operator
from cplxdiag.ops.rational import Pair, Quotient, TopAndBottom

# A failure is 1/√u roundings off. To explain one, rounding must be magnified by this share of that.
_LEAST_SHARE_OF_FAILURE = 1 / 64


class _Sizes(Quotient[Real]):
    """Keeps the size of each node's value, which is about that of its larger part."""

    def __init__(self, tree: Expression, operands: Sequence[Complex], fmt: Format) -> None:
        wide = [z.to(BINARY64) for z in operands]
        self._one = wide[0].re.like(1)
        self.of: dict[Expression, Real] = {}
        named = {name: Pair(*z) for name, z in zip(tree.operands, wide, strict=True)}
        super().__init__(tree, named, lambda number: self._one.like(fmt.round(number)))

    def _fraction(self, node: Expression, args: list[TopAndBottom[Real]]) -> TopAndBottom[Real]:
        fraction = super()._fraction(node, args)
        top, bottom = (reduce(larger, map(abs, z.parts)) if z else self._one for z in fraction)
        self.of[node] = top / bottom
        return fraction


def sensitivity(tree: Expression, operands: Sequence[Complex], fmt: Format) -> Real:
    size = _Sizes(tree, operands, fmt).of

    def moved(node: Expression, args: list[Real]) -> Real:
        sizes = [size[arg] for arg in node.args]
        match node.operator:
            case Operator.OPERAND | Operator.NUMBER:
                return size[node]
            case Operator.ADD | Operator.SUBTRACT:
                return args[0] + args[1]
            case Operator.MULTIPLY:
                return args[0] * sizes[1] + sizes[0] * args[1]
            case Operator.DIVIDE:
                return (args[0] + size[node] * args[1]) / sizes[1]
            case Operator.POWER:
                return abs(node.exponent) * size[node] * (args[0] / sizes[0])
        return args[0]

    # After an underflow the sizes may be far too large, but they then show no cancellation.
    scale = tree.fold(moved)
    return where(scale > size[tree] * (_LEAST_SHARE_OF_FAILURE / fmt.u**0.5), scale, 0)
