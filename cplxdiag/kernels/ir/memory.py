"""Loads and stores. An object is one string of bits, and an address is an object and an offset."""

import math
from collections.abc import Sequence

from cplxdiag.graph.machine import gather
from cplxdiag.kernels.ir.bits import (
    Bits,
    Choice,
    Const,
    Float,
    Pointer,
    Undefined,
    Unreadable,
    WrongSignature,
    const,
)
from cplxdiag.kernels.ir.integers import compare, shift
from cplxdiag.kernels.ir.layout import POINTER_WIDTH, in_whole_bytes
from cplxdiag.kernels.ir.logic import constant_count, select
from cplxdiag.kernels.ir.module import Module
from cplxdiag.kernels.ir.slices import extract
from cplxdiag.kernels.ir.views import FORMATS, as_bit, as_int, float_of, kind_for, word

MOST_BYTES = 1 << 20
# How the names of the objects that hold operands and results start.
ARGUMENT = "argument"
# How many places an index that depends on the operands may choose among.
_MOST_PLACES = 4096
# Up to this many entries, selections are faster than a gather.
_SHORT_TABLE = 16


def start_of(base: str) -> Pointer:
    return Pointer(POINTER_WIDTH, base, Const(POINTER_WIDTH, 0))


class Memory:
    """The objects on one path. A global is among them only once it has been written."""

    def __init__(self, module: Module, objects: dict[str, Bits]) -> None:
        self._module, self._layout, self._objects = module, module.layout, objects

    def content(self, base: str) -> Bits:
        if base.startswith("@"):
            return self._objects.get(base) or in_whole_bytes(self._module.initial_value(base))
        if base not in self._objects:
            raise Unreadable("it uses a local variable of a function that has returned")
        return self._objects[base]

    def load(self, address: Bits, size: int, alignment: int = 1, is_float: bool = False) -> Bits:
        if isinstance(address, Choice):
            arms = (
                Undefined(8 * size)
                if constant_count(arm)
                else self.load(arm, size, alignment, is_float)
                for arm in (address.then, address.otherwise)
            )
            return select(address.flag, *arms)
        pointer = _checked(address)
        content = self.content(pointer.base)
        offsets = _possible_offsets(pointer, content, size, alignment)
        entries = [self._layout.read(content, offset, size) for offset in offsets]
        if isinstance(pointer.offset, Const):
            return entries[0]
        is_inside = compare("ule", pointer.offset, const(POINTER_WIDTH, offsets[-1]))
        index = shift("lshr", pointer.offset, Const(POINTER_WIDTH, offsets.step.bit_length() - 1))
        entry = _from_table(entries, index, is_float) or _entry(entries, index)
        return select(is_inside, entry, Undefined(8 * size))

    def store(self, address: Bits, value: Bits, alignment: int = 1) -> None:
        value = in_whole_bytes(value)
        size = value.width // 8
        if isinstance(address, Choice):
            for arm, taken in ((address.then, True), (address.otherwise, False)):
                if not constant_count(arm):
                    old = self.load(arm, size, alignment)
                    arms = (value, old) if taken else (old, value)
                    self.store(arm, select(address.flag, *arms), alignment)
            return
        pointer = _checked(address)
        content = self.content(pointer.base)
        for offset in _possible_offsets(pointer, content, size, alignment):
            is_here = compare("eq", pointer.offset, const(POINTER_WIDTH, offset))
            kept = select(is_here, value, self._layout.read(content, offset, size))
            content = self._layout.write(content, offset, kept)
        self._objects[pointer.base] = content


def _checked(address: Bits) -> Pointer:
    if not isinstance(address, Pointer):
        raise Unreadable("it follows a pointer that is null, unset or made from a number")
    return address


def _possible_offsets(pointer: Pointer, content: Bits, size: int, alignment: int) -> range:
    last = content.width // 8 - size
    if isinstance(pointer.offset, Const):
        offset = pointer.offset.signed
        offsets = range(offset, offset + (0 <= offset <= last))
    else:
        offsets = range(0, last + 1, min(alignment, size & -size))
    if not offsets and pointer.base.startswith(ARGUMENT):
        raise WrongSignature
    if not offsets:
        raise Unreadable("it reaches past the end of an array")
    if len(offsets) > _MOST_PLACES:
        raise Unreadable(f"it indexes an array of more than {_MOST_PLACES:,} elements")
    return offsets


def _from_table(entries: Sequence[Bits], index: Bits, is_float: bool) -> Bits | None:
    constants, width = [entry for entry in entries if isinstance(entry, Const)], entries[0].width
    if len(constants) < len(entries) or len(entries) <= _SHORT_TABLE or width > 64:
        return None
    place = as_int(extract(index, 0, 32))
    if is_float and not any(math.isnan(float_of(entry)) for entry in constants):
        return Float(width, gather([*map(float_of, constants)], place, FORMATS[width]))
    return word(gather([entry.number for entry in constants], place, kind_for(width)), width)


def _entry(entries: Sequence[Bits], index: Bits) -> Bits:
    """A tree of selections on the index's bits."""
    if len(entries) == 1:
        return entries[0]
    level = (len(entries) - 1).bit_length() - 1
    lower, upper = entries[: 1 << level], entries[1 << level :]
    return select(as_bit(extract(index, level, 1)), _entry(upper, index), _entry(lower, index))
