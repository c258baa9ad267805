"""A graph as lines of `name = expression`."""

from collections.abc import Sequence

from cplxdiag.emit.plain import PLAIN
from cplxdiag.emit.printer import Printout
from cplxdiag.emit.text import Text
from cplxdiag.graph.nodes import Node
from cplxdiag.graph.primitives import Primitive

ATOM = 9


class Listing:
    def __init__(self, roots: Sequence[Node]) -> None:
        spellings = {
            **PLAIN.spellings,
            Primitive.INPUT: lambda node: Text(self.spelled(node, [])[0]),
        }
        self.lines = Printout(roots, PLAIN._replace(spellings=spellings, longest_repeat=99)).lines

    def spelled(self, node: Node, args: list[Node]) -> tuple[str, int]:
        return "", ATOM
