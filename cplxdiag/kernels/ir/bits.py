"""What a register or an object in memory holds: a string of bits, and where they came from.

Casts, shuffles, loads and stores only cut such strings and join them. So a float that is packed
into an integer, copied byte by byte and unpacked is the same float again, with no step in between.
"""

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
