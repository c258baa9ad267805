"""Tidying that changes no bits, for code that people will read."""

import math
from collections.abc import Sequence

from cplxdiag.formats.floats import Format
from cplxdiag.graph.exact import exact_value
from cplxdiag.graph.nodes import Kind, Node, rewrite, walk
from cplxdiag.graph.primitives import Primitive
from cplxdiag.graph.values import Real, constant


def folded(roots: Sequence[Node]) -> tuple[Node, ...]:
    """The same bits, with no operation on constants alone and no test whose outcome is known."""
    return rewrite(roots, lambda node, args: _fold(node.on(args)))


def named_everywhere(roots: Sequence[Node]) -> tuple[Node, ...]:
    """A value that some step names is used through that step, by all that use it."""
    steps = [node for node in walk(roots) if node.primitive is Primitive.STEP]
    names = {step.operand("value"): step for step in reversed(steps) if step.operand("value").args}

    def rule(node: Node, args: list[Node]) -> Node:
        is_moved_up = node.primitive is Primitive.STEP and names.get(node.operand("value")) is node
        rebuilt = args[0] if is_moved_up else node.on(args)
        return names[node].on([rebuilt]) if node in names else rebuilt

    return rewrite(roots, rule)


def _fold(node: Node) -> Node:
    known = [arg for arg in node.args if arg.primitive is Primitive.CONSTANT]
    if node.primitive is Primitive.WHERE:
        condition, then, otherwise = node.args
        if condition in known or then is otherwise:
            return then if condition.literal else otherwise
    elif known and node.type is Kind.BOOL and node.primitive in (Primitive.AND, Primitive.OR):
        left, right = node.args if node.args[0] in known else node.args[::-1]
        return left if left.literal == (node.primitive is Primitive.OR) else right
    elif node.primitive is Primitive.NEG and node.operand("value").primitive is Primitive.NEG:
        return node.operand("value").operand("value")
    elif known and len(known) == len(node.args):
        return _on_constants(node)
    elif node.primitive is Primitive.DIV and node.args[1] in known and node.args[1].literal == 0:
        # Compilers warn of a division by a literal zero.
        return (Real(node.args[0]) * math.copysign(math.inf, node.args[1].literal)).node
    return node


def _on_constants(node: Node) -> Node:
    # Exact arithmetic neither flushes nor rounds to binary16, and knows no NaN's sign.
    if not node.primitive.definition.exact or node.primitive is Primitive.ROUND_HALF:
        return node
    value = node.exactly(*(exact_value(arg.literal) for arg in node.args))
    if isinstance(node.type, Format):
        value = node.type.round(value)
        flushed = (
            node.primitive is Primitive.FLUSH and 0 < abs(value) < node.literal.smallest_normal
        )
        if flushed or math.isnan(value):
            return node
    return constant(value, node.type)
