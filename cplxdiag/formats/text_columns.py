"""Text for whole arrays at once. A Python call for each number would take ten times as long."""

from binascii import hexlify
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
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


def hex_texts(values: Array) -> list[str]:
    """Complex values, with each part as float.hex() spells it."""
    plus = np.where(np.signbit(values.imag) & ~np.isnan(values.imag), b"", b"+")
    texts = _real_hex(values.real) + plus + _real_hex(values.imag) + b"j"
    return list(map(bytes.decode, texts.tolist()))


def _real_hex(values: Array) -> Array:
    """A double's last 13 hex digits are printed as they are. The first 3 decide the rest."""
    doubles = values.astype(">f8")
    digits = np.frombuffer(hexlify(doubles.tobytes()), "S3, S13")["f1"]
    before, after = _around_hex_digits()[:, doubles.view(">u8") >> 52]
    texts: Array = before + digits + after
    special = ~np.isfinite(values) | (values == 0)
    texts[special] = list(map(float.hex, values[special].tolist()))
    return texts


@cache
def _around_hex_digits() -> Array:
    """Such as "-0x1." and "p+3", for each sign and exponent."""
    examples = (np.arange(1 << 12, dtype=np.uint64) << 52 | 1).view(np.float64).tolist()
    return np.array([example.hex().partition("0000000000001")[::2] for example in examples], "S").T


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
