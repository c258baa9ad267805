"""The sinks on NumPy arrays."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from cplxdiag.engines.protocol import DTYPES
from cplxdiag.formats.arrays import Array, joined
from cplxdiag.graph.nodes import Node
from cplxdiag.graph.primitives import Primitive


def _concatenated(nodes: Sequence[Node], pieces: list[Sequence[Array]]) -> list[Array]:
    return [
        np.concatenate([np.empty(0, DTYPES[node.type]), *(piece[place] for piece in pieces)])
        for place, node in enumerate(nodes)
    ]


def _finish_store(sink: Node, pieces: list[Sequence[Array]]) -> Array:
    columns = _concatenated(sink.args, pieces)
    return joined(*columns) if len(columns) == 2 else columns[0]


def _finish_tally(sink: Node, pieces: list[Array]) -> Array:
    total = np.zeros(sink.literal.size, np.int64)
    for counts in pieces:
        total[1 : len(counts)] += counts[1:]
    return total


def _peak_of(indices: Array, values: Array) -> tuple[int, int]:
    place = values.argmax()
    return int(values[place]), int(indices[place])


def _finish_peak(sink: Node, pieces: list[tuple[int, int]]) -> tuple[int, int] | None:
    return max((piece for piece in pieces if piece[0] >= 0), key=lambda p: p[0], default=None)


def _count_of(indices: Array, condition: Array) -> tuple[int, int]:
    return int(np.count_nonzero(condition)), int(indices[condition.argmax()])


def _finish_count(sink: Node, pieces: list[tuple[int, int]]) -> tuple[int, int] | None:
    found = [piece for piece in pieces if piece[0]]
    return (sum(number for number, _ in found), found[0][1]) if found else None


class Collector(NamedTuple):
    """What to keep of one block, and how to join those pieces."""

    piece: Callable[..., Any]
    join: Callable[..., Any]


COLLECTORS = {
    Primitive.STORE: Collector(lambda indices, *columns: columns, _finish_store),
    Primitive.COLLECT: Collector(
        lambda indices, *columns: columns,
        lambda sink, pieces: _concatenated(sink.args, pieces),
    ),
    Primitive.TALLY: Collector(lambda indices, keys: np.bincount(keys), _finish_tally),
    Primitive.PEAK: Collector(_peak_of, _finish_peak),
    Primitive.COUNT: Collector(_count_of, _finish_count),
}
