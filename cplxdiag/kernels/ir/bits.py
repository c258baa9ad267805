"""What a register or an object in memory holds: a string of bits, and where they came from.

Casts, shuffles, loads and stores only cut such strings and join them. So a float that is packed
into an integer, copied byte by byte and unpacked is the same float again, with no step in between.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from cplxdiag.graph.machine import Int
from cplxdiag.graph.nodes import Node
from cplxdiag.graph.values import Bool, Real


class Unreadable(Exception):
    """The code does something that has no certain meaning as a formula."""

    place = ""


class WrongSignature(Exception):
    """The function does not take these operands, or does not return a number of their format."""


@dataclass(frozen=True)
class Bits:
    width: int


@dataclass(frozen=True)
class Const(Bits):
    number: int  # unsigned

    @property
    def signed(self) -> int:
        return self.number - (self.number >> self.width - 1 << self.width)


@dataclass(frozen=True)
class Undefined(Bits):
    """Memory that was never written, and LLVM's undef and poison."""


class Unique(Bits):
    """Equal only to itself, so that comparing never walks a long history."""

    __eq__ = object.__eq__
    __hash__ = object.__hash__


@dataclass(frozen=True, eq=False)
class Float(Unique):
    real: Real
    # The source line that computed it, until it becomes a named step.
    place: str = ""
    is_operand: bool = False


@dataclass(frozen=True, eq=False)
class Word(Unique):
    """An integer of up to 64 bits. The bits of `integer` beyond the width are zero."""

    integer: Int


@dataclass(frozen=True)
class Flag(Bits):
    """One bit. Its negation is kept apart, so that the two arms of a branch are recognised."""

    test: Node
    negated: bool = False

    @property
    def condition(self) -> Bool:
        return ~Bool(self.test) if self.negated else Bool(self.test)


@dataclass(frozen=True)
class Pointer(Bits):
    base: str
    offset: Bits


@dataclass(frozen=True)
class Piece(Bits):
    source: Bits
    low: int


@dataclass(frozen=True)
class Joined(Bits):
    pieces: tuple[Bits, ...]  # the least significant first


@dataclass(frozen=True, eq=False)
class Choice(Unique):
    flag: Flag
    then: Bits
    otherwise: Bits
    # Whether it is one number or address, which cutting should not take apart.
    is_scalar: bool
    # How many constants it chooses among, or 0 if it may be something else.
    constants: int
    # Its pieces and readings so far: choices share their arms, so each is worked out once.
    known: dict[Any, Any] = field(default_factory=dict)


TRUE, FALSE = Const(1, 1), Const(1, 0)


def const(width: int, number: int) -> Const:
    return Const(width, number & (1 << width) - 1)


def flag(condition: Bool) -> Flag:
    return Flag(1, condition.node)


def is_bit(value: Bits) -> bool:
    """Whether it is in the form that logic takes. `views.as_bit` brings any one bit into it."""
    return isinstance(value, Flag | Const | Undefined)


def negation(bit: Bits) -> Bits:
    assert is_bit(bit)
    if isinstance(bit, Flag):
        return Flag(1, bit.test, not bit.negated)
    return Const(1, 1 - bit.number) if isinstance(bit, Const) else bit


def both(a: Bits, b: Bits) -> Bits:
    assert is_bit(a) and is_bit(b)
    if FALSE in (a, b) or (isinstance(a, Flag) and a == negation(b)):
        return FALSE
    if not (isinstance(a, Flag) and isinstance(b, Flag)) or a == b:
        return b if a == TRUE or isinstance(b, Undefined) else a
    if a.negated and b.negated:
        return negation(flag(Bool(a.test) | Bool(b.test)))
    return flag(a.condition & b.condition)


def either(a: Bits, b: Bits) -> Bits:
    return negation(both(negation(a), negation(b)))


def select(condition: Bits, then: Bits, otherwise: Bits) -> Bits:
    assert is_bit(condition)
    if isinstance(condition, Const):
        return then if condition.number else otherwise
    if not isinstance(condition, Flag):
        return Undefined(then.width)
    if condition.negated:
        return select(negation(condition), otherwise, then)
    then, otherwise = assuming(then, condition, True), assuming(otherwise, condition, False)
    if then == otherwise:
        return then
    if then.width == 1 and is_bit(then) and is_bit(otherwise):
        return _select_bit(condition, then, otherwise)
    arms = then, otherwise
    counts = [*map(constant_count, arms)]
    is_scalar = any(map(_is_scalar, arms))
    return Choice(then.width, condition, *arms, is_scalar, sum(counts) if all(counts) else 0)


def _select_bit(condition: Flag, then: Bits, otherwise: Bits) -> Bits:
    if isinstance(then, Undefined) or isinstance(otherwise, Undefined):
        return otherwise if isinstance(then, Undefined) else then
    if then == TRUE:
        return either(condition, otherwise)
    if otherwise == TRUE:
        return either(negation(condition), then)
    return either(both(condition, then), both(negation(condition), otherwise))


def assuming(value: Bits, condition: Flag, holds: bool) -> Bits:
    if isinstance(value, Choice) and value.flag == condition:
        return value.then if holds else value.otherwise
    return value


def constant_count(value: Bits) -> int:
    if isinstance(value, Choice):
        return value.constants
    return int(isinstance(value, Const | Undefined))


def _is_scalar(value: Bits) -> bool:
    return value.is_scalar if isinstance(value, Choice) else isinstance(value, Float | Word)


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
