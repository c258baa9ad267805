"""The vector instructions of x86, POWER, IBM Z and Arm that Clang does not spell in plain IR."""

import operator
from collections.abc import Callable
from functools import partial, reduce

from cplxdiag.graph.functions import fma, larger, smaller
from cplxdiag.graph.machine import rint
from cplxdiag.graph.values import Real
from cplxdiag.kernels.ir import floats
from cplxdiag.kernels.ir.bits import Bits, Const, Undefined, Unreadable
from cplxdiag.kernels.ir.instructions import lane_at
from cplxdiag.kernels.ir.integers import resize
from cplxdiag.kernels.ir.logic import both, either, select
from cplxdiag.kernels.ir.operation import Handler, Operation, computing
from cplxdiag.kernels.ir.slices import extract, join
from cplxdiag.kernels.ir.views import as_bit


def _sign(lane: Bits) -> Bits:
    return as_bit(extract(lane, lane.width - 1, 1))


def _blocks(op: Operation, index: int) -> list[list[Bits]]:
    """The lanes of each 128 bits: wider x86 instructions work on these one by one."""
    lanes = op.lanes(index)
    count = 128 // lanes[0].width
    return [lanes[start : start + count] for start in range(0, len(lanes), count)]


def _alternating(even: Callable[..., Real], odd: Callable[..., Real], op: Operation) -> Bits:
    if len(op.values) == 4 and op.number(3) != 4:
        raise Unreadable(f"{op.name} is given a rounding mode")
    op = op.first(3)
    results = [op.layout.lanes(op.compute(f), op.type.lane.width) for f in (even, odd)]
    return op.layout.from_lanes(results[lane % 2][lane] for lane in range(len(results[0])))


def _pairwise(function: Callable[[Real, Real], Real], op: Operation) -> Bits:
    lanes = [
        lane
        for pair in zip(_blocks(op, 0), _blocks(op, 1), strict=True)
        for lane in pair[0] + pair[1]
    ]
    return op.on_lanes([lanes[::2], lanes[1::2]]).compute(function)


def _permute_in_blocks(op: Operation) -> Bits:
    """An index is in bits 0 and 1 for floats, and in bit 1 for doubles."""
    span = (0, 2) if op.type.lane.width == 32 else (1, 1)
    return op.layout.from_lanes(
        lane_at(lanes, extract(index, *span))
        for lanes, indices in zip(_blocks(op, 0), _blocks(op, 1), strict=True)
        for index in indices
    )


def _permute_bytes(op: Operation) -> Bits:
    """vperm counts bytes from the most significant, whatever the order in memory."""
    first, second, indices = (
        [extract(value, low, 8) for low in range(120, -8, -8)] for value in op.values
    )
    return join(lane_at(first + second, extract(index, 0, 5)) for index in reversed(indices))


def _permute_doublewords(op: Operation) -> Bits:
    choice = op.number(2)
    return op.layout.from_lanes([op.lanes(0)[choice >> 2 & 1], op.lanes(1)[choice & 1]])


def _mask(predicate: str, op: Operation) -> Bits:
    width = op.types[0].lane.width
    holds = op.layout.lanes(op.first(2).compute(partial(floats.compare, predicate), 1), 1)
    return op.layout.from_lanes(resize(as_bit(bit), width, signed=True) for bit in holds)


# By the immediate operand of x86's comparisons. Its bit 4 only says whether NaN signals.
_X86_PREDICATES = (
    *("oeq", "olt", "ole", "uno", "une", "uge", "ugt", "ord"),
    *("ueq", "ult", "ule", "false", "one", "oge", "ogt", "true"),
)
_X86_ROUNDINGS = (rint, floats.floor, floats.ceil, floats.trunc)


def _round(op: Operation) -> Bits:
    mode = op.number(1)
    return op.first(1).compute(rint if mode & 4 else _X86_ROUNDINGS[mode & 3])


def _sign_mask(op: Operation) -> Bits:
    return resize(join(map(_sign, op.lanes(0))), op.type.width)


def _with_condition_code(predicate: str, op: Operation) -> Bits:
    """IBM Z's comparisons also give 0 if all lanes hold, 1 if some do, and 3 if none does."""
    mask = _mask(predicate, op._replace(instruction=op.instruction._replace(type=op.types[0])))
    holds = [*map(_sign, op.layout.lanes(mask, op.types[0].lane.width))]
    unless_all = select(reduce(either, holds), Const(32, 1), Const(32, 3))
    code = select(reduce(both, holds), Const(32, 0), unless_all)
    pair = op.layout.write(Const(op.type.width, 0), 0, mask)
    return op.layout.write(pair, op.type.offsets[1], code)


