"""Each primitive that has a value, as LLVM IR. Each gets its node and operands' registers."""

from collections.abc import Callable
from functools import partial

from cplxdiag.engines.llvm.library import lane_loop
from cplxdiag.engines.llvm.masks import MaskWriter
from cplxdiag.engines.llvm.writer import SCALARS
from cplxdiag.formats.floats import BINARY32, BINARY64, Format
from cplxdiag.graph.nodes import Kind, Node
from cplxdiag.graph.primitives import Primitive

_FROM_FLOAT = {BINARY32: "fptrunc", BINARY64: "fpext", Kind.INT32: "fptosi", Kind.INT64: "fptosi"}
_FROM_INT = {BINARY32: "sitofp", BINARY64: "sitofp", Kind.INT32: "trunc", Kind.INT64: "sext"}


class ValueWriter(MaskWriter):
    def _instruction(self, node: Node, *args: str, real: str = "", integer: str = "") -> str:
        instruction = real if isinstance(node.operand_type, Format) else integer
        if node.operand_type is Kind.BOOL:
            return self._logic(instruction, *args)
        if node.type is Kind.BOOL:
            return self._compare(instruction, node.operand_type, *args)
        return self._emit(f"{instruction} {self._vector(node.operand_type)} {', '.join(args)}")

    def _function(self, node: Node, *args: str, name: str) -> str:
        vector = self._vector(node.type)
        typed = (f"{vector} {arg}" for arg in args)
        return self._intrinsic(f"{name}.{self._suffix(node.type)}", vector, *typed)

    def _extreme(self, node: Node, left: str, right: str, *, test: str, name: str) -> str:
        if not isinstance(node.type, Format):
            return self._function(node, left, right, name=name)
        vector, holds = self._vector(node.type), self._instruction(node, left, right, real=test)
        choice = f"{self._vector(Kind.BOOL)} {holds}, {vector} {left}, {vector} {right}"
        return self._emit(f"select {choice}")

    def _constant(self, node: Node) -> str:
        if node.type is Kind.BOOL:
            return self._constant_mask(node.literal)
        return f"splat ({self._scalar_constant(node.literal, node.type)})"

    def _where(self, node: Node, condition: str, then: str, otherwise: str) -> str:
        return self._select(node.type, condition, then, otherwise)

    def _not(self, node: Node, value: str) -> str:
        return self._negated(value)

    def _product_error(self, node: Node, left: str, right: str) -> str:
        product = self._instruction(node, left, right, real="fmul")
        negated = self._instruction(node, product, real="fneg")
        return self._function(node, left, right, negated, name="fma")

    def _bitcast(self, node: Node, value: str, instruction: str = "bitcast") -> str:
        source, target = self._vector(node.operand_type), self._vector(node.type)
        return self._emit(f"{instruction} {source} {value} to {target}")

    def _convert(self, node: Node, value: str) -> str:
        instruction = (_FROM_FLOAT if isinstance(node.operand_type, Format) else _FROM_INT)[
            node.type
        ]
        converted = self._bitcast(node, value, instruction)
        if instruction != "fptosi":
            return converted
        # A NaN gives an arbitrary integer, in a row that is then overruled. It must not be poison.
        return self._emit(f"freeze {self._vector(node.type)} {converted}")

    def _input(self, node: Node) -> str:
        name, part = node.literal.name, node.literal.part
        if node.type is Kind.BOOL:
            return self._flags(name)
        width = 1 if part is None else 2
        stored = f"<{width * self.lanes} x {SCALARS[node.type].name}>"
        loaded = self._emit(f"load {stored}, ptr {self._at_row(name, node.type, width)}, align 4")
        return loaded if part is None else self._every_other(node.type, loaded, part)

    def _flags(self, name: str) -> str:
        """NumPy gives each a byte."""
        stored = f"<{self.lanes} x i8>"
        loaded = self._emit(f"load {stored}, ptr {self._at_row(name, Kind.BOOL, 1)}, align 1")
        whole = self._emit(f"zext {stored} {loaded} to {self._vector(Kind.INT32)}")
        return self._compare("icmp ne", Kind.INT32, whole, "zeroinitializer")

    def _parameter(self, node: Node) -> str:
        with self._before_loop():
            return self._splat(self._emit(f"load i64, ptr {self._buffer(node)}"), Kind.INT64)

    def _row_index(self, node: Node, factor: int = 1) -> str:
        index = self._emit(f"add i64 %start, {self._row}")
        first = self._emit(f"mul i64 {index}, {factor}")
        steps = self._ramp("i64", factor)
        return self._emit(
            f"add {self._vector(Kind.INT64)} {self._splat(first, Kind.INT64)}, {steps}"
        )

    def _product(self, node: Node, left: str, right: str) -> str:
        index, factor = node.operand("left"), node.operand("right")
        if index.primitive is Primitive.ROW_INDEX and factor.primitive is Primitive.CONSTANT:
            return self._row_index(index, factor.literal)
        return self._instruction(node, left, right, real="fmul", integer="mul")

    def _gather(self, node: Node, index: str) -> str:
        scalar, vector = SCALARS[node.type].name, self._vector(node.type)

        def table(name: str) -> str:
            entries = [self._scalar_constant(entry, node.type) for entry in node.literal.entries]
            return f"{name} = private constant [{len(entries)} x {scalar}] [{', '.join(entries)}]"

        start, indices = (
            self._global((node.literal, node.type), table),
            self._vector(node.operand_type),
        )
        addresses = self._emit(f"getelementptr {scalar}, ptr {start}, {indices} {index}")
        return self._intrinsic(
            f"masked.gather.{self._suffix(node.type)}.v{self.lanes}p0",
            vector,
            f"<{self.lanes} x ptr> {addresses}",
            "i32 4",
            f"{self._vector(Kind.BOOL)} splat (i1 1)",
            f"{vector} poison",
        )

    def _library_call(self, node: Node, first: str, second: str = "zeroinitializer") -> list[str]:
        type = node.operand_type
        scalar = SCALARS[type].name
        loop = partial(lane_loop, function=node.literal, scalar=scalar, lanes=self.lanes)
        pairs, memory = f"<{2 * self.lanes} x {scalar}>", f"%pairs{next(self._numbers)}"
        self._entry.append(f"{memory} = alloca {pairs}, align 16")
        operands = self._interleaved(type, first, second)
        self._body.append(f"store {pairs} {operands}, ptr {memory}, align 16")
        self._body.append(f"call void {self._global((node.literal, type), loop)}(ptr {memory})")
        results = self._emit(f"load {pairs}, ptr {memory}, align 16")
        return [self._every_other(type, results, part) for part in range(node.literal.results)]


