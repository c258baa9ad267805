"""One walk that writes a graph as lines of `name = expression`, in any notation."""

import math
from collections import Counter
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from typing import NamedTuple

from cplxdiag.emit.text import Spelling, Text, applied
from cplxdiag.formats.floats import Format
from cplxdiag.graph.branches import Values, taken_args
from cplxdiag.graph.literals import split_part
from cplxdiag.graph.nodes import Kind, Node, walk
from cplxdiag.graph.primitives import Primitive

# An expression of more nodes than this gets a line, so the text grows as the graph does.
_LONGEST_EXPRESSION = 40

_NEED_NO_NAME = (Primitive.STEP, Primitive.INPUT, Primitive.CONSTANT)


class Notation(NamedTuple):
    spellings: Mapping[Primitive, Spelling]
    # What the roots are assigned to, if they get lines.
    results: tuple[str, ...] = ()
    # A step's name as the notation allows it.
    identifier: Callable[[str], str] = str
    # What stands before isnan, isinf and isfinite.
    test_prefix: str = ""
    # An expression of more nodes than this is not written twice.
    longest_repeat: int = 4
    # Code that is run never writes an operation twice, since it might be done twice.
    is_run: bool = False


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

    With the values of a case, only the branch that the case takes is written. `variables` are
    selections that statements assign: each gets the name given, any if that is empty, or none.
    """

    def __init__(
        self,
        roots: Sequence[Node],
        notation: Notation,
        taken: Values | None = None,
        variables: Mapping[Node, str | None] = {},
        taken_names: Iterable[str] = (),
    ) -> None:
        self._notation, self._taken = notation, taken
        # For each node, the one that is written in its place.
        self.shown = _shown_nodes(roots, taken, variables)
        self.lines: list[Line] = []
        self._spelled: dict[Node, Text] = {}
        self._names: dict[Node, Text] = {}
        # The names that were made up, in order.
        self.temporaries: list[str] = []

        roots = [self.shown[root] for root in roots]
        nodes = in_stages(roots, self._args)
        inputs = (self._spell(node).text for node in nodes if node.primitive is Primitive.INPUT)
        self._times_taken = Counter({*taken_names, *inputs, *notation.results})
        needing_lines = self._needing_lines(roots, nodes, variables)
        for node in nodes:
            self._spelled[node] = self._spell(node)
            if node in variables:
                wanted = variables[node]
                self._names[node] = Text("" if wanted is None else self._new_name(wanted))
            elif node in needing_lines:
                name = self._new_name(node.literal.name if node.primitive is Primitive.STEP else "")
                self._add_line(name, node)
                self._names[node] = Text(name)
        for name, root in zip(notation.results, roots, strict=False):
            self._add_line(name, root)

    def text(self, node: Node) -> Text:
        """Its name, or else its expression."""
        node = self.shown[node]
        return self._names.get(node) or self._spelled[node]

    def expression(self, node: Node) -> str:
        """The node's own operation, even if it has a name, or if no line holds it."""
        node = self.shown[node]
        if node not in self._spelled:
            return Printout([node], self._notation, self._taken).expression(node)
        return self._spelled[node].text

    def _args(self, node: Node) -> list[Node]:
        test = _as_test(node)
        return [self.shown[arg] for arg in ([test.value] if test else node.args)]

    def _spell(self, node: Node) -> Text:
        args = map(self.text, self._args(node))
        if test := _as_test(node):
            return applied(self._notation.test_prefix + test.name, *args)
        return self._notation.spellings[node.primitive](node, *args)

    def _needing_lines(
        self, roots: Sequence[Node], nodes: Sequence[Node], variables: Iterable[Node]
    ) -> set[Node]:
        notation = self._notation
        uses = Counter([*roots, *(arg for node in nodes for arg in self._args(node))])
        # An if statement tests its condition once, for all that it assigns.
        assigned = Counter(self.shown[node.operand("condition")] for node in variables)
        uses.subtract({condition: count - 1 for condition, count in assigned.items()})
        steps = [node for node in nodes if node.primitive is Primitive.STEP]
        named = {*steps, *variables}
        ends_a_line = {*roots, *(arg for step in steps for arg in self._args(step))}
        sizes: dict[Node, int] = {}
        works: dict[Node, bool] = {}
        for node in nodes:
            inline = [arg for arg in self._args(node) if arg not in named]
            sizes[node] = 1 + sum(sizes[arg] for arg in inline)
            computes = bool(node.primitive.definition.cost) and node.type is not Kind.BOOL
            works[node] = computes or any(works[arg] for arg in inline)
            too_long = sizes[node] > _LONGEST_EXPRESSION and node not in ends_a_line
            repeated = uses[node] > 1 and sizes[node] > notation.longest_repeat
            if (too_long or repeated) and node.type is not Kind.NONE:
                named.add(node)
            if notation.is_run and uses[node] > 1 and works[node]:
                named.add(node)
        return named

    def _new_name(self, wanted: str) -> str:
        """The name, with a number if an earlier line has it. With none wanted, t1 and so on."""
        if not wanted:
            self.temporaries.append(self._new_name(f"t{len(self.temporaries) + 1}"))
            return self.temporaries[-1]
        name = wanted = self._notation.identifier(wanted)
        stem, part = split_part(wanted)
        while name in self._times_taken:
            self._times_taken[wanted] += 1
            name = f"{stem.rstrip('_')}_{self._times_taken[wanted]}{part}"
        self._times_taken[name] = 1
        return name

    def _add_line(self, name: str, node: Node) -> None:
        inner = walk([node], self._args, self._names)
        self.lines.append(Line(name, node, self.text(node).text, inner))


