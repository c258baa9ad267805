"""What each instruction gives, but for those that branch, call or allocate."""

from collections.abc import Sequence
from functools import partial

from cplxdiag.graph.machine import Int
from cplxdiag.graph.values import Real
from cplxdiag.kernels.ir import floats, integers
from cplxdiag.kernels.ir.bits import Bits, Const, Undefined, Unreadable, const
from cplxdiag.kernels.ir.layout import Sort, Type, element_address
from cplxdiag.kernels.ir.logic import select
from cplxdiag.kernels.ir.masks import bitwise
from cplxdiag.kernels.ir.operation import Handler, Operation, computing, on_each_lane
from cplxdiag.kernels.ir.views import FORMATS, as_bit, word


def _bitwise(op: Operation) -> Bits:
    return bitwise(op.name, *op.values)


def _compare_integers(op: Operation) -> Bits:
    return op.each_lane(partial(integers.compare, op.instruction.words[-1]), 1)


def _compare_floats(op: Operation) -> Bits:
    return op.compute(partial(floats.compare, op.instruction.words[-1]), 1)


def _select(op: Operation) -> Bits:
    if op.types[0].sort is not Sort.VECTOR:
        return select(as_bit(op.values[0]), *op.values[1:])
    return op.each_lane(lambda bit, a, b: select(as_bit(bit), a, b), op.types[1].lane.width)


def _resize(op: Operation) -> Bits:
    width, signed = op.type.lane.width, op.name == "sext"
    return op.each_lane(lambda value: integers.resize(value, width, signed))


def _convert(op: Operation) -> Bits:
    return op.compute(lambda value: value.to(FORMATS[op.type.lane.width]))


def _to_integer(op: Operation) -> Bits:
    width, signed = op.type.lane.width, op.name == "fptosi"
    return op.compute(lambda value: floats.to_integer(value, width, signed, op.target.architecture))


def _from_integer(op: Operation) -> Bits:
    def convert(value: Int) -> Real:
        fmt = FORMATS[op.type.lane.width]
        if op.name == "sitofp":
            return floats.from_signed(value, fmt)
        return floats.from_unsigned(word(value, op.types[0].lane.width), fmt)

    return op.compute(convert)


def _load(op: Operation) -> Bits:
    size, is_float = op.type.stored_size, op.type.sort is Sort.FLOAT
    stored = op.memory.load(op.values[0], size, op.instruction.alignment, is_float)
    return integers.resize(stored, op.type.width)


def _address(op: Operation) -> Bits:
    if any(type.sort is Sort.VECTOR for type in op.types):
        raise Unreadable("it has a vector of addresses")
    return element_address(op.values[0], op.type, op.values[1:])


def _member(op: Operation, first_index: int) -> tuple[Type, int]:
    type, offset = op.types[0], 0
    for index in range(first_index, len(op.values)):
        type, within = type.member(op.number(index))
        offset += within
    return type, offset


def _extract_value(op: Operation) -> Bits:
    type, offset = _member(op, 1)
    return integers.resize(op.layout.read(op.values[0], offset, type.stored_size), type.width)


def _insert_value(op: Operation) -> Bits:
    return op.layout.write(op.values[0], _member(op, 2)[1], op.values[1])


def lane_at(lanes: Sequence[Bits], index: Bits) -> Bits:
    chosen: Bits = Undefined(lanes[0].width)
    if isinstance(index, Const):
        return lanes[index.number] if index.number < len(lanes) else chosen
    for number, lane in enumerate(lanes):
        chosen = select(integers.compare("eq", index, const(index.width, number)), lane, chosen)
    return chosen


def _insert_element(op: Operation) -> Bits:
    _, value, index = op.values
    return op.layout.from_lanes(
        select(integers.compare("eq", index, const(index.width, number)), value, lane)
        for number, lane in enumerate(op.lanes(0))
    )


def _shuffle(op: Operation) -> Bits:
    lanes = op.lanes(0) + op.lanes(1)
    return op.layout.from_lanes(lane_at(lanes, index) for index in op.lanes(2))


INSTRUCTIONS: dict[str, Handler] = {
    **{name: computing(function) for name, function in floats.ARITHMETIC.items()},
    **{
        name: on_each_lane(partial(function, name))
        for function, names in (
            (integers.arithmetic, ("add", "sub", "mul")),
            (integers.shift, ("shl", "lshr", "ashr")),
            (integers.divide, ("sdiv", "udiv", "srem", "urem")),
        )
        for name in names
    },
    **dict.fromkeys(("and", "or", "xor"), _bitwise),
    **dict.fromkeys(("bitcast", "addrspacecast", "freeze"), lambda op: op.values[0]),
    **dict.fromkeys(("trunc", "zext", "sext", "ptrtoint", "ptrtoaddr", "inttoptr"), _resize),
    **dict.fromkeys(("fpext", "fptrunc"), _convert),
    **dict.fromkeys(("fptosi", "fptoui"), _to_integer),
    **dict.fromkeys(("sitofp", "uitofp"), _from_integer),
    "icmp": _compare_integers,
    "fcmp": _compare_floats,
    "select": _select,
    "load": _load,
    "getelementptr": _address,
    "extractvalue": _extract_value,
    "insertvalue": _insert_value,
    "extractelement": lambda op: lane_at(op.lanes(0), op.values[1]),
    "insertelement": _insert_element,
    "shufflevector": _shuffle,
}
