"""LLVM's own functions, other than those of the C library. A name has no `llvm.` and no types."""

from collections.abc import Callable
from functools import partial, reduce

from cplxdiag.graph.functions import fma
from cplxdiag.kernels.ir import floats, integers
from cplxdiag.kernels.ir.bits import FALSE, Bits, Const, Undefined, Unreadable, const
from cplxdiag.kernels.ir.c_library import REAL_FUNCTIONS
from cplxdiag.kernels.ir.logic import select
from cplxdiag.kernels.ir.masks import bitwise
from cplxdiag.kernels.ir.memory import MOST_BYTES
from cplxdiag.kernels.ir.operation import Handler, Operation, computing, on_each_lane
from cplxdiag.kernels.ir.slices import extract, join
from cplxdiag.kernels.ir.vector_intrinsics import VECTOR_INTRINSICS
from cplxdiag.kernels.ir.views import as_bit

# They say something to an optimiser or a debugger, and compute nothing.
HINTS = (
    "llvm.lifetime.",
    "llvm.invariant.",
    "llvm.assume",
    "llvm.dbg.",
    "llvm.experimental.noalias.",
    "llvm.fake.use",
    "llvm.donothing",
    "llvm.prefetch",
)


def _multiply_add(op: Operation) -> Bits:
    """fmuladd is fused where the target can. An optimiser settles it earlier for constants."""
    fuses = op.target.fuses_half if op.type.lane.width == 16 else op.target.fuses
    if all(isinstance(factor, Const) for factor in op.values[:2]):
        fuses = isinstance(op.values[2], Const)
    return op.compute(fma if fuses else lambda a, b, c: a * b + c)


def _size(op: Operation) -> int:
    if op.number(2) > MOST_BYTES:
        raise Unreadable(f"it copies more than {MOST_BYTES:,} bytes")
    return op.number(2)


def _copy(op: Operation) -> Bits:
    destination, source = op.instruction.operands[1:3]
    if size := _size(op):
        content = op.memory.load(op.values[1], size, source.alignment)
        op.memory.store(op.values[0], content, destination.alignment)
    return op.values[0] if op.type.width else Undefined(0)


def _fill(op: Operation) -> Bits:
    if size := _size(op):
        op.memory.store(op.values[0], join([integers.resize(op.values[1], 8)] * size))
    return op.values[0] if op.type.width else Undefined(0)


def _extreme(predicate: str, a: Bits, b: Bits) -> Bits:
    return select(integers.compare(predicate, a, b), a, b)


def _absolute(value: Bits, _: Bits) -> Bits:
    return _extreme("sgt", value, integers.arithmetic("sub", Const(value.width, 0), value))


def _funnel_shift(is_left: bool, upper: Bits, lower: Bits, count: Bits) -> Bits:
    width = const(count.width, count.width)
    places = integers.divide("urem", count, width)
    rest = integers.arithmetic("sub", width, places)
    up, down = (places, rest) if is_left else (rest, places)
    shifted = bitwise("or", integers.shift("shl", upper, up), integers.shift("lshr", lower, down))
    is_still = integers.compare("eq", places, const(count.width, 0))
    return select(is_still, upper if is_left else lower, shifted)


def _bits_of(value: Bits) -> list[Bits]:
    return [as_bit(extract(value, place, 1)) for place in range(value.width)]


def _zeros_before_a_one(is_leading: bool, value: Bits, _: Bits) -> Bits:
    count: Bits = const(value.width, value.width)
    ordered = _bits_of(value)[::-1] if is_leading else _bits_of(value)
    for zeros, bit in reversed([*enumerate(ordered)]):
        count = select(bit, const(value.width, zeros), count)
    return count


def _population(value: Bits) -> Bits:
    ones = (integers.resize(bit, value.width) for bit in _bits_of(value))
    return reduce(partial(integers.arithmetic, "add"), ones)


def _saturating(signed: bool, op: Operation) -> Bits:
    return op.compute(lambda value: floats.saturated(value, op.type.lane.width, signed))


def _reduction(combine: Callable[[Bits, Bits], Bits], op: Operation) -> Bits:
    return reduce(combine, op.lanes(0))


INTRINSICS: dict[str, Handler] = {
    **REAL_FUNCTIONS,
    **VECTOR_INTRINSICS,
    "fmuladd": _multiply_add,
    "maximum": computing(floats.maximum),
    "minimum": computing(floats.minimum),
    "maximumnum": computing(partial(floats.ignoring_nan, floats.maximum)),
    "minimumnum": computing(partial(floats.ignoring_nan, floats.minimum)),
    "is.fpclass": lambda op: op.first(1).compute(lambda v: floats.is_in_classes(v, op.number(1))),
    "fptosi.sat": partial(_saturating, True),
    "fptoui.sat": partial(_saturating, False),
    **dict.fromkeys(("memcpy", "memmove"), _copy),
    "memset": _fill,
    **dict.fromkeys(("expect", "canonicalize", "arithmetic.fence"), lambda op: op.values[0]),
    "is.constant": lambda op: FALSE,
    **{
        f"{sign}{name}": on_each_lane(partial(_extreme, sign + predicate))
        for sign in "su"
        for name, predicate in (("max", "gt"), ("min", "lt"))
    },
    "abs": on_each_lane(_absolute),
    "fshl": on_each_lane(partial(_funnel_shift, True)),
    "fshr": on_each_lane(partial(_funnel_shift, False)),
    "ctlz": on_each_lane(partial(_zeros_before_a_one, True)),
    "cttz": on_each_lane(partial(_zeros_before_a_one, False)),
    "ctpop": on_each_lane(_population),
    "bswap": lambda op: op.each_lane(lambda v: op.layout.from_lanes(op.layout.lanes(v, 8)[::-1])),
    **{
        f"vector.reduce.{name}": partial(_reduction, partial(bitwise, name))
        for name in ("and", "or", "xor")
    },
}

# What the C library has beside mathematics.
C_UTILITIES: dict[str, Handler] = {
    **dict.fromkeys(("memcpy", "memmove"), _copy),
    "memset": _fill,
    **dict.fromkeys(("abs", "labs", "llabs"), on_each_lane(lambda value: _absolute(value, FALSE))),
}
