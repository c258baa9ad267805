"""A program as LLVM IR: one loop over explicit vectors, with no fast-math flags."""

from collections.abc import Sequence

from cplxdiag.engines.llvm.sinks import SinkWriter
from cplxdiag.engines.llvm.writer import SCALARS
from cplxdiag.formats.floats import BINARY32, BINARY64, Format
from cplxdiag.graph.nodes import Kind, Node
from cplxdiag.graph.schedule import rare_args, schedule, usual_args

_FLOAT_INSTRUCTIONS = {
    **{op: f"f{op}" for op in ("add", "sub", "mul", "div", "neg")},
    **{op: f"fcmp o{op}" for op in ("lt", "le", "gt", "ge", "eq")},
    "ne": "fcmp une",
}
_INT_INSTRUCTIONS = {
    **{op: op for op in ("add", "sub", "mul", "and", "or", "xor", "shl")},
    **{op: f"icmp s{op}" for op in ("lt", "le", "gt", "ge")},
    **{op: f"icmp {op}" for op in ("eq", "ne")},
    "shr": "lshr",
    "sar": "ashr",
}
_FROM_FLOAT = {BINARY32: "fptrunc", BINARY64: "fpext", Kind.INT32: "fptosi", Kind.INT64: "fptosi"}
_FROM_INT = {BINARY32: "sitofp", BINARY64: "sitofp", Kind.INT32: "trunc", Kind.INT64: "sext"}
_INTRINSICS = {"abs": "fabs", "min": "smin", "max": "smax"}

# A node's register, or its several registers if they are read through `pick`.
Registers = dict[Node, list[str]]


class Module(SinkWriter):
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
            args = [registers[arg][0] for arg in usual_args(node) if registers[arg]]
            if rare_args(node):
                registers[node] = self._rare_arm(node, args, registers, live)
            elif node.op == "pick":
                registers[node] = [registers[node.args[0]][node.literal]]
            elif node.type is Kind.NONE:
                getattr(self, f"_{node.op}")(node, args, live)
                registers[node] = []
            else:
                registers[node] = [self._value(node, args)]
        return registers

    def _value(self, node: Node, args: list[str]) -> str:
        op, vector = node.op, self._vector(node.type)
        if op == "const":
            return f"splat ({self._scalar_constant(node.literal, node.type)})"
        if op in ("input", "parameter", "index", "convert"):
            register: str = getattr(self, f"_{op}")(node, args)
            return register
        if op == "where":
            return self._select(node.type, *args)
        if op == "not":
            return self._emit(f"xor {vector} {args[0]}, splat (i1 1)")
        source = node.args[0].type
        if op == "bitcast":
            return self._emit(f"bitcast {self._vector(source)} {args[0]} to {vector}")
        if op == "product_error":
            product = self._emit(f"fmul {vector} {args[0]}, {args[1]}")
            op, args = "fma", [*args, self._emit(f"fneg {vector} {product}")]
        if op in ("min", "max") and isinstance(source, Format):
            test = "olt" if op == "min" else "ogt"
            return self._select(
                source, self._emit(f"fcmp {test} {vector} {', '.join(args)}"), *args
            )
        instructions = _FLOAT_INSTRUCTIONS if isinstance(source, Format) else _INT_INSTRUCTIONS
        if op in instructions:
            return self._emit(f"{instructions[op]} {self._vector(source)} {', '.join(args)}")
        name = f"{_INTRINSICS.get(op, op)}.{self._suffix(source)}"
        return self._intrinsic(name, vector, *(f"{vector} {arg}" for arg in args))

    def _convert(self, node: Node, args: list[str]) -> str:
        source, target = node.args[0].type, node.type
        instruction = (_FROM_FLOAT if isinstance(source, Format) else _FROM_INT)[target]
        vector = self._vector(target)
        converted = self._emit(f"{instruction} {self._vector(source)} {args[0]} to {vector}")
        # A NaN gives an arbitrary integer, in a row that is then overruled. It must not be poison.
        return self._emit(f"freeze {vector} {converted}") if instruction == "fptosi" else converted

    def _input(self, node: Node, args: list[str]) -> str:
        name, part = node.literal
        width = 1 if part is None else 2
        stored = f"<{width * self.lanes} x {SCALARS[node.type][0]}>"
        loaded = self._emit(f"load {stored}, ptr {self._at_row(name, node.type, width)}, align 4")
        if part is None:
            return loaded
        return self._shuffle(stored, loaded, "poison", range(part, 2 * self.lanes, 2))

    def _parameter(self, node: Node, args: list[str]) -> str:
        return self._splat(self._emit(f"load i64, ptr {self._buffer(node)}"), Kind.INT64)

    def _index(self, node: Node, args: list[str]) -> str:
        first = self._splat(self._emit("add i64 %start, %row"), Kind.INT64)
        return self._emit(f"add {self._vector(Kind.INT64)} {first}, {self._ramp('i64')}")

    def _rare_arm(self, node: Node, args: list[str], registers: Registers, live: str) -> list[str]:
        condition, *usual = args
        before = self._label
        after = self._enter_if_any(condition)
        if node.op == "only":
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
