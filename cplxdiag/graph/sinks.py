"""What a program keeps of its rows. Each sink's result comes back under its label."""

from collections.abc import Hashable

from cplxdiag.graph.literals import Sink
from cplxdiag.graph.machine import Int
from cplxdiag.graph.nodes import Kind, Node
from cplxdiag.graph.primitives import Primitive
from cplxdiag.graph.values import Bool, Complex, Real, Value


def store(label: Hashable, value: Value | Complex) -> Node:
    """Gives an array with every row's value."""
    nodes = value.nodes if isinstance(value, Complex) else (value.node,)
    return Node(Primitive.STORE, Kind.NONE, nodes, Sink(label))


def tally(label: Hashable, key: Int, size: int) -> Node:
    """Gives how many rows have each key in range(size). Keys are 32-bit, and 0 is not counted."""
    return Node(Primitive.TALLY, Kind.NONE, (key.node,), Sink(label, size))


def peak(label: Hashable, value: Int) -> Node:
    """Gives the largest value and its first row, or None if all are negative."""
    return Node(Primitive.PEAK, Kind.NONE, (value.node,), Sink(label))


def count(label: Hashable, condition: Bool) -> Node:
    """Gives the number of rows that meet the condition and the first of them, or None."""
    return Node(Primitive.COUNT, Kind.NONE, (condition.node,), Sink(label))


def collect(label: Hashable, *values: Real | Int) -> Node:
    """Gives an array for each value, over the rows that the enclosing `only` lets through."""
    return Node(Primitive.COLLECT, Kind.NONE, [value.node for value in values], Sink(label))


def only(condition: Bool, *sinks: Node) -> Node:
    """Show `count`, `peak` and `collect` sinks just the rows that meet a rare condition."""
    return Node(Primitive.ONLY, Kind.NONE, (condition.node, *sinks))
