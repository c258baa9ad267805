"""and, or and xor. A constant mask only cuts and joins bits, and a chosen one selects."""

from cplxdiag.kernels.ir.bits import Bits, Choice, Const, Float, Joined, Undefined, const
from cplxdiag.kernels.ir.integers import OPERATORS, by_arms, is_few
from cplxdiag.kernels.ir.logic import both, either, negation, select
from cplxdiag.kernels.ir.slices import extract, join
from cplxdiag.kernels.ir.views import (
    as_bit,
    as_int,
    as_real,
    is_float,
    word,
)


def bitwise(opcode: str, a: Bits, b: Bits) -> Bits:
    """and, or or xor, of any width: lanes do not matter to them."""
    if isinstance(a, Const) and isinstance(b, Const):
        return Const(a.width, OPERATORS[opcode](a.number, b.number))
    if isinstance(a, Const):
        a, b = b, a
    zeros, ones = const(a.width, 0), const(a.width, -1)
    if b == (ones if opcode == "and" else zeros):
        return a
    if opcode != "xor" and b in (zeros, ones):
        return b
    if isinstance(a, Undefined) and not isinstance(b, Const):
        return a
    for value in (a, b):
        if isinstance(value, Joined):
            return _in_two(
                opcode, a, b, sum(p.width for p in value.pieces[: len(value.pieces) // 2])
            )
    if a.width == 1:
        return _logical(opcode, as_bit(a), as_bit(b))
    if choice := _blend(a, b):
        return by_arms(lambda a, b: bitwise(opcode, a, b), choice, a, b)
    if isinstance(b, Const) and opcode == "xor" and b.signed == -b.number and is_float(a):
        return Float(a.width, -as_real(a))
    if isinstance(b, Const) and opcode != "xor" and _runs(b) <= 3:
        return _in_two(opcode, a, b, _lowest_run(b))
    if isinstance(a, Undefined) or isinstance(b, Undefined):
        return Undefined(a.width)
    return word(OPERATORS[opcode](as_int(a), as_int(b)), a.width)


def _in_two(opcode: str, a: Bits, b: Bits, cut: int) -> Bits:
    spans = (0, cut), (cut, a.width - cut)
    return join(bitwise(opcode, extract(a, *span), extract(b, *span)) for span in spans)


def _changes(mask: Const) -> int:
    """A bit is set where the mask's next higher bit differs from its own."""
    return const(mask.width - 1, mask.number ^ mask.number >> 1).number


def _runs(mask: Const) -> int:
    return _changes(mask).bit_count() + 1


def _lowest_run(mask: Const) -> int:
    return (_changes(mask) & -_changes(mask)).bit_length()


def _blend(a: Bits, b: Bits) -> Bits | None:
    """A choice that acts as a mask, as both do in (x & mask) | (y & ~mask)."""
    for choice, other in ((a, b), (b, a)):
        if not isinstance(choice, Choice):
            continue
        is_mask = choice.constants == 2 or (is_few(choice) and isinstance(other, Const))
        is_masked = Const(a.width, 0) in (choice.then, choice.otherwise)
        same_test = isinstance(other, Choice) and other.flag == choice.flag
        if is_mask or (is_masked and same_test) or choice.width > 64:
            return choice
    return None


def _logical(opcode: str, a: Bits, b: Bits) -> Bits:
    if opcode == "xor":
        return select(b, negation(a), a)
    return both(a, b) if opcode == "and" else either(a, b)
