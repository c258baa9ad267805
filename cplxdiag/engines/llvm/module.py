"""A program as LLVM IR: loops over explicit vectors, with no fast-math flags."""

from collections.abc import Sequence, Set
from itertools import repeat

from cplxdiag.engines.llvm.sinks import SINK_WRITERS, SinkWriter
from cplxdiag.engines.llvm.stages import Stage, stages
from cplxdiag.engines.llvm.strips import STRIP_ROWS, Slot, StripWriter
from cplxdiag.engines.llvm.values import VALUES, ValueWriter
from cplxdiag.graph.nodes import Kind, Node, Type
from cplxdiag.graph.primitives import Primitive
from cplxdiag.graph.schedule import rare_args, schedule, usual_args

# A node's register, or its several registers if they are read through RESULT nodes.
Registers = dict[Node, list[str]]


class Module(ValueWriter, SinkWriter, StripWriter):
    """`void run(i64 rows, i64 start, ptr buffers, ptr scratch)`.

    `self.buffers` says what each buffer is, and `self.scratch_bytes` how much scratch it needs.
    Arrays must be padded to a whole number of vectors. Sinks that reduce ignore the padding.
    """

    def __init__(self, roots: Sequence[Node], lanes: int, has_mask_registers: bool) -> None:
        super().__init__(lanes, has_mask_registers)
        self._slots: dict[Node, list[Slot]] = {}
        self._body.append(f"%next = add i64 %strip, {STRIP_ROWS}")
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
        for node in stage.packed:
            self._packed_arm(node, length)
        with self._each_vector(length):
            remaining = self._emit(f"sub i64 {length}, {self._place}")
            limit = self._splat(self._emit(f"trunc i64 {remaining} to i32"), Kind.INT32)
            live = self._compare("icmp slt", Kind.INT32, self._ramp("i32"), limit)
            registers: Registers = {}
            for node in stage.nodes:
                self._write(node, registers, live)
                if node in passed_on:
                    self._pass_on(node, registers[node])
        for node in stage.last_reads:
            self._release(self._slots.pop(node))

    def _pass_on(self, node: Node, values: Sequence[str]) -> None:
        self._slots[node] = list(map(self._new_slot, _types(node), values))
        for slot, value in zip(self._slots[node], values, strict=True):
            self._save(slot, value)

    def _packed_arm(self, node: Node, length: str) -> None:
        """Give every row the usual values, and then overwrite those of the arm's rows."""
        chosen = f"%chosen{next(self._numbers)}"
        self._entry.append(f"{chosen} = alloca i64")
        self._body.append(f"store i64 0, ptr {chosen}")
        with self._each_vector(length):
            condition, *usual = (self._read(arg, {})[0] for arg in usual_args(node))
            self._pass_on(node, usual)
            rows = self._emit(f"shl i64 {self._as_integer(condition)}, {self._place}")
            self._update("i64", chosen, rows)
        with self._packed_rows(self._emit(f"load i64, ptr {chosen}")):
            values = self._arm_values(node, {}, live="")
            for slot, value in zip(self._slots[node], values, strict=True):
                self._save(slot, value)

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
        rare = self._arm_values(node, registers, live)
        chosen = list(map(self._select, _types(node), repeat(condition), rare, usual))
        inside = self._label
        self._jump_to(after)
        kinds = (self._narrow if type is Kind.BOOL else type for type in _types(node))
        return [
            self._emit(f"phi {self._vector(type)} [{mixed}, %{inside}], [{otherwise}, %{before}]")
            for type, mixed, otherwise in zip(kinds, chosen, usual, strict=False)
        ]

    def _arm_values(self, node: Node, outer: Registers, live: str) -> list[str]:
        registers = dict(outer)
        for step in schedule(rare_args(node), outer.keys() | self._slots.keys()):
            self._write(step, registers, live)
        return [value for rare in rare_args(node) for value in self._read(rare, registers)]


def _types(node: Node) -> list[Type]:
    """Of its registers."""
    if node.primitive is Primitive.CALL:
        return [node.operand_type] * int(node.literal.results)
    return [rare.type for rare in rare_args(node)] or [node.type]
