"""Text for whole arrays at once. A Python call for each number would take ten times as long."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat

import numpy as np
import orjson

from cplxdiag.formats.arrays import Array

# The same text in every row, or a text for each.
Piece = str | list[str]


def real_texts(values: Array, nan: str = "nan", quote: str = "") -> list[str]:
    """The shortest decimals that read back as these doubles. `quote` goes around infinities."""
    doubles = np.ascontiguousarray(values, np.float64)
    texts = orjson.dumps(doubles, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1].decode().split(",")
    for row in np.flatnonzero(~np.isfinite(doubles)).tolist():
        texts[row] = nan if np.isnan(doubles[row]) else f"{quote}{doubles[row]}{quote}"
    return texts


def picked(texts: Sequence[str] | Array, index: Array) -> list[str]:
    """texts[i] for each i. An array of objects saves a copy where many columns are picked."""
    column: list[str] = np.asarray(texts, object).take(index).tolist()
    return column


def concatenated(pieces: Iterable[Piece]) -> Iterator[str]:
    """For each row, its pieces end to end. At least one piece is a list."""
    columns = (repeat(piece) if isinstance(piece, str) else piece for piece in pieces)
    return map("".join, zip(*columns, strict=False))


def separated(columns: Iterable[list[str]], separator: str) -> Iterator[str]:
    return map(separator.join, zip(*columns, strict=True))
