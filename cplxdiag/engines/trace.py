"""One case run step by step: the value of every node, and the branch that it takes."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from cplxdiag.engines.numpy.interpreter import Interpreter
from cplxdiag.graph.nodes import Kind, Node, walk

Values = Mapping[Node, float]

_COUNTED_AS = {
    **{op: op for op in ("mul", "div", "fma", "sqrt", "call", "convert")},
    **dict.fromkeys(("add", "sub"), "add"),
    **dict.fromkeys(("lt", "le", "gt", "ge", "eq", "ne"), "test"),
    **dict.fromkeys(("logb", "ldexp"), "exponent"),
}


def node_values(roots: Sequence[Node], inputs: Mapping[str, np.generic]) -> Values:
    nodes = [node for node in walk(roots) if node.type is not Kind.NONE]
    program = Interpreter([Node("store", Kind.NONE, (node,), (node,)) for node in nodes])
    results = program(1, {name: np.atleast_1d(value) for name, value in inputs.items()})
    return {node: results[node].item() for node in nodes}


def taken_args(node: Node, values: Values) -> tuple[Node, ...]:
    """The operands that a node's value came from."""
    if node.op == "where":
        return (node.args[1 if values[node.args[0]] else 2],)
    return node.args[0].args if node.op == "pick" else node.args


def operation_counts(roots: Sequence[Node], values: Values) -> dict[str, int]:
    """The work on the branch taken, with the tests that choose it. Sign changes are free."""

    def needed(node: Node) -> Sequence[Node]:
        if node.op == "where":
            return node.args[0], *taken_args(node, values)
        if node.op in ("and", "or") and values[node.args[0]] == (node.op == "or"):
            return node.args[:1]
        return node.args

    counts = Counter(_COUNTED_AS.get(node.op) for node in walk(roots, needed))
    return {kind: counts[kind] for kind in dict.fromkeys(_COUNTED_AS.values()) if counts[kind]}
