"""The path that one case takes through a graph, given the value of every node."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from cplxdiag.graph.nodes import INTEGERS, Kind, Node, walk
from cplxdiag.graph.primitives import Primitive

Values = Mapping[Node, Any]

_HEADINGS = dict.fromkeys(filter(None, (primitive.definition.cost for primitive in Primitive)))


def taken_args(node: Node, values: Values) -> tuple[Node, ...]:
    """The operands that a node's value came from."""
    if node.primitive is Primitive.WHERE:
        return (node.operand("then" if values[node.operand("condition")] else "otherwise"),)
    return node.operand("of").args if node.primitive is Primitive.RESULT else node.args


def operation_counts(roots: Sequence[Node], values: Values) -> dict[str, int]:
    """The work on the branch taken, with the tests that choose it."""

    def needed(node: Node) -> Sequence[Node]:
        if node.primitive is Primitive.WHERE:
            return node.operand("condition"), *taken_args(node, values)
        if node.type is Kind.BOOL and node.primitive in (Primitive.AND, Primitive.OR):
            left = node.operand("left")
            settled_by_left = values[left] == (node.primitive is Primitive.OR)
            return (left,) if settled_by_left else node.args
        return node.args

    def heading(node: Node) -> str:
        free = not node.args or node.primitive in (Primitive.WHERE, Primitive.STEP)
        return "integer" if node.type in INTEGERS and not free else node.primitive.definition.cost

    counts = Counter(map(heading, walk(roots, needed)))
    return {kind: counts[kind] for kind in (*_HEADINGS, "integer") if counts[kind]}
