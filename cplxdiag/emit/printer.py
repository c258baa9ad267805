"""One walk that writes a graph as lines of `name = expression`, in any language."""

from collections import Counter
from collections.abc import Callable, Container, Mapping, Sequence
from typing import NamedTuple

from cplxdiag.emit.text import Spelling, Text
from cplxdiag.graph.branches import Values, taken_args
from cplxdiag.graph.literals import split_part
from cplxdiag.graph.nodes import Kind, Node, walk
from cplxdiag.graph.primitives import Primitive

# An expression of more nodes than this gets a line, so the text grows as the graph does.
_LONGEST_EXPRESSION = 40

_NEED_NO_NAME = (Primitive.STEP, Primitive.INPUT, Primitive.CONSTANT)


class Language(NamedTuple):
    spellings: Mapping[Primitive, Spelling]
    # What the roots are assigned to.
    results: tuple[str, ...]
    # A step's name as the language allows it.
    identifier: Callable[[str], str] = str
    # An expression of more nodes than this is not written twice.
    longest_repeat: int = 4
    always_named: Container[Primitive] = ()


class Line(NamedTuple):
    name: str
    node: Node
    expression: str
    # The operations that the expression spells out, operands first.
    inner: list[Node]

    @property
    def source(self) -> str:
        """Where a compiled kernel's step was written."""
        return str(self.node.literal.source) if self.node.primitive is Primitive.STEP else ""


class Printout:
    """Named steps get a line, and so does anything long, or used twice and not short.

    With the values of a case, only the branch that the case takes is written.
    """

    def __init__(
        self, roots: Sequence[Node], language: Language, taken: Values | None = None
    ) -> None:
        self._language, self._taken = language, taken
        # For each node, the one that is written in its place.
        self.shown = _shown_nodes(roots, taken)
        self.lines: list[Line] = []
        self._spelled: dict[Node, Text] = {}
        self._names: dict[Node, Text] = {}

        roots = [self.shown[root] for root in roots]
        nodes = walk(roots, self._args)
        uses = Counter([*roots, *(arg for node in nodes for arg in self._args(node))])
        ends_a_line = {*roots, *(self._args(n)[0] for n in nodes if n.primitive is Primitive.STEP)}
        inputs = [node for node in nodes if node.primitive is Primitive.INPUT]
        self._times_taken = Counter(language.spellings[n.primitive](n).text for n in inputs)
        sizes: dict[Node, int] = {}
        for node in self._in_stages(nodes):
            args = self._args(node)
            self._spelled[node] = language.spellings[node.primitive](node, *map(self._text, args))
            sizes[node] = 1 + sum(sizes[arg] for arg in args if arg not in self._names)
            repeated = uses[node] > 1 and sizes[node] > language.longest_repeat
            too_long = sizes[node] > _LONGEST_EXPRESSION and node not in ends_a_line
            if node.primitive is Primitive.STEP:
                self._name(node, node.literal.name)
            elif node.primitive in language.always_named or (
                (repeated or too_long) and node.type is not Kind.NONE
            ):
                self._name(node, f"t{len(self.lines) + 1}")
        for name, root in zip(language.results, roots, strict=True):
            self._add_line(self._unused(name), root)

    def expression(self, node: Node) -> str:
        """The node's own operation, even if it has a name, or if no line holds it."""
        node = self.shown[node]
        if node not in self._spelled:
            return Printout([node], self._language._replace(results=("",)), self._taken).expression(
                node
            )
        return self._spelled[node].text

    def _args(self, node: Node) -> list[Node]:
        return [self.shown[arg] for arg in node.args]

    def _text(self, node: Node) -> Text:
        return self._names.get(node) or self._spelled[node]

    def _in_stages(self, nodes: Sequence[Node]) -> list[Node]:
        """Steps that follow from the same earlier ones stand together, as two parts mostly do."""
        stages: dict[Node, int] = {}
        places: dict[Node, int] = {}
        stems: dict[str, int] = {}
        for node in nodes:
            before = (stages[arg] + (arg.primitive is Primitive.STEP) for arg in self._args(node))
            stages[node] = max(before, default=0)
            if node.primitive is Primitive.STEP:
                stem = split_part(node.literal.name)[0]
                places[node] = stems.setdefault(stem, len(stems) + 1)
        return sorted(nodes, key=lambda node: (stages[node], places.get(node, 0)))

    def _name(self, node: Node, wanted: str) -> None:
        name = self._unused(self._language.identifier(wanted))
        self._add_line(name, node)
        self._names[node] = Text(name)

    def _unused(self, wanted: str) -> str:
        """The name, or else with a number that no earlier line has."""
        name, (stem, part) = wanted, split_part(wanted)
        while name in self._times_taken:
            self._times_taken[wanted] += 1
            name = f"{stem}_{self._times_taken[wanted]}{part}"
        self._times_taken[name] = 1
        return name

    def _add_line(self, name: str, node: Node) -> None:
        inner = walk([node], self._args, self._names)
        self.lines.append(Line(name, node, self._text(node).text, inner))


def _shown_nodes(roots: Sequence[Node], taken: Values | None) -> dict[Node, Node]:
    """Skip a branch that the case has settled, and a name that adds nothing."""
    shown: dict[Node, Node] = {}
    for node in walk(roots):
        shown[node] = node
        if node.primitive is Primitive.WHERE and taken:
            (arm,) = taken_args(node, taken)
            shown[node] = shown[arm]
        elif node.primitive is Primitive.STEP:
            inner = shown[node.operand("value")]
            shown[node] = inner if inner.primitive in _NEED_NO_NAME else node
    return shown
