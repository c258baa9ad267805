"""A program as LLVM IR: one loop over explicit vectors, with no fast-math flags."""

from collections.abc import Sequence

from cplxdiag.engines.llvm.sinks import SINK_WRITERS, SinkWriter
from cplxdiag.engines.llvm.values import VALUES, ValueWriter
from cplxdiag.graph.nodes import Kind, Node
from cplxdiag.graph.primitives import Primitive
from cplxdiag.graph.schedule import rare_args, schedule, usual_args

# A node's register, or its several registers if they are read through RESULT nodes.
Registers = dict[Node, list[str]]


class Module(ValueWriter, SinkWriter):
    """`void run(i64 rows, i64 start, ptr buffers)`, where `self.buffers` says what each is.

    Arrays must be padded to a whole number of vectors. Sinks that reduce ignore the padding.
    """

    def __init__(self, roots: Sequence[Node], lanes: int) -> None:
        super().__init__(lanes)
        remaining = self._emit("sub i64 %rows, %row")
        filled = self._intrinsic("smin.i64", "i64", f"i64 {remaining}", f"i64 {lanes}")
        limit = self._splat(self._emit(f"trunc i64 {filled} to i32"), Kind.INT32)
        live = self._emit(f"icmp slt {self._vector(Kind.INT32)} {self._ramp('i32')}, {limit}")
        self._block(roots, {}, live)
        self._body += [
            f"%next = add i64 %row, {lanes}",
            "%more = icmp slt i64 %next, %rows",
            "br i1 %more, label %loop, label %done",
            "done:",
        ]
        for tally in self._tallies:
            self._count_keys(*tally)
        self.text = "\n".join(
            [
                *self._globals,
                "define void @run(i64 %rows, i64 %start, ptr %buffers) nounwind {",
                "entry:",
                *self._entry,
                "br label %loop",
                "loop:",
                f"%row = phi i64 [0, %entry], [%next, %{self._label}]",
                *self._body,
                "ret void",
                "}",
                '!0 = !{!"branch_weights", i32 1, i32 20}',
            ]
        )

    def _block(self, roots: Sequence[Node], outer: Registers, live: str) -> Registers:
        registers = dict(outer)
        for node in schedule(roots, outer.keys()):
            args = [register for arg in usual_args(node) for register in registers[arg]]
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
        return registers

    def _rare_arm(self, node: Node, args: list[str], registers: Registers, live: str) -> list[str]:
        condition, *usual = args
        before = self._label
        after = self._enter_if_any(condition)
        if node.primitive is Primitive.ONLY:
            live = self._both(live, condition)
        inner = self._block(rare_args(node), registers, live)
        chosen = [
            (rare.type, self._select(rare.type, condition, inner[rare][0], otherwise), otherwise)
            for rare, otherwise in zip(rare_args(node), usual, strict=False)
        ]
        inside = self._label
        self._jump_to(after)
        return [
            self._emit(f"phi {self._vector(type)} [{mixed}, %{inside}], [{otherwise}, %{before}]")
            for type, mixed, otherwise in chosen
        ]
