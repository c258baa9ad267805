"""Modes that apply to any formula."""

from collections.abc import Callable

from cplxdiag.formats.floats import Format
from cplxdiag.graph.functions import narrow, step, widen
from cplxdiag.graph.nodes import Node, rewrite
from cplxdiag.graph.values import Complex, Real

Formula = Callable[..., Complex]

_MAY_BE_SUBNORMAL = {"input", "add", "sub", "mul", "div", "fma", "ldexp", "convert", "pick"}


def wide(formula: Formula) -> Formula:
    """Compute in the next wider format, and round each part once at the end."""

    def widened(first: Complex, *others: Complex) -> Complex:
        start = widen(first)
        result = formula(start, *(other.to(start.format) for other in others))
        return narrow(step("wide_result", result), first)

    return widened


def flushing(formula: Formula) -> Formula:
    """Replace every subnormal operand and result by a zero of its sign."""

    def flush(node: Node, args: list[Node]) -> Node:
        if node.op == "flush":  # its operand has just been given a flush of its own
            return args[0]
        if node.op in _MAY_BE_SUBNORMAL and isinstance(node.type, Format):
            return Node("flush", node.type, (node.on(args),), node.type)
        return node.on(args)

    return lambda *operands: Complex(*map(Real, rewrite(formula(*operands).nodes, flush)))
