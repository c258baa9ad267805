"""The order of work, with what only rare rows need set apart."""

from collections.abc import Sequence, Set

from cplxdiag.graph.nodes import Node, walk
from cplxdiag.graph.primitives import Primitive


def rare_args(node: Node) -> tuple[Node, ...]:
    """The operands of a BRANCH or an ONLY that are needed just where its condition holds."""
    if node.primitive is Primitive.BRANCH:
        return node.args[len(node.args) // 2 + 1 :]
    return node.args[1:] if node.primitive is Primitive.ONLY else ()


def usual_args(node: Node) -> tuple[Node, ...]:
    return node.args[: len(node.args) - len(rare_args(node))]


def schedule(roots: Sequence[Node], known: Set[Node]) -> list[Node]:
    """The nodes that every row needs. Those that a rare arm also reads come before that arm."""
    needed = set(walk(roots, usual_args, known))
    return [node for node in walk(roots, known=known) if node in needed]
