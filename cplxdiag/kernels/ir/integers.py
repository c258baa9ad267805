"""LLVM's integer instructions. Constants fold, and fixed shifts only cut and join bits."""

import operator
from collections.abc import Callable
from typing import Any

from cplxdiag.formats.floats import BINARY64
from cplxdiag.graph.machine import Int, truncate
from cplxdiag.kernels.ir.bits import (
    FALSE,
    TRUE,
    Bits,
    Choice,
    Const,
    Flag,
    Pointer,
    Undefined,
    Unreadable,
    const,
)
from cplxdiag.kernels.ir.logic import assuming, flag, negation, select
from cplxdiag.kernels.ir.slices import extract, join
from cplxdiag.kernels.ir.views import (
    as_bit,
    as_int,
    as_signed,
    held_width,
    word,
)

Operation = Callable[[Bits, Bits], Bits]

# An operation is done on each arm of a choice among up to this many constants.
_FEW_CONSTANTS = 32

OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "xor")},
    **{name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")},
    "and": operator.and_,
    "or": operator.or_,
}


def is_few(value: Bits) -> bool:
    return isinstance(value, Choice) and 0 < value.constants <= _FEW_CONSTANTS


def by_arms(operation: Operation, choice: Bits, a: Bits, b: Bits) -> Bits:
    assert isinstance(choice, Choice)
    then, otherwise = (
        operation(assuming(a, choice.flag, holds), assuming(b, choice.flag, holds))
        for holds in (True, False)
    )
    return select(choice.flag, then, otherwise)


def _open_choice(a: Bits, b: Bits) -> Bits | None:
    """A choice whose arms are worth taking one by one, since each then folds."""
    for choice, other in ((a, b), (b, a)):
        if (is_few(choice) and isinstance(other, Const)) or _chooses_address(choice):
            return choice
    return None


def _chooses_address(value: Bits) -> bool:
    if not isinstance(value, Choice) or value.is_scalar or value.constants:
        return False
    if Pointer not in value.known:
        arms = value.then, value.otherwise
        value.known[Pointer] = any(isinstance(a, Pointer) or _chooses_address(a) for a in arms)
    return bool(value.known[Pointer])


def arithmetic(opcode: str, a: Bits, b: Bits) -> Bits:
    """add, sub or mul. They wrap around."""
    match a, b:
        case Const(), Const():
            return const(a.width, OPERATORS[opcode](a.number, b.number))
        case (Undefined(), _) | (_, Undefined()):
            return Undefined(a.width)
        case _, Const() if b.number == (opcode == "mul"):
            return a
        case Const(), _ if opcode != "sub":
            return arithmetic(opcode, b, a)
        case Pointer(), Pointer() if opcode == "sub" and a.base == b.base:
            return arithmetic(opcode, a.offset, b.offset)
    if choice := _open_choice(a, b):
        return by_arms(lambda a, b: arithmetic(opcode, a, b), choice, a, b)
    if isinstance(a, Pointer) and opcode != "mul":
        return Pointer(a.width, a.base, arithmetic(opcode, a.offset, b))
    return word(OPERATORS[opcode](as_int(a), as_int(b)), a.width)


def resize(value: Bits, width: int, signed: bool = False) -> Bits:
    """trunc, zext or sext."""
    added = width - value.width
    if added <= 0:
        narrowed = extract(value, 0, width)
        return as_bit(narrowed) if width == 1 else narrowed
    if isinstance(value, Undefined):
        return Undefined(width)
    if isinstance(value, Flag):
        return select(value, const(width, -1 if signed else 1), const(width, 0))
    if isinstance(value, Choice) and is_few(value):
        arms = (resize(arm, width, signed) for arm in (value.then, value.otherwise))
        return select(value.flag, *arms)
    sign = extract(value, value.width - 1, 1) if signed else FALSE
    if isinstance(sign, Const):
        return join([value, const(added, -sign.number)])
    return word(as_signed(value), width)


