"""Cutting strings of bits and joining them. Pieces that meet again become whole."""

from collections.abc import Iterable, Iterator

from cplxdiag.kernels.ir.bits import (
    Bits,
    Choice,
    Const,
    Joined,
    Piece,
    Undefined,
    const,
)
from cplxdiag.kernels.ir.logic import select


def pieces_of(value: Bits) -> Iterator[tuple[int, Bits]]:
    """Each piece, with the place of its lowest bit."""
    low = 0
    for piece in value.pieces if isinstance(value, Joined) else (value,):
        yield low, piece
        low += piece.width


def extract(value: Bits, low: int, width: int) -> Bits:
    if width == value.width:
        return value
    match value:
        case _ if width == 0:
            return Undefined(0)
        case Const():
            return const(width, value.number >> low)
        case Undefined():
            return Undefined(width)
        case Piece():
            return extract(value.source, value.low + low, width)
        case Joined():
            return join(_overlaps(value, low, low + width))
        case Choice() if not value.is_scalar:
            if (low, width) not in value.known:
                arms = (extract(arm, low, width) for arm in (value.then, value.otherwise))
                value.known[low, width] = select(value.flag, *arms)
            return value.known[low, width]  # type: ignore[no-any-return]
    return Piece(width, value, low)


def _overlaps(value: Joined, low: int, high: int) -> Iterator[Bits]:
    for start, piece in pieces_of(value):
        first, last = max(low, start), min(high, start + piece.width)
        if first < last:
            yield extract(piece, first - start, last - first)


def join(values: Iterable[Bits]) -> Bits:
    """The first value becomes the least significant bits."""
    pieces: list[Bits] = []
    for value in values:
        for piece in value.pieces if isinstance(value, Joined) else (value,):
            if pieces and (whole := _rejoined(pieces[-1], piece)):
                pieces[-1] = whole
            elif piece.width:
                pieces.append(piece)
    if len(pieces) <= 1:
        return pieces[0] if pieces else Undefined(0)
    return Joined(sum(piece.width for piece in pieces), tuple(pieces))


def _rejoined(lower: Bits, upper: Bits) -> Bits | None:
    width = lower.width + upper.width
    match lower, upper:
        case Const(), Const():
            return Const(width, lower.number | upper.number << lower.width)
        case Undefined(), Undefined():
            return Undefined(width)
        case Piece(), Piece() if (
            lower.source == upper.source and lower.low + lower.width == upper.low
        ):
            return extract(lower.source, lower.low, width)
    return None


def replace(value: Bits, low: int, piece: Bits) -> Bits:
    high = low + piece.width
    return join([extract(value, 0, low), piece, extract(value, high, value.width - high)])
