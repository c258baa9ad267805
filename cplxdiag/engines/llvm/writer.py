"""The spelling of LLVM IR for vectors of one width."""

import struct
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import NamedTuple

from cplxdiag.formats.floats import BINARY32, BINARY64, Format
from cplxdiag.graph.exact import wrapped
from cplxdiag.graph.nodes import Kind, Node, Type


class Scalar(NamedTuple):
    """A type's spelling in instructions, and in the names of intrinsics."""

    name: str
    suffix: str


SCALARS: dict[Type, Scalar] = {
    BINARY32: Scalar("float", "f32"),
    BINARY64: Scalar("double", "f64"),
    Kind.BOOL: Scalar("i1", "i1"),
    Kind.INT32: Scalar("i32", "i32"),
    Kind.INT64: Scalar("i64", "i64"),
}


class Writer:
    """Appends instructions to the body of a loop over rows."""

    def __init__(self, lanes: int) -> None:
        self.lanes = lanes
        self.buffers: dict[tuple[Node | str, int], str] = {}
        self._globals: dict[str, None] = {}
        self._global_names: dict[Hashable, str] = {}
        self._entry: list[str] = []
        self._body: list[str] = []
        self._numbers = count()
        self._label = "loop"
        # The registers that hold the vector's first row, and that row's place in its strip.
        self._row = self._place = ""

    def _enter_if(self, holds: str) -> str:
        """Open a block that seldom runs, and return the label that follows it."""
        inside, after = (f"block{next(self._numbers)}" for _ in range(2))
        self._body += [f"br i1 {holds}, label %{inside}, label %{after}, !prof !0", f"{inside}:"]
        self._label = inside
        return after

    def _jump_to(self, label: str) -> None:
        self._body += [f"br label %{label}", f"{label}:"]
        self._label = label

    def _emit(self, instruction: str) -> str:
        register = f"%v{next(self._numbers)}"
        self._body.append(f"{register} = {instruction}")
        return register

    @contextmanager
    def _before_loop(self) -> Iterator[None]:
        """What is emitted meanwhile runs just once."""
        body, self._body = self._body, self._entry
        yield
        self._body = body

    def _intrinsic(self, name: str, result: str, *args: str) -> str:
        types = ", ".join(
            arg[: arg.index(">") + 1] if arg[0] == "<" else arg.split()[0] for arg in args
        )
        self._globals[f"declare {result} @llvm.{name}({types})"] = None
        call = f"call {result} @llvm.{name}({', '.join(args)})"
        if result != "void":
            return self._emit(call)
        self._body.append(call)
        return ""

    def _global(self, key: Hashable, definition: Callable[[str], str]) -> str:
        """The name of a table or a function, which is defined on first use."""
        if key not in self._global_names:
            self._global_names[key] = f"@global{len(self._global_names)}"
            self._globals[definition(self._global_names[key])] = None
        return self._global_names[key]

    def _buffer(self, owner: Node | str, place: int = 0) -> str:
        if (owner, place) not in self.buffers:
            slot = len(self.buffers)
            self.buffers[owner, place] = f"%buffer{slot}"
            self._entry.append(f"%slot{slot} = getelementptr ptr, ptr %buffers, i64 {slot}")
            self._entry.append(f"%buffer{slot} = load ptr, ptr %slot{slot}, !invariant.load !{{}}")
        return self.buffers[owner, place]

    def _at_row(self, owner: Node | str, type: Type, width: int) -> str:
        element = f"[{width} x {SCALARS[type].name}]"
        return self._emit(f"getelementptr {element}, ptr {self._buffer(owner)}, i64 {self._row}")

    def _update(self, type: str, address: str, addend: str) -> str:
        """Add to an integer in memory, and return what it was."""
        before = self._emit(f"load {type}, ptr {address}")
        after = self._emit(f"add {type} {before}, {addend}")
        self._body.append(f"store {type} {after}, ptr {address}")
        return before

    def _population(self, mask: str) -> str:
        return self._intrinsic("ctpop.i64", "i64", f"i64 {mask}")

    def _splat(self, scalar: str, type: Type) -> str:
        vector = self._vector(type)
        first = self._emit(f"insertelement {vector} poison, {SCALARS[type].name} {scalar}, i32 0")
        return self._shuffle(vector, first, "poison", [0] * self.lanes)

    def _shuffle(self, vector: str, first: str, second: str, order: Sequence[int]) -> str:
        mask = f"<{len(order)} x i32> <{', '.join(f'i32 {lane}' for lane in order)}>"
        return self._emit(f"shufflevector {vector} {first}, {vector} {second}, {mask}")

    def _interleaved(self, type: Type, first: str, second: str) -> str:
        order = [lane + half for lane in range(self.lanes) for half in (0, self.lanes)]
        return self._shuffle(self._vector(type), first, second, order)

    def _every_other(self, type: Type, pairs: str, part: int) -> str:
        vector = f"<{2 * self.lanes} x {SCALARS[type].name}>"
        return self._shuffle(vector, pairs, "poison", range(part, 2 * self.lanes, 2))

    def _ramp(self, scalar: str, step: int = 1) -> str:
        entries = (f"{scalar} {wrapped(lane * step, 64)}" for lane in range(self.lanes))
        return f"<{', '.join(entries)}>"

    def _vector(self, type: Type) -> str:
        return f"<{self.lanes} x {SCALARS[type].name}>"

    def _suffix(self, type: Type) -> str:
        return f"v{self.lanes}{SCALARS[type].suffix}"

    @staticmethod
    def _scalar_constant(number: float, type: Type) -> str:
        text = f"0x{struct.pack('>d', number).hex()}" if isinstance(type, Format) else int(number)
        return f"{SCALARS[type].name} {text}"