def shift(opcode: str, value: Bits, count: Bits) -> Bits:
    width = value.width
    if choice := _open_choice(value, count):
        return by_arms(lambda a, b: shift(opcode, a, b), choice, value, count)
    if isinstance(count, Const):
        kept = width - count.number
        if kept <= 0:
            return Undefined(width)
        if opcode == "shl":
            return join([Const(count.number, 0), extract(value, 0, kept)])
        upper = extract(value, count.number, kept)
        return resize(as_bit(upper) if kept == 1 else upper, width, signed=opcode == "ashr")
    # A count beyond the width is undefined. Most processors take it modulo the register's.
    places = as_int(count) & held_width(width) - 1
    if opcode == "ashr":
        return word(as_signed(value).shifted_with_sign(places), width)
    return word(as_int(value) << places if opcode == "shl" else as_int(value) >> places, width)


def divide(opcode: str, a: Bits, b: Bits) -> Bits:
    """sdiv, udiv, srem or urem. The quotient is rounded toward zero."""
    signed = opcode.startswith("s")
    if choice := _open_choice(a, b):
        return by_arms(lambda a, b: divide(opcode, a, b), choice, a, b)
    if b == Const(b.width, 0):
        return Undefined(a.width)
    if opcode.endswith("rem"):
        return arithmetic("sub", a, arithmetic("mul", divide(f"{opcode[0]}div", a, b), b))
    if isinstance(a, Const) and isinstance(b, Const):
        top, bottom = (a.signed, b.signed) if signed else (a.number, b.number)
        return const(a.width, abs(top) // abs(bottom) * (-1 if top * bottom < 0 else 1))
    if isinstance(b, Const) and b.signed > 0 and b.number.bit_count() == 1:
        places = Const(b.width, b.number.bit_length() - 1)
        if not signed:
            return shift("lshr", a, places)
        raised = arithmetic("add", a, Const(b.width, b.number - 1))
        return shift("ashr", select(compare("slt", a, Const(a.width, 0)), raised, a), places)
    if a.width > 32:
        raise Unreadable(f"it divides integers of {a.width} bits")
    # binary64 has 21 bits to spare, so its quotient is never rounded up to a whole number.
    divisor = select(compare("eq", b, Const(b.width, 0)), Const(b.width, 1), b)
    above, below = (as_int(resize(v, 64, signed)).to_real(BINARY64) for v in (a, divisor))
    return word(truncate(above / below), a.width)


def compare(predicate: str, a: Bits, b: Bits) -> Bits:
    test, signed = OPERATORS[predicate[-2:]], predicate.startswith("s")
    if choice := _open_choice(a, b):
        return by_arms(lambda a, b: compare(predicate, a, b), choice, a, b)
    match a, b:
        case Const(), Const():
            holds = test(a.signed, b.signed) if signed else test(a.number, b.number)
            return TRUE if holds else FALSE
        case (Undefined(), _) | (_, Undefined()):
            return Undefined(1)
        case Pointer(), Pointer() if a.base == b.base:
            return compare(predicate.replace("u", "s"), a.offset, b.offset)
        case (Pointer(), Pointer() | Const()) | (Const(), Pointer()) if predicate in ("eq", "ne"):
            return TRUE if predicate == "ne" else FALSE
        case _, Const() if (predicate, b.signed) in (("slt", 0), ("sgt", -1)):
            sign = as_bit(extract(a, a.width - 1, 1))
            return sign if predicate == "slt" else negation(sign)
    if signed:
        return flag(test(as_signed(a), as_signed(b)))
    if predicate in ("eq", "ne"):
        return flag(test(as_int(a), as_int(b)))
    return flag(test(_unsigned_order(a), _unsigned_order(b)))


def _unsigned_order(value: Bits) -> Int:
    """The graph compares integers as signed. Flipping their top bits gives the unsigned order."""
    return as_int(value) ^ -(1 << held_width(value.width) - 1)
