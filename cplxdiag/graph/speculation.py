"""A graph without the choices that hardly any row makes, and the test of which rows it serves."""

from collections.abc import Mapping, Sequence

from cplxdiag.graph.machine import truth
from cplxdiag.graph.nodes import Node, rewrite, walk
from cplxdiag.graph.primitives import Primitive
from cplxdiag.graph.schedule import rare_args, usual_args
from cplxdiag.graph.values import Bool


def conditions(roots: Sequence[Node], primitive: Primitive) -> list[Node]:
    """Those of the WHERE or BRANCH nodes that every row meets."""
    choices = (node for node in walk(roots, usual_args) if node.primitive is primitive)
    return list(dict.fromkeys(node.operand("condition") for node in choices))


def assuming(
    roots: Sequence[Node], outcomes: Mapping[Node, bool]
) -> tuple[tuple[Node, ...], list[Bool]]:
    """The roots, if each condition has its outcome; and the guards, which test that.

    A row that passes all guards has the bits that it had. The guards are themselves computed under
    the assumptions, but the earliest that a row breaks rests only on ones that it keeps.
    """
    guards: dict[Node, Bool] = {}

    def rule(node: Node, args: list[Node]) -> Node:
        rebuilt = node.on(args)
        if (choice := _choice(rebuilt)) and choice[0].primitive is Primitive.CONSTANT:
            rebuilt = choice[1 if choice[0].literal else 2]
        if node not in outcomes:
            return rebuilt
        guards[node] = Bool(rebuilt) if outcomes[node] else ~Bool(rebuilt)
        return truth(outcomes[node]).node

    def still_read(node: Node) -> Sequence[Node]:
        if (choice := _choice(node)) and choice[0] in outcomes:
            return choice[0], choice[1 if outcomes[choice[0]] else 2]
        return node.args

    assumed = rewrite(roots, rule)
    return assumed, [guards[node] for node in walk(roots, still_read) if node in guards]


def _choice(node: Node) -> tuple[Node, ...] | None:
    """A condition, the node's value where it holds, and its value elsewhere."""
    if node.primitive is Primitive.WHERE:
        return node.args
    if node.primitive is Primitive.RESULT and (rare := rare_args(node.operand("of"))):
        condition, *usual = usual_args(node.operand("of"))
        return condition, rare[node.literal], usual[node.literal]
    return None
