"""The C library's real functions, and the intrinsics that stand for them."""

from collections.abc import Callable
from functools import partial

from cplxdiag.graph.functions import (
    copysign,
    fma,
    isinf,
    isnan,
    larger,
    ldexp,
    libm,
    logb,
    smaller,
    sqrt,
    where,
)
from cplxdiag.graph.library import LIBRARY
from cplxdiag.graph.machine import rint, truncate
from cplxdiag.graph.values import Real
from cplxdiag.kernels.ir import floats
from cplxdiag.kernels.ir.bits import Bits, Undefined, Unreadable, const
from cplxdiag.kernels.ir.layout import Sort
from cplxdiag.kernels.ir.logic import flag, select
from cplxdiag.kernels.ir.operation import Handler, Operation, computing
from cplxdiag.kernels.ir.views import float_const, word
from cplxdiag.kernels.targets import Architecture

_INT_MAX = 2**31 - 1


def _inexact(name: str) -> Callable[..., Real]:
    def call(*arguments: Real) -> Real:
        return libm(name, *arguments)

    return call


def _power(op: Operation) -> Bits:
    """Optimising compilers replace these two powers, and the library can differ in the last bit."""
    width = op.type.lane.width
    exponents = {*op.lanes(1)}
    if exponents == {float_const(2, width)}:
        return op.first(1).compute(lambda base: base * base)
    if exponents == {float_const(-1, width)}:
        return op.first(1).compute(lambda base: 1 / base)
    return op.compute(_inexact("pow"))


def _extreme(is_max: bool, op: Operation) -> Bits:
    """fmax and fmin. C lets either of two zeros win: x86 keeps the first, the others order them."""
    if op.target.architecture is Architecture.X86:
        extreme = larger if is_max else smaller
        return op.compute(lambda a, b: where(isnan(a), b, extreme(a, b)))
    return op.compute(partial(floats.ignoring_nan, floats.maximum if is_max else floats.minimum))


def _to_whole(rounding: Callable[[Real], Real], op: Operation) -> Bits:
    width, architecture = op.type.lane.width, op.target.architecture
    return op.compute(lambda value: floats.to_integer(rounding(value), width, True, architecture))


def _ilogb(op: Operation) -> Bits:
    """C leaves the values for zero and NaN to each library."""
    is_lowest = op.target.architecture is Architecture.X86 or "macos" in op.target.triple
    for_zero, for_nan = (-_INT_MAX - 1,) * 2 if is_lowest else (-_INT_MAX, _INT_MAX)

    def exponent(value: Real) -> Bits:
        result: Bits = word(truncate(logb(value)), 32)
        for test, number in (
            (value == 0, for_zero),
            (isinf(value), _INT_MAX),
            (isnan(value), for_nan),
        ):
            result = select(flag(test), const(32, number), result)
        return result

    return op.compute(exponent)


def _two_results(
    first: Callable[[Real], Real], second: Callable[[Real], object], op: Operation, width: int = 0
) -> Bits:
    """C stores the second result through a pointer, where an intrinsic returns a pair."""
    given = op.first(1)
    own_width = op.types[0].lane.width
    results = given.compute(first, own_width), given.compute(second, width or own_width)  # type: ignore[arg-type]
    if len(op.values) == 2:
        op.memory.store(op.values[1], results[1])
        return results[0]
    pair: Bits = Undefined(op.type.width)
    for offset, result in zip(op.type.offsets, results, strict=True):
        pair = op.layout.write(pair, offset, result)
    return pair


def _sincos(op: Operation) -> Bits:
    sine, cosine = (_inexact(name) for name in ("sin", "cos"))
    if len(op.values) == 1:
        return _two_results(sine, cosine, op)
    angle = op.first(1)._replace(instruction=op.instruction._replace(type=op.types[0]))
    for address, function in zip(op.values[1:], (sine, cosine), strict=True):
        op.memory.store(address, angle.compute(function))
    return Undefined(0)


_EXACT: dict[str, Callable[..., Real]] = {
    "sqrt": sqrt,
    "fabs": abs,
    "copysign": copysign,
    "fma": fma,
    "floor": floats.floor,
    "ceil": floats.ceil,
    "trunc": floats.trunc,
    "round": floats.round_away,
    "logb": floats.c_logb,
    "fdim": lambda a, b: where(a <= b, 0, a - b),
    **dict.fromkeys(("rint", "nearbyint", "roundeven"), rint),
    **dict.fromkeys(("ldexp", "scalbn", "scalbln"), floats.scalbn),
}

# By the name of the binary64 function, which is also that of the intrinsic.
REAL_FUNCTIONS: dict[str, Handler] = {
    **{
        name: computing(_inexact(name))
        for name, function in LIBRARY.items()
        if not function.is_complex
    },
    **{name: computing(function) for name, function in _EXACT.items()},
    **dict.fromkeys(("fmax", "maxnum"), partial(_extreme, True)),
    **dict.fromkeys(("fmin", "minnum"), partial(_extreme, False)),
    **dict.fromkeys(("lrint", "llrint"), partial(_to_whole, rint)),
    **dict.fromkeys(("lround", "llround"), partial(_to_whole, floats.round_away)),
    "pow": _power,
    "ilogb": _ilogb,
    "sincos": _sincos,
    "modf": partial(_two_results, floats.fractional_part, floats.trunc),
    "frexp": partial(
        _two_results,
        lambda value: ldexp(value, -floats.frexp_exponent(value)),
        lambda value: truncate(floats.frexp_exponent(value)),
        width=32,
    ),
}


def real_function(name: str) -> Handler | None:
    for stem, width in ((name, 64), (name.removesuffix("f"), 32)):
        if stem in REAL_FUNCTIONS:
            return partial(_call_on_reals, REAL_FUNCTIONS[stem], width)
    return None


def _call_on_reals(handler: Handler, width: int, op: Operation) -> Bits:
    if not op.types or (op.types[0].sort, op.types[0].width) != (Sort.FLOAT, width):
        raise Unreadable(f"it calls {op.name} on other types than the C library's takes")
    return handler(op)
