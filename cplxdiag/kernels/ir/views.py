"""A string of bits read as a real, an integer or a condition: here it enters the graph."""

import math
import struct
from functools import reduce
from operator import or_

from cplxdiag.formats.floats import BINARY16, BINARY32, BINARY64, Format
from cplxdiag.graph.functions import copysign, step, where
from cplxdiag.graph.machine import Int, bits, from_bits, integer
from cplxdiag.graph.nodes import Kind
from cplxdiag.graph.values import Real, constant
from cplxdiag.kernels.ir.bits import (
    TRUE,
    Bits,
    Choice,
    Const,
    Flag,
    Float,
    Joined,
    Piece,
    Pointer,
    Undefined,
    Unreadable,
    Word,
    WrongSignature,
    const,
)
from cplxdiag.kernels.ir.logic import assuming, flag, is_bit
from cplxdiag.kernels.ir.slices import extract, join, pieces_of

FORMATS = {16: BINARY16, 32: BINARY32, 64: BINARY64}
WIDTHS = {fmt: width for width, fmt in FORMATS.items()}
_STRUCT_CODES = {16: ">e", 32: ">f", 64: ">d"}


class Uninitialised(Unreadable):
    def __init__(self) -> None:
        super().__init__("a value is used before it is set")


def float_const(number: float, width: int) -> Const:
    return Const(width, int.from_bytes(struct.pack(_STRUCT_CODES[width], number)))


def float_of(value: Const) -> float:
    pattern = value.number.to_bytes(value.width // 8)
    return float(*struct.unpack(_STRUCT_CODES[value.width], pattern))


def as_real(value: Bits, here: str = "") -> Real:
    """A value that another line than `here` computed becomes a step, so that it keeps its line."""
    fmt = FORMATS[value.width]
    match value:
        case Float():
            is_from_here = value.place in ("", here)
            return value.real if is_from_here else step("value", value.real, value.place)
        case Const():
            number = float_of(value)
            # A graph's constants have one NaN, with no sign and no payload.
            if not math.isnan(number) or value == float_const(math.nan, value.width):
                return Real(constant(number, fmt))
        case Choice():
            if Real not in value.known:
                value.known[Real] = _chosen_real(value.flag, value.then, value.otherwise)
            return value.known[Real]  # type: ignore[no-any-return]
        case Joined() | Piece():
            if (real := _reassembled(value, here)) is not None:
                return real
    return from_bits(as_int(value), fmt)


def _chosen_real(condition: Flag, *arms: Bits) -> Real:
    """A float that only some paths set is NaN on the others, so that they never look right."""
    then, otherwise = (
        as_real(float_const(math.nan, arm.width) if isinstance(arm, Undefined) else arm)
        for arm in arms
    )
    return then if then.node is otherwise.node else where(condition.condition, then, otherwise)


def _reassembled(value: Bits, here: str) -> Real | None:
    """The float operation that integer code spelled: abs, copysign, or a blend by bytes."""
    pieces = [piece for _, piece in pieces_of(value)]
    sources = [piece.source if isinstance(piece, Piece) else piece for piece in pieces]
    if all(isinstance(s, Float) and s.is_operand and s.width != value.width for s in sources):
        raise WrongSignature
    magnitude, sign = extract(value, 0, value.width - 1), extract(value, value.width - 1, 1)
    if isinstance(magnitude, Const):
        return _with_sign(as_real(Const(value.width, magnitude.number)), sign)
    if isinstance(magnitude, Piece) and (magnitude.low, magnitude.source.width) == (0, value.width):
        return _with_sign(as_real(magnitude.source, here), sign)
    flags = {piece.flag for piece in pieces if isinstance(piece, Choice)}
    if len(flags) != 1:
        return None
    (condition,) = flags
    arms = (join(assuming(piece, condition, holds) for piece in pieces) for holds in (True, False))
    return _chosen_real(condition, *arms)


def _with_sign(real: Real, sign: Bits) -> Real:
    if (source := _signed_float(sign)) is not None:
        return copysign(
            real, source if source.format is real.format else _unit(source, real.format)
        )
    bit = as_bit(sign)
    if isinstance(bit, Flag):
        return where(bit.condition, -abs(real), abs(real))
    return -abs(real) if bit == TRUE else abs(real)


def _unit(real: Real, fmt: Format) -> Real:
    return copysign(1, real).to(fmt)


def _signed_float(bit: Bits) -> Real | None:
    """The float whose sign this bit is."""
    if isinstance(bit, Piece) and bit.low == bit.source.width - 1 and is_float(bit.source):
        return as_real(bit.source)
    return None


def is_float(value: Bits) -> bool:
    while isinstance(value, Choice) and value.is_scalar:
        leads_on = isinstance(value.then, Float | Word) or getattr(value.then, "is_scalar", False)
        value = value.then if leads_on else value.otherwise
    return isinstance(value, Float)


def as_bit(value: Bits) -> Bits:
    """A string of one bit as a flag, unless it is constant or undefined."""
    if is_bit(value):
        return value
    if (source := _signed_float(value)) is not None:
        return flag(copysign(1, source) < 0)
    return flag(as_int(value) != 0)


def kind_for(width: int) -> Kind:
    if width > 64:
        raise Unreadable(f"it computes with an integer of {width} bits")
    return Kind.INT32 if width <= 32 else Kind.INT64


def held_width(width: int) -> int:
    return 32 if kind_for(width) is Kind.INT32 else 64


def word(value: Int, width: int) -> Word:
    """The low bits of an integer."""
    value = value.to(kind_for(width))
    return Word(width, value if width == held_width(width) else value & (1 << width) - 1)


def as_int(value: Bits) -> Int:
    """With zeros in the bits beyond its width."""
    kind = kind_for(value.width)
    match value:
        case Const():
            return integer(const(held_width(value.width), value.number).signed, kind)
        case Word():
            return value.integer
        case Float():
            return bits(as_real(value))
        case Flag():
            return where(value.condition, integer(1, kind), 0)
        case Piece():
            whole = as_int(value.source)
            return word(whole >> value.low if value.low else whole, value.width).integer
        case Joined():
            terms = [
                _widened(piece, kind) << low if low else _widened(piece, kind)
                for low, piece in pieces_of(value)
                if piece != Const(piece.width, 0)
            ]
            return reduce(or_, terms)
        case Choice():
            if Int not in value.known:
                value.known[Int] = _chosen_int(value)
            return value.known[Int]  # type: ignore[no-any-return]
        case Pointer():
            raise Unreadable("it uses an address as a number")
    raise Uninitialised


def _chosen_int(choice: Choice) -> Int:
    arms = [
        as_int(arm) for arm in (choice.then, choice.otherwise) if not isinstance(arm, Undefined)
    ]
    return arms[0] if len(arms) == 1 else where(choice.flag.condition, arms[0], arms[1])


def _widened(value: Bits, kind: Kind) -> Int:
    wide = as_int(value).to(kind)
    has_spread_its_sign = value.width == 32 and kind is Kind.INT64
    return wide & 0xFFFF_FFFF if has_spread_its_sign else wide


def as_signed(value: Bits) -> Int:
    """With copies of its sign in the bits beyond its width."""
    if isinstance(value, Const):
        return integer(value.signed, kind_for(value.width))
    if value.width == held_width(value.width):
        return as_int(value)
    sign = 1 << value.width - 1
    return (as_int(value) ^ sign) - sign
