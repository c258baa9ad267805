"""The expression graph. Equal expressions are one node, so common work is shared."""

from collections.abc import Callable, Container, Iterable, Sequence
from enum import Enum
from operator import attrgetter
from threading import RLock
from typing import Any
from weakref import WeakValueDictionary

from cplxdiag.formats.floats import Format
from cplxdiag.graph.exact import wrapped
from cplxdiag.graph.primitives import Primitive


class Kind(Enum):
    """The types that are not floats."""

    BOOL = "bool"
    INT32 = "int32"
    INT64 = "int64"
    NONE = "none"  # of sinks, and of nodes that are read through RESULT nodes

    @property
    def bits(self) -> int:
        return {"int32": 32, "int64": 64}.get(self.value, 1)

    __hash__ = object.__hash__


Type = Format | Kind
INTEGERS = (Kind.INT32, Kind.INT64)


class Node:
    """One operation. `literal` holds what is not an operand: a constant, a name, a function."""

    __slots__ = ("__weakref__", "args", "literal", "primitive", "type")
    primitive: Primitive
    type: Type
    args: tuple["Node", ...]
    literal: Any

    def __new__(
        cls,
        primitive: Primitive,
        type: Type,
        args: Sequence["Node"] = (),
        literal: Any = None,
    ) -> "Node":
        # repr tells 0.0 from -0.0, and makes NaN equal to itself.
        key = (primitive, id(type), *args, repr(literal) if isinstance(literal, float) else literal)
        if node := _NODES.get(key):
            return node
        node = super().__new__(cls)
        node.primitive, node.type, node.args, node.literal = primitive, type, tuple(args), literal
        with _ADDING:  # if another thread made the same node meanwhile, its node is the one
            return _NODES.setdefault(key, node)

    def __reduce__(self) -> tuple[Any, ...]:
        """As a flat list, since pickle would recurse once for each step of a long formula."""
        places = {node: place for place, node in enumerate(walk([self]))}
        rows = [(n.primitive, n.type, [places[arg] for arg in n.args], n.literal) for n in places]
        return _from_rows, (rows,)

    def operand(self, name: str) -> "Node":
        return self.args[self.primitive.operands.index(name)]

    @property
    def operand_type(self) -> Type:
        """The type that the operation works on, which for a comparison is not the node's own."""
        return self.args[-1].type if self.args else self.type

    def on(self, args: Sequence["Node"]) -> "Node":
        """The same operation on other operands."""
        if tuple(args) == self.args:
            return self
        return Node(self.primitive, self.type, args, self.literal)

    def exactly(self, *values: Any) -> Any:
        """The operation with no rounding, on exact values of its operands."""
        definition = self.primitive.definition
        assert definition.exact
        result = definition.exact(*[self] * definition.needs_node, *values)
        return wrapped(result, self.type.bits) if self.type in INTEGERS else result


_NODES: WeakValueDictionary[tuple[Any, ...], Node] = WeakValueDictionary()
_ADDING = RLock()


def _from_rows(rows: list[tuple[Primitive, Type, list[int], Any]]) -> Node:
    nodes: list[Node] = []
    for primitive, type, places, literal in rows:
        nodes.append(Node(primitive, type, [nodes[place] for place in places], literal))
    return nodes[-1]


Rule = Callable[[Node, list[Node]], Node]


def walk(
    roots: Iterable[Node],
    follow: Callable[[Node], Sequence[Node]] = attrgetter("args"),
    known: Container[Node] = (),
) -> list[Node]:
    """The nodes that the roots need, each after its operands, stopping at known ones."""
    order: dict[Node, None] = {}
    # The nodes on the way down, and beside each the operands that are still to be visited.
    path: list[Node] = []
    unvisited = [iter(roots)]
    while unvisited:
        for node in unvisited[-1]:
            if node not in order and node not in known:
                path.append(node)
                unvisited.append(iter(follow(node)))
                break
        else:
            unvisited.pop()
            if path:
                order[path.pop()] = None
    return list(order)


def uses(roots: Iterable[Node], *primitives: Primitive) -> bool:
    return any(node.primitive in primitives for node in walk(roots))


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
    return rewrite(
        roots, lambda node, args: args[0] if node.primitive is Primitive.STEP else node.on(args)
    )
