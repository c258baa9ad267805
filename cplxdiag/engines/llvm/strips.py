"""Loops over a strip of rows, and the scratch memory through which they pass values."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from cplxdiag.engines.llvm.masks import MaskWriter
from cplxdiag.engines.llvm.writer import SCALARS
from cplxdiag.engines.protocol import DTYPES
from cplxdiag.graph.nodes import Kind, Type

# Few enough to stay in the nearest cache, and for one integer to hold a bit for each.
STRIP_ROWS = 64


class Slot(NamedTuple):
    """Room for one value of each row of the strip."""

    offset: int
    type: Type
    holds_masks: bool


class StripWriter(MaskWriter):
    def __init__(self, lanes: int, has_mask_registers: bool) -> None:
        super().__init__(lanes, has_mask_registers)
        self.scratch_bytes = 0
        self._free_offsets: dict[int, list[int]] = {4: [], 8: []}
        # Within `_packed_rows`, the place in the strip of each lane's row.
        self._places: list[str] = []

    @contextmanager
    def _each_vector(self, length: str) -> Iterator[None]:
        before, name = self._label, f"stage{next(self._numbers)}"
        self._jump_to(name)
        self._place = self._emit(f"phi i64 [0, %{before}], [%{name}.next, %{name}.end]")
        self._row = self._emit(f"add i64 %strip, {self._place}")
        yield
        self._jump_to(f"{name}.end")
        self._body.append(f"%{name}.next = add i64 {self._place}, {self.lanes}")
        self._branch(self._emit(f"icmp slt i64 %{name}.next, {length}"), name, f"{name}.done")

    @contextmanager
    def _packed_rows(self, chosen: str) -> Iterator[None]:
        """Loop over the rows that have a bit in `chosen`. Spare lanes repeat the last one."""
        before, name = self._label, f"packed{next(self._numbers)}"
        self._jump_to(name)
        left = self._emit(f"phi i64 [{chosen}, %{before}], [%{name}.left, %{name}.end]")
        self._branch(self._emit(f"icmp eq i64 {left}, 0"), f"{name}.done", f"{name}.body")
        zeros_above = self._intrinsic("ctlz.i64", "i64", f"i64 {left}", "i1 1")
        last = self._emit(f"lshr i64 {1 << 63}, {zeros_above}")
        for _ in range(self.lanes):
            some = self._emit(f"or i64 {left}, {last}")
            self._places.append(self._intrinsic("cttz.i64", "i64", f"i64 {some}", "i1 1"))
            left = self._emit(f"and i64 {left}, {self._emit(f'sub i64 {left}, 1')}")
        self._body.append(f"%{name}.left = add i64 {left}, 0")
        yield
        self._jump_to(f"{name}.end")
        self._places, self._label = [], f"{name}.done"
        self._body += [f"br label %{name}", f"{self._label}:"]

    def _branch(self, holds: str, then: str, otherwise: str) -> None:
        """Go on writing at `otherwise`."""
        self._body += [f"br i1 {holds}, label %{then}, label %{otherwise}", f"{otherwise}:"]
        self._label = otherwise

    def _new_slot(self, type: Type, value: str) -> Slot:
        """A mask takes 64 bits a row if `value` is a wide one, and else 32."""
        held = type if type is not Kind.BOOL else Kind.INT64 if value in self._wide else Kind.INT32
        free = self._free_offsets[_size(held)]
        if not free:
            free.append(self.scratch_bytes)
            self.scratch_bytes += STRIP_ROWS * _size(held)
        return Slot(free.pop(), held, type is Kind.BOOL)

    def _release(self, slots: Sequence[Slot]) -> None:
        for slot in slots:
            self._free_offsets[_size(slot.type)].append(slot.offset)

    def _save(self, slot: Slot, value: str) -> None:
        vector, scalar = self._vector(slot.type), SCALARS[slot.type].name
        if slot.holds_masks and isinstance(slot.type, Kind):
            value = self._resized(value, slot.type)
        if not self._places:
            self._body.append(f"store {vector} {value}, ptr {self._in(slot, self._place)}, align 4")
        for lane, place in enumerate(self._places):
            element = self._emit(f"extractelement {vector} {value}, i32 {lane}")
            self._body.append(f"store {scalar} {element}, ptr {self._in(slot, place)}")

    def _load(self, slot: Slot) -> str:
        vector, scalar, value = self._vector(slot.type), SCALARS[slot.type].name, "poison"
        if not self._places:
            value = self._emit(f"load {vector}, ptr {self._in(slot, self._place)}, align 4")
        for lane, place in enumerate(self._places):
            element = self._emit(f"load {scalar}, ptr {self._in(slot, place)}")
            value = self._emit(f"insertelement {vector} {value}, {scalar} {element}, i32 {lane}")
        if slot.holds_masks and slot.type is Kind.INT64:
            self._wide.add(value)
        elif slot.holds_masks:
            value = self._resized(value, self._narrow, held=Kind.INT32)
        return value

    def _in(self, slot: Slot, place: str) -> str:
        here = self._emit(f"getelementptr {SCALARS[slot.type].name}, ptr %scratch, i64 {place}")
        return self._emit(f"getelementptr i8, ptr {here}, i64 {slot.offset}")


def _size(type: Type) -> int:
    return DTYPES[type].itemsize