def _instruction(real: str = "", integer: str = "") -> Callable[..., str]:
    return partial(ValueWriter._instruction, real=real, integer=integer)


def _function(name: str) -> Callable[..., str]:
    return partial(ValueWriter._function, name=name)


# Each gives the node's register, or its several registers if they are read through RESULT nodes.
VALUES: dict[Primitive, Callable[..., str | list[str]]] = {
    Primitive.INPUT: ValueWriter._input,
    Primitive.CONSTANT: ValueWriter._constant,
    Primitive.PARAMETER: ValueWriter._parameter,
    Primitive.ROW_INDEX: ValueWriter._row_index,
    Primitive.ADD: _instruction("fadd", "add"),
    Primitive.SUB: _instruction("fsub", "sub"),
    Primitive.MUL: ValueWriter._product,
    Primitive.DIV: _instruction("fdiv"),
    Primitive.NEG: _instruction("fneg"),
    Primitive.ABS: _function("fabs"),
    Primitive.SQRT: _function("sqrt"),
    Primitive.FMA: _function("fma"),
    Primitive.COPYSIGN: _function("copysign"),
    Primitive.RINT: _function("rint"),
    Primitive.PRODUCT_ERROR: ValueWriter._product_error,
    Primitive.MIN: partial(ValueWriter._extreme, test="fcmp olt", name="smin"),
    Primitive.MAX: partial(ValueWriter._extreme, test="fcmp ogt", name="smax"),
    Primitive.LT: _instruction("fcmp olt", "icmp slt"),
    Primitive.LE: _instruction("fcmp ole", "icmp sle"),
    Primitive.GT: _instruction("fcmp ogt", "icmp sgt"),
    Primitive.GE: _instruction("fcmp oge", "icmp sge"),
    Primitive.EQ: _instruction("fcmp oeq", "icmp eq"),
    Primitive.NE: _instruction("fcmp une", "icmp ne"),
    Primitive.NOT: ValueWriter._not,
    Primitive.AND: _instruction(integer="and"),
    Primitive.OR: _instruction(integer="or"),
    Primitive.XOR: _instruction(integer="xor"),
    Primitive.SHL: _instruction(integer="shl"),
    Primitive.SHR: _instruction(integer="lshr"),
    Primitive.SAR: _instruction(integer="ashr"),
    Primitive.WHERE: ValueWriter._where,
    Primitive.CONVERT: ValueWriter._convert,
    Primitive.BITCAST: ValueWriter._bitcast,
    Primitive.GATHER: ValueWriter._gather,
    Primitive.CALL: ValueWriter._library_call,
}