def _extreme_in_mode(extreme: Callable[[Real, Real], Real], op: Operation) -> Bits:
    """Of IBM Z's modes, 1 passes a NaN on, and 0 and 4 ignore it."""
    if op.number(2) not in (0, 1, 4):
        raise Unreadable(f"it calls {op.name} in mode {op.number(2)}")
    return op.first(2).compute(
        extreme if op.number(2) == 1 else partial(floats.ignoring_nan, extreme)
    )


def _store(op: Operation) -> Bits:
    op.memory.store(op.values[1], op.values[0])
    return Undefined(0)


def _x86(name: str, *families: str) -> list[str]:
    """For floats and doubles, in 128 bits and in 256."""
    single, double = families[0], families[-1]
    wide = [f"x86.avx.{name}.{lanes}.256" for lanes in ("ps", "pd")]
    return [f"x86.{single}.{name}.ps", f"x86.{double}.{name}.pd", *wide]


_FUSED_ADD_SUB = partial(_alternating, lambda a, b, c: fma(a, b, -c), fma)

VECTOR_INTRINSICS: dict[str, Handler] = {
    **dict.fromkeys(_x86("addsub", "sse3"), partial(_alternating, operator.sub, operator.add)),
    **dict.fromkeys(_x86("hadd", "sse3"), partial(_pairwise, operator.add)),
    **dict.fromkeys(_x86("hsub", "sse3"), partial(_pairwise, operator.sub)),
    **dict.fromkeys(_x86("max", "sse", "sse2"), computing(lambda a, b: larger(b, a))),
    **dict.fromkeys(_x86("min", "sse", "sse2"), computing(lambda a, b: smaller(b, a))),
    **dict.fromkeys(_x86("round", "sse41"), _round),
    **dict.fromkeys(_x86("movmsk", "sse", "sse2"), _sign_mask),
    **dict.fromkeys(_x86("vpermilvar", "avx"), _permute_in_blocks),
    **dict.fromkeys(
        _x86("cmp", "sse", "sse2"), lambda op: _mask(_X86_PREDICATES[op.number(2) & 15], op)
    ),
    **dict.fromkeys(
        [*_x86("blendv", "sse41")[2:], "x86.sse41.blendvps", "x86.sse41.blendvpd"],
        lambda op: op.each_lane(lambda a, b, mask: select(_sign(mask), b, a)),
    ),
    **{
        f"x86.{family}.vfmaddsub.{lanes}{size}": _FUSED_ADD_SUB
        for family, size in (("fma", ""), ("fma", ".256"), ("avx512", ".512"))
        for lanes in ("ps", "pd")
    },
    **dict.fromkeys(
        ("x86.avx2.permps", "x86.avx2.permd"),
        lambda op: op.layout.from_lanes(
            lane_at(op.lanes(0), extract(i, 0, 3)) for i in op.lanes(1)
        ),
    ),
    **dict.fromkeys(("ppc.altivec.vperm", "s390.vperm"), _permute_bytes),
    **{
        f"ppc.vsx.xvcmp{test}{lanes}": partial(_mask, f"o{test}")
        for test in ("eq", "ge", "gt")
        for lanes in ("sp", "dp")
    },
    "ppc.fnmsub": computing(lambda a, b, c: -fma(a, b, -c)),
    **dict.fromkeys(
        ("ppc.vsx.lxvw4x", "ppc.vsx.lxvd2x"), lambda op: op.memory.load(op.values[0], 16)
    ),
    **dict.fromkeys(("ppc.vsx.stxvw4x", "ppc.vsx.stxvd2x"), _store),
    **{
        f"s390.vf{name}{lanes}b": partial(_extreme_in_mode, extreme)
        for name, extreme in (("max", floats.maximum), ("min", floats.minimum))
        for lanes in "sd"
    },
    "s390.vpdi": _permute_doublewords,
    **{
        f"s390.vfc{test}{lanes}bs": partial(_with_condition_code, predicate)
        for test, predicate in (("e", "oeq"), ("h", "ogt"), ("he", "oge"))
        for lanes in "sd"
    },
    "aarch64.neon.faddp": lambda op: op.on_lanes(
        [(op.lanes(0) + op.lanes(1))[start::2] for start in (0, 1)]
    ).compute(operator.add),
    "aarch64.neon.fabd": computing(lambda a, b: abs(a - b)),
    "aarch64.neon.fmax": computing(floats.maximum),
    "aarch64.neon.fmin": computing(floats.minimum),
    "aarch64.neon.fmaxnm": computing(partial(floats.ignoring_nan, floats.maximum)),
    "aarch64.neon.fminnm": computing(partial(floats.ignoring_nan, floats.minimum)),
}
