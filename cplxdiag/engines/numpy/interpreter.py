"""The NumPy engine: one array operation a node, on blocks that fit the cache."""

from collections.abc import Callable, Mapping, Sequence, Set
from typing import Any, NamedTuple, cast

import numpy as np

from cplxdiag.engines.numpy.fma import product_error
from cplxdiag.engines.numpy.operations import operation_of
from cplxdiag.engines.numpy.sinks import COLLECTORS
from cplxdiag.engines.protocol import BLOCK, Results
from cplxdiag.formats.arrays import Array
from cplxdiag.graph.lowering import lower
from cplxdiag.graph.nodes import Node, rewrite, walk
from cplxdiag.graph.primitives import Primitive
from cplxdiag.graph.schedule import rare_args, schedule, usual_args
from cplxdiag.graph.values import Real


class Interpreter:
    """A program, ready to run with no compile step."""

    holds_gil = True

    def __init__(self, sinks: Sequence[Node]) -> None:
        roots = rewrite(lower(sinks), _spell_product_error)
        nodes = walk(roots)
        self._block = _Block(roots, frozenset())
        self._sinks = [node for node in nodes if node.primitive in COLLECTORS]
        calls_out = any(node.primitive in (Primitive.CALL, Primitive.LIVE_CALL) for node in nodes)
        self.chunk_rows = BLOCK * (2 if calls_out else 8)

    def __call__(self, rows: int, inputs: Mapping[str, Any], start: int = 0) -> Results:
        pieces: dict[Node, list[Any]] = {sink: [] for sink in self._sinks}
        with np.errstate(all="ignore"):
            for first in range(0, rows, BLOCK):
                window = slice(first, min(first + BLOCK, rows))
                given = {
                    name: value[window] if np.ndim(value) else value
                    for name, value in inputs.items()
                }
                indices = np.arange(start + window.start, start + window.stop)
                self._block.run({}, _Rows(indices, given, pieces))
        return {
            sink.literal.label: COLLECTORS[sink.primitive].join(sink, pieces[sink])
            for sink in self._sinks
        }


def _spell_product_error(node: Node, args: list[Node]) -> Node:
    """In the graph, so that products with a common factor share its split."""
    if node.primitive is not Primitive.PRODUCT_ERROR:
        return node.on(args)
    error: Real = product_error(*map(Real, args))
    return error.node


class _Rows(NamedTuple):
    """The rows that a block runs on, their inputs, and what each sink has kept so far."""

    indices: Array
    given: Mapping[str, Any]
    pieces: dict[Node, list[Any]]

    def spread(self, value: Any) -> Any:
        """A value as one element a row: constants are held as scalars."""
        shape = self.indices.shape
        return value if value.shape == shape else np.broadcast_to(value, shape)


class _Block:
    """Nodes to run in order. A rare arm is a block of its own, run on just its rows."""

    def __init__(self, roots: Sequence[Node], known: Set[Node]) -> None:
        nodes = schedule(roots, known)
        inside = known | set(nodes)
        self._arms = {node: _Block(rare_args(node), inside) for node in nodes if rare_args(node)}
        self.inputs: set[str] = {n.literal.name for n in nodes if n.primitive is Primitive.INPUT}
        self.inputs |= {node.literal for node in nodes if node.primitive is Primitive.PARAMETER}
        self.inputs.update(*(arm.inputs for arm in self._arms.values()))
        last_reader: dict[Node, Node] = {}
        for node in nodes:
            borrowed = self._arms[node].borrowed if node in self._arms else []
            last_reader |= dict.fromkeys((*usual_args(node), *borrowed), node)
        self.borrowed: list[Node] = [node for node in {*last_reader, *roots} if node in known]
        # Freeing each array after its last use keeps the working set in the cache.
        expiring: dict[Node, list[Node]] = {node: [] for node in nodes}
        for node in last_reader.keys() - set(roots):
            expiring[last_reader[node]].append(node)
        self._steps = [(node, operation_of(node), node.args, expiring[node]) for node in nodes]

    def run(self, values: dict[Node, Any], rows: _Rows) -> None:
        value_of = values.__getitem__
        for node, operation, args, expiring in self._steps:
            if operation:
                values[node] = operation(*map(value_of, args))
            elif node in self._arms:
                values[node] = self._run_arm(node, values, rows)
            else:
                spread = [rows.spread(values[arg]) for arg in args]
                values[node] = ON_ROWS[node.primitive](node, rows, *spread)
            for done in expiring:
                del values[done]

    def _run_arm(self, node: Node, values: dict[Node, Any], rows: _Rows) -> list[Any]:
        condition, *results = (values[arg] for arg in usual_args(node))
        if not condition.any():
            return results
        chosen = slice(None) if condition.all() else np.flatnonzero(condition)
        arm = self._arms[node]
        inner = {name: _take(values[name], chosen) for name in arm.borrowed}
        given = {name: _take(rows.given[name], chosen) for name in arm.inputs}
        arm.run(inner, _Rows(rows.indices[chosen], given, rows.pieces))
        results = [np.array(rows.spread(result)) for result in results]
        for result, rare in zip(results, rare_args(node), strict=False):
            result[chosen] = inner[rare]
        return results


def _take(value: Any, chosen: Array | slice) -> Any:
    if isinstance(value, list | tuple):
        return [_take(item, chosen) for item in value]
    return value[chosen] if np.size(value) > 1 else value


def _input(node: Node, rows: _Rows) -> Any:
    values = rows.given[node.literal.name]
    if node.literal.part is None:
        return values
    return np.ascontiguousarray(values.imag if node.literal.part else values.real)


def _library_call(node: Node, rows: _Rows, *args: Array) -> tuple[Array, ...]:
    from cplxdiag.engines.library import call_on_arrays

    return call_on_arrays(node.literal, *args)


def _keep(sink: Node, rows: _Rows, *args: Array) -> None:
    rows.pieces[sink].append(COLLECTORS[sink.primitive].piece(rows.indices, *args))


# The primitives that need to know the rows. Their operands come with one element a row.
ON_ROWS: dict[Primitive, Callable[..., Any]] = {
    Primitive.INPUT: _input,
    Primitive.PARAMETER: lambda node, rows: np.int64(rows.given[node.literal]),
    Primitive.ROW_INDEX: lambda node, rows: rows.indices,
    Primitive.CALL: _library_call,
    Primitive.LIVE_CALL: lambda node, rows, *args: node.literal(*args),
    **dict.fromkeys(COLLECTORS, cast(Callable[..., Any], _keep)),
}
