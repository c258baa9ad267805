"""The sinks as LLVM IR. `live` masks the rows that a sink must ignore."""

from collections.abc import Callable

from cplxdiag.engines.llvm.masks import MaskWriter
from cplxdiag.engines.llvm.writer import SCALARS
from cplxdiag.graph.nodes import Kind, Node
from cplxdiag.graph.primitives import Primitive


class SinkWriter(MaskWriter):
    def __init__(self, lanes: int, has_mask_registers: bool) -> None:
        super().__init__(lanes, has_mask_registers)
        self._tallies: list[tuple[str, str]] = []

    def _store(self, node: Node, live: str, value: str, imaginary: str = "") -> None:
        type, width = node.operand_type, 2 if imaginary else 1
        stored = f"<{width * self.lanes} x {SCALARS[type].name}>"
        if imaginary:
            value = self._interleaved(type, value, imaginary)
        elif type is Kind.BOOL:
            stored = f"<{self.lanes} x i8>"
            value = self._emit(f"zext {self._vector(type)} {self._bits(value, type)} to {stored}")
        self._body.append(f"store {stored} {value}, ptr {self._at_row(node, type, width)}, align 1")

    def _tally(self, node: Node, live: str, key: str) -> None:
        """Count the previous vector's keys: that scalar work then overlaps this one's."""
        vector, keys = self._vector(Kind.INT32), f"%keys{len(self._tallies)}"
        self._entry += [f"{keys} = alloca {vector}", f"store {vector} zeroinitializer, ptr {keys}"]
        self._tallies.append((keys, self._buffer(node)))
        self._count_keys(*self._tallies[-1])
        kept = self._select(Kind.INT32, live, key, "zeroinitializer")
        self._body.append(f"store volatile {vector} {kept}, ptr {keys}")

    def _count_keys(self, keys: str, counts: str) -> None:
        for lane in range(self.lanes):
            address = self._emit(f"getelementptr i32, ptr {keys}, i32 {lane}")
            key = self._emit(f"load volatile i32, ptr {address}")
            self._update("i32", self._emit(f"getelementptr i32, ptr {counts}, i32 {key}"), "1")

    def _peak(self, node: Node, live: str, value: str) -> None:
        """Keep each lane's record, and the first row of the vector that set it."""
        records, rows = self._buffer(node), self._buffer(node, 1)
        type = node.operand_type
        values, integers = self._vector(type), self._vector(Kind.INT64)
        record = self._emit(f"load {values}, ptr {records}, align 4")
        beaten = self._logic("and", live, self._compare("icmp sgt", type, value, record))
        after = self._enter_if_any(beaten)
        row = self._emit(f"load {integers}, ptr {rows}, align 8")
        record = self._select(type, beaten, value, record)
        row = self._select(Kind.INT64, beaten, self._splat(self._row, Kind.INT64), row)
        self._body.append(f"store {values} {record}, ptr {records}, align 4")
        self._body.append(f"store {integers} {row}, ptr {rows}, align 8")
        self._jump_to(after)

    def _count(self, node: Node, live: str, condition: str) -> None:
        mask = self._as_integer(self._logic("and", live, condition))
        before = self._update("i64", self._buffer(node), self._population(mask))
        # Until a row is counted, the guess at the first one is simply overwritten.
        after = self._enter_if(self._emit(f"icmp eq i64 {before}, 0"))
        lane = self._intrinsic("cttz.i64", "i64", f"i64 {mask}", "i1 0")
        here = self._emit(f"add i64 {self._row}, {lane}")
        self._body.append(f"store i64 {here}, ptr {self._buffer(node, 1)}")
        self._jump_to(after)

    def _collect(self, node: Node, live: str, *args: str) -> None:
        filled = self._update("i64", self._buffer(node), self._population(self._as_integer(live)))
        for place, (arg, value) in enumerate(zip(node.args, args, strict=True), start=1):
            scalar, buffer = SCALARS[arg.type].name, self._buffer(node, place)
            self._intrinsic(
                f"masked.compressstore.{self._suffix(arg.type)}",
                "void",
                f"{self._vector(arg.type)} {value}",
                f"ptr {self._emit(f'getelementptr {scalar}, ptr {buffer}, i64 {filled}')}",
                f"{self._vector(Kind.BOOL)} {self._bits(live)}",
            )


SINK_WRITERS: dict[Primitive, Callable[..., None]] = {
    Primitive.STORE: SinkWriter._store,
    Primitive.TALLY: SinkWriter._tally,
    Primitive.PEAK: SinkWriter._peak,
    Primitive.COUNT: SinkWriter._count,
    Primitive.COLLECT: SinkWriter._collect,
}
