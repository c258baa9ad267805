"""The size of an expression's terms, against which a result that cancels is measured."""

import math
from collections.abc import Callable
from typing import Any

from cplxdiag.ops.expression import PARTS, SUMS, Expression, Operator

# A power is written out as a product in the assertion that users paste.
_HIGHEST_POWER = 16


def scale_of(tree: Expression) -> Callable[..., Any] | None:
    """A function of the operands' moduli, if the result needs one and they are enough for it."""
    if not can_cancel(tree) or any(map(_is_beyond_moduli, tree.walk())):
        return None

    def scale(*moduli: Any) -> Any:
        named = dict(zip(tree.operands, moduli, strict=True))
        return tree.fold(lambda node, args: _size(node, args, named))

    return scale


def can_cancel(tree: Expression) -> bool:
    """Whether a small result can show an earlier step's rounding error in full."""
    return any(map(_can_expose_error, tree.walk()))


def _can_expose_error(node: Expression) -> bool:
    """A sum of exact values is rounded just once, however much it cancels."""
    return node.operator in (*SUMS, *PARTS) and not all(arg.is_exact for arg in node.args)


def _is_beyond_moduli(node: Expression) -> bool:
    """The moduli of its terms do not say how small a divisor is."""
    if node.operator is Operator.POWER and not 0 < abs(node.exponent) <= _HIGHEST_POWER:
        return True
    divides = node.operator is Operator.DIVIDE or node.exponent < 0
    return divides and any(inner.operator in (*SUMS, *PARTS) for inner in node.args[-1].walk())


def _size(node: Expression, args: list[Any], moduli: dict[str, Any]) -> Any:
    match node.operator:
        case Operator.OPERAND:
            return moduli[node.text]
        case Operator.NUMBER:
            return float(node.magnitude)
        case Operator.ADD | Operator.SUBTRACT:
            return args[0] + args[1]
        case Operator.MULTIPLY:
            return args[0] * args[1]
        case Operator.DIVIDE:
            return _over(*args)
        case Operator.POWER:
            product = math.prod(args * (abs(node.exponent) - 1), start=args[0])
            return product if node.exponent > 0 else _over(1.0, product)
    return args[0]


def _over(top: Any, bottom: Any) -> Any:
    return top * math.inf if isinstance(bottom, float) and not bottom else top / bottom
