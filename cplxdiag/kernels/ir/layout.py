"""LLVM's types, and where their parts lie in a string of bits."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from cplxdiag.kernels.ir.bits import Bits, Const, Unreadable, const
from cplxdiag.kernels.ir.integers import arithmetic, resize
from cplxdiag.kernels.ir.slices import extract, join, replace

POINTER_WIDTH = 64


class Sort(Enum):
    INTEGER = auto()
    FLOAT = auto()
    POINTER = auto()
    VECTOR = auto()
    ARRAY = auto()
    STRUCT = auto()
    # void, labels and metadata, and the floats that are not IEEE 754's binary16, 32 or 64.
    OTHER = auto()


class Type(NamedTuple):
    sort: Sort
    width: int  # in bits
    alignment: int = 1  # in bytes, as are sizes and offsets
    # A struct's fields, or the one element type of an array or a vector.
    members: tuple["Type", ...] = ()
    offsets: tuple[int, ...] = ()
    name: str = ""

    @property
    def stored_size(self) -> int:
        return -(-self.width // 8)

    @property
    def size(self) -> int:
        return _rounded_up(self.stored_size, self.alignment)

    @property
    def lane(self) -> "Type":
        return self.members[0] if self.sort is Sort.VECTOR else self

    def member(self, index: int) -> tuple["Type", int]:
        """Its type and its offset."""
        if self.sort is Sort.STRUCT:
            return self.members[index], self.offsets[index]
        return self.members[0], index * self.members[0].size

    def scalars(self) -> set["Type"]:
        return {scalar for member in self.members for scalar in member.scalars()} or {self}


def _rounded_up(number: int, unit: int) -> int:
    return -(-number // unit) * unit


class Layout:
    """A module's byte order and alignments, from its `target datalayout`."""

    def __init__(self, description: str) -> None:
        entries = [entry.split(":") for entry in description.split("-")]
        self.big_endian = ["E"] in entries
        self._alignments = {"i64": 4} | {
            name: int(numbers[0]) // 8 for name, *numbers in entries if name[:1] in ("i", "f", "v")
        }
        if any(entry[0] == "p" and int(entry[1]) != POINTER_WIDTH for entry in entries):
            raise Unreadable("its pointers are not of 64 bits")

    def _alignment(self, letter: str, width: int) -> int:
        natural = 1 << (-(-width // 8) - 1).bit_length()
        most = self._alignments["i64"] if letter == "i" else natural
        return self._alignments.get(f"{letter}{width}", min(natural, most))

    def scalar(self, sort: Sort, width: int, name: str) -> Type:
        letter = {Sort.INTEGER: "i", Sort.POINTER: "p"}.get(sort, "f")
        return Type(sort, width, self._alignment(letter, width), name=name)

    def vector(self, count: int, lane: Type) -> Type:
        width = count * lane.width
        return Type(Sort.VECTOR, width, self._alignment("v", width), (lane,))

    def array(self, count: int, element: Type) -> Type:
        return Type(Sort.ARRAY, 8 * count * element.size, element.alignment, (element,))

    def struct(self, fields: Sequence[Type], packed: bool) -> Type:
        offsets, end = [], 0
        for field in fields:
            offsets.append(end if packed else _rounded_up(end, field.alignment))
            end = offsets[-1] + field.size
        alignment = 1 if packed else max((field.alignment for field in fields), default=1)
        width = 8 * _rounded_up(end, alignment)
        return Type(Sort.STRUCT, width, alignment, tuple(fields), tuple(offsets))

    def lanes(self, value: Bits, width: int) -> list[Bits]:
        """In the order of their addresses."""
        lanes = [extract(value, low, width) for low in range(0, value.width, width)]
        return lanes[::-1] if self.big_endian else lanes

    def from_lanes(self, lanes: Iterable[Bits]) -> Bits:
        return join(reversed([*lanes]) if self.big_endian else lanes)

    def lowest_bit(self, whole: Bits, offset: int, size: int) -> int:
        """Of the bytes at this offset."""
        return whole.width - 8 * (offset + size) if self.big_endian else 8 * offset

    def read(self, whole: Bits, offset: int, size: int) -> Bits:
        return extract(whole, self.lowest_bit(whole, offset, size), 8 * size)

    def write(self, whole: Bits, offset: int, value: Bits) -> Bits:
        value = in_whole_bytes(value)
        return replace(whole, self.lowest_bit(whole, offset, value.width // 8), value)


def in_whole_bytes(value: Bits) -> Bits:
    return resize(value, _rounded_up(value.width, 8))


def element_address(base: Bits, pointee: Type, indices: Sequence[Bits]) -> Bits:
    """getelementptr."""
    current = Type(Sort.ARRAY, 0, members=(pointee,))
    for index in indices:
        if isinstance(index, Const):
            current, offset = current.member(index.signed)
            distance: Bits = const(POINTER_WIDTH, offset)
        else:
            current = current.members[0]
            stride = const(POINTER_WIDTH, current.size)
            distance = arithmetic("mul", resize(index, POINTER_WIDTH, signed=True), stride)
        base = arithmetic("add", base, distance)
    return base
