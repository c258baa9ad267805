"""A graph as lines of `name = expression`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cplxdiag.engines.trace import Values, taken_args
from cplxdiag.formats.digits import real_text
from cplxdiag.formats.floats import Format
from cplxdiag.graph.nodes import Node, walk

ATOM = 9

# Each operator's text and precedence.
_OPERATORS = {
    "or": ("or", 1),
    "and": ("and", 2),
    "lt": ("<", 3),
    "le": ("<=", 3),
    "gt": (">", 3),
    "ge": (">=", 3),
    "eq": ("==", 3),
    "ne": ("!=", 3),
    "add": ("+", 4),
    "sub": ("-", 4),
    "mul": ("*", 5),
    "div": ("/", 5),
}


class Line(NamedTuple):
    name: str
    node: Node
    expression: str
    # The operations that the expression spells out, operands first.
    inner: list[Node]


class Listing:
    """Named steps get a line, and so does anything long that is used twice.

    With the values of a case, only the branch that the case takes is listed.
    """

    RESULT = ("result.re", "result.im")

    def __init__(self, roots: Sequence[Node], taken: Values | None = None) -> None:
        self._taken = taken
        self._names: dict[Node, str] = {}
        roots = [self.resolved(root) for root in roots]
        nodes = walk(roots, self.args)
        uses = Counter(arg for node in nodes for arg in self.args(node))
        sizes: dict[Node, int] = {}
        self.lines: list[Line] = []
        for node in self._by_stage(nodes):
            sizes[node] = 1 + sum(sizes[arg] for arg in self.args(node) if arg not in self._names)
            if node.op == "step":
                self._names[node] = self._add_line(node.literal, node)
            elif self.needs_line(node, uses[node] + roots.count(node), sizes[node]):
                self._names[node] = self._add_line(f"t{len(self.lines) + 1}", node)
        for name, root in zip(self.RESULT, roots, strict=True):
            self._add_line(name, root)

    def _by_stage(self, nodes: Sequence[Node]) -> list[Node]:
        """Steps that follow from the same earlier ones stand together, as two parts mostly do."""
        stages: dict[Node, int] = {}
        for node in nodes:
            before = (stages[arg] + (arg.op == "step") for arg in self.args(node))
            stages[node] = max(before, default=0)
        stems = [node.literal.partition(".")[0] if node.op == "step" else "" for node in nodes]
        places = {
            node: stems.index(stem) + 1 if stem else 0
            for node, stem in zip(nodes, stems, strict=True)
        }
        return sorted(nodes, key=lambda node: (stages[node], places[node]))

    def needs_line(self, node: Node, uses: int, size: int) -> bool:
        return uses > 1 and size > 4 and node.op != "call" and not self._taken

    def resolved(self, node: Node) -> Node:
        """Skip a branch that the case has settled, and a name that adds nothing."""
        if node.op == "where" and self._taken:
            return self.resolved(taken_args(node, self._taken)[0])
        if node.op == "step" and (inner := self.resolved(node.args[0])).op in (
            "step",
            "input",
            "const",
        ):
            return inner
        return node

    def args(self, node: Node) -> list[Node]:
        return [self.resolved(arg) for arg in node.args]

    def text(self, node: Node, precedence: int = 0) -> str:
        if node in self._names:
            return self._names[node]
        text, own = self.spelled(node, self.args(node))
        return f"({text})" if own < precedence else text

    def spelled(self, node: Node, args: list[Node]) -> tuple[str, int]:
        """The operation's text, and how tightly it binds."""
        match node.op:
            case "input":
                return f"{node.literal[0]}.{('re', 'im')[node.literal[1]]}", ATOM
            case "const":
                assert isinstance(node.type, Format)
                return real_text(node.literal, node.type), ATOM
            case "step":
                return self.text(args[0]), ATOM
            case "neg":
                return f"-{self.text(args[0], ATOM)}", ATOM - 1
            case "not":
                return f"not {self.text(args[0], ATOM)}", ATOM - 1
            case "ne" if args[0] is args[1]:
                return self.applied("isnan", args[:1])
            case "convert":
                return self.applied(node.type.name.lower(), args)
            case "call":
                return self.applied(node.literal, args)
            case "pick":
                part = (".re", ".im")[node.literal] if is_complex_call(args[0]) else ""
                return self.text(args[0]) + part, ATOM
        if node.op not in _OPERATORS:
            return self.applied(node.op, args)
        symbol, precedence = _OPERATORS[node.op]
        left, right = self.text(args[0], precedence), self.text(args[1], precedence + 1)
        return f"{left} {self.symbol(symbol)} {right}", precedence

    def symbol(self, operator: str) -> str:
        return operator

    def applied(self, function: str, args: Sequence[Node]) -> tuple[str, int]:
        return f"{function}({', '.join(self.text(arg) for arg in args)})", ATOM

    def identifier(self, name: str) -> str:
        return name

    def _add_line(self, name: str, node: Node) -> str:
        taken = {line.name for line in self.lines}
        name = next(option for option in _variants(self.identifier(name)) if option not in taken)
        inner = walk([node], self.args, self._names)
        self.lines.append(Line(name, node, self.text(node), inner))
        return name


def is_complex_call(node: Node) -> bool:
    return node.op == "call" and len(node.args) == 2 and node.literal not in ("hypot", "atan2")


def _variants(name: str) -> Iterator[str]:
    yield name
    stem, dot, part = name.partition(".")
    yield from (f"{stem}_{number}{dot}{part}" for number in range(2, 1_000_000))
