"""The NumPy engine: one array operation a node, on blocks that fit the cache."""

from collections.abc import Callable, Mapping, Sequence, Set
from typing import Any

import numpy as np

from cplxdiag.engines.library import run_call
from cplxdiag.engines.numpy.fma import fma, product_error
from cplxdiag.engines.numpy.sinks import SINKS
from cplxdiag.engines.protocol import BLOCK, DTYPES, Results
from cplxdiag.formats.arrays import Array
from cplxdiag.graph.lowering import lower
from cplxdiag.graph.nodes import Node, rewrite, walk
from cplxdiag.graph.schedule import rare_args, schedule, usual_args
from cplxdiag.graph.values import Real


class Interpreter:
    """A program, ready to run with no compile step."""

    def __init__(self, sinks: Sequence[Node]) -> None:
        roots = rewrite(lower(sinks), _spell_product_error)
        self._block = _Block(roots, frozenset())
        self._sinks = [node for node in walk(roots) if node.op in SINKS]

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
                self._block.run({}, indices, given, pieces)
        return {sink.literal[0]: SINKS[sink.op][1](sink, pieces[sink]) for sink in self._sinks}


def _spell_product_error(node: Node, args: list[Node]) -> Node:
    """In the graph, so that products with a common factor share its split."""
    if node.op != "product_error":
        return node.on(args)
    error: Real = product_error(*map(Real, args))
    return error.node


class _Block:
    """Nodes to run in order. A rare arm is a block of its own, run on just its rows."""

    def __init__(self, roots: Sequence[Node], known: Set[Node]) -> None:
        self.nodes = schedule(roots, known)
        inside = known | set(self.nodes)
        self.arms = {
            node: _Block(rare_args(node), inside) for node in self.nodes if rare_args(node)
        }
        last_reader: dict[Node, Node] = {}
        for node in self.nodes:
            borrowed = self.arms[node].borrowed if node in self.arms else []
            last_reader |= dict.fromkeys((*usual_args(node), *borrowed), node)
        self.borrowed: list[Node] = [node for node in {*last_reader, *roots} if node in known]
        # Freeing each array after its last use keeps the working set in the cache.
        self.expiring: dict[Node, list[Node]] = {node: [] for node in self.nodes}
        for node in last_reader.keys() - set(roots):
            self.expiring[last_reader[node]].append(node)

    def run(
        self,
        values: dict[Node, Any],
        indices: Array,
        given: Mapping[str, Any],
        pieces: dict[Node, list[Any]],
    ) -> None:
        for node, expiring in self.expiring.items():
            op = node.op
            if op in _ELEMENTWISE:
                values[node] = _ELEMENTWISE[op](*[values[arg] for arg in node.args])
            elif op in _TYPED:
                values[node] = _TYPED[op](node, *[values[arg] for arg in node.args])
            elif op == "index":
                values[node] = indices
            elif op in ("input", "parameter"):
                values[node] = _read(node, given)
            elif node in self.arms:
                values[node] = self._run_arm(node, values, indices, given, pieces)
            else:
                args = [_spread(values[arg], indices) for arg in node.args]
                if op == "call":
                    values[node] = run_call(node.literal, args)
                else:
                    pieces[node].append(SINKS[op][0](node, indices, *args))
            for done in expiring:
                values.pop(done, None)

    def _run_arm(
        self,
        node: Node,
        values: dict[Node, Any],
        indices: Array,
        given: Mapping[str, Any],
        pieces: dict[Node, list[Any]],
    ) -> list[Any]:
        condition, *results = (values[arg] for arg in usual_args(node))
        if not condition.any():
            return results
        chosen = slice(None) if condition.all() else np.flatnonzero(condition)
        arm = self.arms[node]
        inner = {name: _take(values[name], chosen) for name in arm.borrowed}
        taken = {name: _take(value, chosen) for name, value in given.items()}
        arm.run(inner, indices[chosen], taken, pieces)
        results = [np.array(_spread(result, indices)) for result in results]
        for result, rare in zip(results, rare_args(node), strict=False):
            result[chosen] = inner[rare]
        return results


def _read(node: Node, given: Mapping[str, Any]) -> Any:
    if node.op == "parameter":
        return np.int64(given[node.literal])
    name, part = node.literal
    if part is None:
        return given[name]
    return np.ascontiguousarray(given[name].imag if part else given[name].real)


def _take(value: Any, chosen: Array | slice) -> Any:
    if isinstance(value, list | tuple):
        return [_take(item, chosen) for item in value]
    return value[chosen] if np.size(value) > 1 else value


def _spread(value: Any, indices: Array) -> Any:
    """A value as one element a row: constants are held as scalars."""
    return value if value.shape == indices.shape else np.broadcast_to(value, indices.shape)


def _shift_zeros_in(value: Any, count: Any) -> Any:
    unsigned = f"u{value.dtype.itemsize}"
    return (value.view(unsigned) >> count.view(unsigned)).view(value.dtype)


_ELEMENTWISE: dict[str, Callable[..., Any]] = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.divide,
    "neg": np.negative,
    "abs": np.abs,
    "sqrt": np.sqrt,
    "fma": fma,
    "copysign": np.copysign,
    "rint": np.rint,
    "min": np.minimum,
    "max": np.maximum,
    "lt": np.less,
    "le": np.less_equal,
    "gt": np.greater,
    "ge": np.greater_equal,
    "eq": np.equal,
    "ne": np.not_equal,
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
    "not": np.logical_not,
    "shl": np.left_shift,
    "shr": _shift_zeros_in,
    "sar": np.right_shift,
    "where": np.where,
}

_TYPED: dict[str, Callable[..., Any]] = {
    "const": lambda node: DTYPES[node.type].type(node.literal),
    "convert": lambda node, value: value.astype(DTYPES[node.type]),
    "bitcast": lambda node, value: value.view(DTYPES[node.type]),
    "pick": lambda node, results: results[node.literal],
}
