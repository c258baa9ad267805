"""Conditions as LLVM IR.

A CPU without mask registers compares into lanes of all ones or all zeros. Given vectors of single
bits, LLVM would pack and unpack those at nearly every step, so a mask stays as wide as it was made.
"""

from cplxdiag.engines.llvm.writer import SCALARS, Writer
from cplxdiag.formats.floats import BINARY64
from cplxdiag.graph.nodes import Kind, Type


class MaskWriter(Writer):
    def __init__(self, lanes: int, has_mask_registers: bool) -> None:
        super().__init__(lanes)
        # The lanes of any mask that is not among the wide ones, which have 64 bits.
        self._narrow = Kind.BOOL if has_mask_registers else Kind.INT32
        self._wide: set[str] = set()

    def _mask_kind(self, type: Type) -> Kind:
        """That of a mask which compares or selects values of this type."""
        is_wide = self._narrow is Kind.INT32 and type in (BINARY64, Kind.INT64)
        return Kind.INT64 if is_wide else self._narrow

    def _new_mask(self, instruction: str, kind: Kind) -> str:
        mask = self._emit(instruction)
        if kind is Kind.INT64:
            self._wide.add(mask)
        return mask

    def _resized(self, mask: str, kind: Kind, held: Kind | None = None) -> str:
        held = held or (Kind.INT64 if mask in self._wide else self._narrow)
        if held is kind:
            return mask
        change = "sext" if held.bits < kind.bits else "trunc"
        return self._new_mask(f"{change} {self._vector(held)} {mask} to {self._vector(kind)}", kind)

    def _compare(self, test: str, type: Type, left: str, right: str) -> str:
        holds = self._emit(f"{test} {self._vector(type)} {left}, {right}")
        return self._resized(holds, self._mask_kind(type), Kind.BOOL)

    def _bits(self, mask: str, type: Type | None = None) -> str:
        """As a vector of single bits, for use on values of this type."""
        kind = self._mask_kind(type or (Kind.INT64 if mask in self._wide else Kind.INT32))
        if kind is Kind.BOOL:
            return mask
        lanes = self._resized(mask, kind)
        return self._emit(f"icmp slt {self._vector(kind)} {lanes}, zeroinitializer")

    def _constant_mask(self, holds: bool) -> str:
        return f"splat ({SCALARS[self._narrow].name} {-holds})"

    def _logic(self, instruction: str, first: str, second: str) -> str:
        kind = Kind.INT64 if {first, second} <= self._wide else self._narrow
        first, second = self._resized(first, kind), self._resized(second, kind)
        return self._new_mask(f"{instruction} {self._vector(kind)} {first}, {second}", kind)

    def _negated(self, mask: str) -> str:
        kind = Kind.INT64 if mask in self._wide else self._narrow
        ones = f"splat ({SCALARS[kind].name} -1)"
        return self._new_mask(f"xor {self._vector(kind)} {mask}, {ones}", kind)

    def _select(self, type: Type, mask: str, then: str, otherwise: str) -> str:
        if type is Kind.BOOL:
            type = self._narrow
            then, otherwise = self._resized(then, type), self._resized(otherwise, type)
        vector, holds = self._vector(type), f"{self._vector(Kind.BOOL)} {self._bits(mask, type)}"
        return self._emit(f"select {holds}, {vector} {then}, {vector} {otherwise}")

    def _as_integer(self, mask: str) -> str:
        """64 bits, of which each lane sets one."""
        packed = self._emit(
            f"bitcast {self._vector(Kind.BOOL)} {self._bits(mask)} to i{self.lanes}"
        )
        return self._emit(f"zext i{self.lanes} {packed} to i64")

    def _enter_if_any(self, mask: str) -> str:
        """Open a block that runs if any lane holds, and return the label that follows it."""
        return self._enter_if(self._emit(f"icmp ne i64 {self._as_integer(mask)}, 0"))
