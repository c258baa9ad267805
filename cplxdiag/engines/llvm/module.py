"""A program as LLVM IR: loops over explicit vectors, with no fast-math flags."""

from collections.abc import Sequence, Set
from typing import NamedTuple

from cplxdiag.engines.llvm.sinks import SINK_WRITERS, SinkWriter
from cplxdiag.engines.llvm.stages import Stage, stages
from cplxdiag.engines.llvm.values import VALUES, ValueWriter
from cplxdiag.engines.llvm.writer import SCALARS
from cplxdiag.engines.protocol import DTYPES
from cplxdiag.graph.nodes import Kind, Node, Type
from cplxdiag.graph.primitives import Primitive
from cplxdiag.graph.schedule import rare_args, schedule, usual_args

# A node's register, or its several registers if they are read through RESULT nodes.
Registers = dict[Node, list[str]]

# So many vectors go through each stage together. What they pass on stays in the nearest cache.
_STRIP = 8


class _Slot(NamedTuple):
    """Room in the scratch memory for one value of each row of a strip."""

    offset: int
    type: Type
    holds_masks: bool


class Module(ValueWriter, SinkWriter):
    """`void run(i64 rows, i64 start, ptr buffers, ptr scratch)`.

    `self.buffers` says what each buffer is, and `self.scratch_bytes` how much scratch it needs.
    Arrays must be padded to a whole number of vectors. Sinks that reduce ignore the padding.
    """

    def __init__(self, roots: Sequence[Node], lanes: int, has_mask_registers: bool) -> None:
        super().__init__(lanes, has_mask_registers)
        self.scratch_bytes = 0
        self._slots: dict[Node, list[_Slot]] = {}
        self._free_offsets: dict[int, list[int]] = {1: [], 4: [], 8: []}
        self._body.append(f"%next = add i64 %strip, {_STRIP * lanes}")
        end = self._intrinsic("smin.i64", "i64", "i64 %next", "i64 %rows")
        length = self._emit(f"sub i64 {end}, %strip")
        all_stages = stages(roots)
        passed_on = {node for stage in all_stages for node in stage.last_reads}
        for stage in all_stages:
            self._stage(stage, passed_on, length)
        self._body += ["%more = icmp slt i64 %next, %rows", "br i1 %more, label %loop, label %done"]
        self._body.append("done:")
        for tally in self._tallies:
            self._count_keys(*tally)
        self.text = "\n".join(
            [
                *self._globals,
                "define void @run(i64 %rows, i64 %start, ptr %buffers, ptr noalias %scratch)",
                "nounwind {",
                "entry:",
                *self._entry,
                "br label %loop",
                "loop:",
                f"%strip = phi i64 [0, %entry], [%next, %{self._label}]",
                *self._body,
                "ret void",
                "}",
                '!0 = !{!"branch_weights", i32 1, i32 20}',
            ]
        )

    def _stage(self, stage: Stage, passed_on: Set[Node], length: str) -> None:
        before, name = self._label, f"stage{next(self._numbers)}"
        self._jump_to(name)
        self._place = self._emit(f"phi i64 [0, %{before}], [%{name}.next, %{name}.end]")
        self._row = self._emit(f"add i64 %strip, {self._place}")
        remaining = self._emit(f"trunc i64 {self._emit(f'sub i64 {length}, {self._place}')} to i32")
        limit = self._splat(remaining, Kind.INT32)
        live = self._compare("icmp slt", Kind.INT32, self._ramp("i32"), limit)
        registers: Registers = {}
        for node in stage.nodes:
            self._write(node, registers, live)
            if node in passed_on:
                self._save(node, registers[node])
        for node in stage.last_reads:
            for slot in self._slots.pop(node):
                self._free_offsets[DTYPES[slot.type].itemsize].append(slot.offset)
        self._jump_to(f"{name}.end")
        self._body.append(f"%{name}.next = add i64 {self._place}, {self.lanes}")
        more = self._emit(f"icmp slt i64 %{name}.next, {length}")
        self._label = f"{name}.done"
        self._body += [f"br i1 {more}, label %{name}, label %{self._label}", f"{self._label}:"]

    def _write(self, node: Node, registers: Registers, live: str) -> None:
        args = [each for arg in usual_args(node) for each in self._read(arg, registers)]
        if rare_args(node):
            registers[node] = self._rare_arm(node, args, registers, live)
        elif node.primitive is Primitive.RESULT:
            registers[node] = [args[node.literal]]
        elif node.primitive in SINK_WRITERS:
            SINK_WRITERS[node.primitive](self, node, live, *args)
            registers[node] = []
        else:
            written = VALUES[node.primitive](self, node, *args)
            registers[node] = [written] if isinstance(written, str) else written

    def _read(self, node: Node, registers: Registers) -> list[str]:
        if node not in registers and node.args:
            registers[node] = [self._load(slot) for slot in self._slots[node]]
        elif node not in registers:
            self._write(node, registers, live="")
        return registers[node]

    def _rare_arm(self, node: Node, args: list[str], registers: Registers, live: str) -> list[str]:
        # A phi has one type, so masks pass through it narrow.
        condition, usual = args[0], [self._resized(value, self._narrow) for value in args[1:]]
        before = self._label
        after = self._enter_if_any(condition)
        if node.primitive is Primitive.ONLY:
            live = self._logic("and", live, condition)
        inner = dict(registers)
        for step in schedule(rare_args(node), registers.keys() | self._slots.keys()):
            self._write(step, inner, live)
        chosen = [
            self._select(rare.type, condition, self._read(rare, inner)[0], otherwise)
            for rare, otherwise in zip(rare_args(node), usual, strict=False)
        ]
        inside = self._label
        self._jump_to(after)
        vectors = (
            self._vector(self._held_as(*pair)) for pair in zip(_types(node), usual, strict=False)
        )
        return [
            self._emit(f"phi {vector} [{mixed}, %{inside}], [{otherwise}, %{before}]")
            for vector, mixed, otherwise in zip(vectors, chosen, usual, strict=True)
        ]

    def _save(self, node: Node, values: list[str]) -> None:
        self._slots[node] = []
        for type, value in zip(_types(node), values, strict=True):
            held = self._held_as(type, value)
            free = self._free_offsets[DTYPES[held].itemsize]
            if not free:
                free.append(self.scratch_bytes)
                self.scratch_bytes += _STRIP * self.lanes * DTYPES[held].itemsize
            slot = _Slot(free.pop(), held, type is Kind.BOOL)
            self._slots[node].append(slot)
            self._body.append(f"store {self._vector(held)} {value}, ptr {self._in(slot)}, align 1")

    def _load(self, slot: _Slot) -> str:
        load = f"load {self._vector(slot.type)}, ptr {self._in(slot)}, align 1"
        if slot.holds_masks and isinstance(slot.type, Kind):
            return self._new_mask(load, slot.type)
        return self._emit(load)

    def _in(self, slot: _Slot) -> str:
        here = self._emit(
            f"getelementptr {SCALARS[slot.type].name}, ptr %scratch, i64 {self._place}"
        )
        return self._emit(f"getelementptr i8, ptr {here}, i64 {slot.offset}")


def _types(node: Node) -> list[Type]:
    """Of its registers."""
    if node.primitive is Primitive.CALL:
        return [node.operand_type] * int(node.literal.results)
    return [rare.type for rare in rare_args(node)] or [node.type]
