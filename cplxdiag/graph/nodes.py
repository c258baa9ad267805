"""The expression graph. Equal expressions are one node, so common work is shared."""

from collections.abc import Callable, Container, Iterable, Sequence
from enum import Enum
from typing import Any
from weakref import WeakValueDictionary

from cplxdiag.formats.floats import Format


class Kind(Enum):
    """The types that are not floats."""

    BOOL = "bool"
    INT32 = "int32"
    INT64 = "int64"
    NONE = "none"  # of sinks, and of nodes whose several results are read through `pick`


Type = Format | Kind


class Node:
    """One operation. `literal` holds what is not an operand: a constant, a name, a function."""

    __slots__ = ("__weakref__", "args", "literal", "op", "type")
    op: str
    type: Type
    args: tuple["Node", ...]
    literal: Any

    def __new__(
        cls, op: str, type: Type, args: Sequence["Node"] = (), literal: Any = None
    ) -> "Node":
        # repr tells 0.0 from -0.0, and makes NaN equal to itself.
        key = (op, id(type), *args, repr(literal) if op == "const" else literal)
        node = _NODES.get(key)
        if node is None:
            node = _NODES[key] = super().__new__(cls)
            node.op, node.type, node.args, node.literal = op, type, tuple(args), literal
        return node

    def __reduce__(self) -> tuple[Any, ...]:
        return Node, (self.op, self.type, self.args, self.literal)

    def on(self, args: Sequence["Node"]) -> "Node":
        """The same operation on other operands."""
        return self if tuple(args) == self.args else Node(self.op, self.type, args, self.literal)


_NODES: WeakValueDictionary[tuple[Any, ...], Node] = WeakValueDictionary()

Rule = Callable[[Node, list[Node]], Node]


def walk(
    roots: Iterable[Node],
    follow: Callable[[Node], Sequence[Node]] = lambda node: node.args,
    known: Container[Node] = (),
) -> list[Node]:
    """The nodes that the roots need, each after its operands, stopping at known ones."""
    order: dict[Node, None] = {}
    pending = [(root, False) for root in roots][::-1]
    while pending:
        node, ready = pending.pop()
        if ready:
            order[node] = None
        elif node not in order and node not in known:
            pending.append((node, True))
            pending += [(arg, False) for arg in reversed(follow(node))]
    return list(order)


def rewrite(roots: Sequence[Node], rule: Rule) -> tuple[Node, ...]:
    """Rebuild a graph from the leaves up. The rule gets each node and its rebuilt operands."""
    rebuilt: dict[Node, Node] = {}
    for node in walk(roots):
        rebuilt[node] = rule(node, [rebuilt[arg] for arg in node.args])
    return tuple(rebuilt[root] for root in roots)


def substitute(roots: Sequence[Node], replacements: dict[Node, Node]) -> tuple[Node, ...]:
    return rewrite(roots, lambda node, args: replacements.get(node) or node.on(args))


def without_names(roots: Sequence[Node]) -> tuple[Node, ...]:
    """Drop the step names, so that formulas that differ in names alone become one graph."""
    return rewrite(roots, lambda node, args: args[0] if node.op == "step" else node.on(args))