def in_stages(
    roots: Sequence[Node], args_of: Callable[[Node], Sequence[Node]] = lambda node: node.args
) -> list[Node]:
    """Steps that follow from the same earlier ones stand together, as two parts mostly do."""
    places: dict[Node, tuple[int, int, bool]] = {}
    stems: dict[str, int] = {}
    for node in walk(roots, args_of):
        before = (places[arg][0] + (arg.primitive is Primitive.STEP) for arg in args_of(node))
        stage = max(before, default=0)
        places[node] = stage, 0, False
        if node.primitive is Primitive.STEP:
            stem, part = split_part(node.literal.name)
            places[node] = stage, stems.setdefault(stem, len(stems) + 1), part == ".im"
    return sorted(places, key=places.__getitem__)


class _Test(NamedTuple):
    name: str
    value: Node


def _as_test(node: Node) -> _Test | None:
    """A comparison that every notation has a function for."""
    if node.type is not Kind.BOOL or not isinstance(node.operand_type, Format):
        return None
    left, right = node.operand("left"), node.operand("right")
    if node.primitive is Primitive.NE and left is right:
        return _Test("isnan", left)
    name = {Primitive.EQ: "isinf", Primitive.LT: "isfinite"}.get(node.primitive)
    with_infinity = right.primitive is Primitive.CONSTANT and right.literal == math.inf
    if name and with_infinity and left.primitive is Primitive.ABS:
        return _Test(name, left.operand("value"))
    return None


def _shown_nodes(
    roots: Sequence[Node], taken: Values | None, variables: Container[Node]
) -> dict[Node, Node]:
    """Skip a branch that the case has settled, and a name that adds nothing."""
    shown: dict[Node, Node] = {}
    for node in walk(roots):
        shown[node] = node
        if node.primitive is Primitive.WHERE and taken:
            (arm,) = taken_args(node, taken)
            shown[node] = shown[arm]
        elif node.primitive is Primitive.STEP:
            inner = shown[node.operand("value")]
            shown[node] = inner if inner.primitive in _NEED_NO_NAME or inner in variables else node
    return shown
