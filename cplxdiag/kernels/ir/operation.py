"""One instruction or call with the values of its operands, and the ways to apply it to lanes."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from cplxdiag.engines.trace import node_values
from cplxdiag.graph.machine import Int
from cplxdiag.graph.values import Bool, Real
from cplxdiag.kernels.ir.bits import Bits, Const, Flag, Float, Undefined, Unreadable, const
from cplxdiag.kernels.ir.layout import Layout, Sort, Type
from cplxdiag.kernels.ir.logic import flag
from cplxdiag.kernels.ir.memory import Memory
from cplxdiag.kernels.ir.statements import Instruction
from cplxdiag.kernels.ir.views import (
    Uninitialised,
    as_real,
    as_signed,
    float_const,
    word,
)
from cplxdiag.kernels.targets import Target

Result = Bits | Real | Int | Bool


class Operation(NamedTuple):
    instruction: Instruction
    # The opcode, or the function that is called.
    name: str
    values: Sequence[Bits]
    types: Sequence[Type]
    place: str
    target: Target
    layout: Layout
    memory: Memory

    @property
    def type(self) -> Type:
        return self.instruction.type

    def lanes(self, index: int) -> list[Bits]:
        return self.layout.lanes(self.values[index], self.types[index].lane.width)

    def number(self, index: int) -> int:
        value = self.values[index]
        if not isinstance(value, Const):
            raise Unreadable(f"an argument of {self.name} depends on the operands")
        return value.number

    def on_lanes(self, values: Sequence[Sequence[Bits]]) -> "Operation":
        """The same operation on vectors of its result's type."""
        vectors = [self.layout.from_lanes(lanes) for lanes in values]
        return self._replace(values=vectors, types=[self.type] * len(vectors))

    def first(self, count: int) -> "Operation":
        return self._replace(values=self.values[:count], types=self.types[:count])

    def each_lane(self, function: Callable[..., Bits], width: int | None = None) -> Bits:
        """A scalar operand goes to every lane. `width` is that of a lane of the result."""
        columns = [self.lanes(index) for index in range(len(self.values))]
        results = []
        for lane in range(max(map(len, columns))):
            try:
                results.append(function(*(column[lane % len(column)] for column in columns)))
            except Uninitialised:  # harmless in a lane that nothing reads
                results.append(Undefined(width or self.type.lane.width))
        return self.layout.from_lanes(results)

    def compute(self, function: Callable[..., Result], width: int | None = None) -> Bits:
        """Like `each_lane`, for a function of reals and signed integers."""
        for type in (self.type, *self.types):
            if type.lane.sort is Sort.OTHER:
                raise Unreadable(f"it computes in {_C_NAMES.get(type.lane.name, type.lane.name)}")
        width = width or self.type.lane.width

        def on_one_lane(*lanes: Bits) -> Bits:
            arguments = [
                as_real(lane, self.place) if type.lane.sort is Sort.FLOAT else as_signed(lane)
                for lane, type in zip(lanes, self.types, strict=True)
            ]
            result = self.held(function(*arguments), width)
            return _folded(result) if all(isinstance(lane, Const) for lane in lanes) else result

        return self.each_lane(on_one_lane, width)

    def held(self, result: Result, width: int) -> Bits:
        if isinstance(result, Real):
            return Float(width, result, self.place)
        if isinstance(result, Int):
            return word(result, width)
        return flag(result) if isinstance(result, Bool) else result


_C_NAMES = dict.fromkeys(("x86_fp80", "fp128", "ppc_fp128"), "long double")


def _folded(value: Bits) -> Bits:
    """The value of a result that no operand bears on, as the NumPy engine computes it."""
    if isinstance(value, Const | Undefined):
        return value
    if isinstance(value, Float):
        return float_const(node_values([value.real.node], {})[value.real.node], value.width)
    node = value.condition.node if isinstance(value, Flag) else as_signed(value).node
    return const(value.width, int(node_values([node], {})[node]))


Handler = Callable[[Operation], Bits]


def computing(function: Callable[..., Result]) -> Handler:
    return lambda operation: operation.compute(function)


def on_each_lane(function: Callable[..., Bits]) -> Handler:
    return lambda operation: operation.each_lane(function)
