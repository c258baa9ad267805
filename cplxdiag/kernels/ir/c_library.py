"""Calls to the C library and the C runtime, and the intrinsics that stand for them."""

from collections.abc import Callable
from functools import partial

from cplxdiag.formats.floats import BINARY64
from cplxdiag.formulas import division, elementary, product, smith
from cplxdiag.formulas.special_values import annex_g_product, annex_g_quotient
from cplxdiag.graph.functions import (
    atan2,
    copysign,
    fma,
    hypot,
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
from cplxdiag.graph.rewrites import wide
from cplxdiag.graph.values import Complex, Real
from cplxdiag.kernels.ir import floats
from cplxdiag.kernels.ir.abi import argument_parts, returning
from cplxdiag.kernels.ir.bits import Bits, Undefined, Unreadable, const, flag, select
from cplxdiag.kernels.ir.layout import Sort
from cplxdiag.kernels.ir.operation import Handler, Operation, computing
from cplxdiag.kernels.ir.views import as_real, float_const, word
from cplxdiag.kernels.targets import Architecture, Runtime

_INT_MAX = 2**31 - 1


def _real_function(name: str) -> Callable[..., Real]:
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
    return op.compute(_real_function("pow"))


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
    sine, cosine = (_real_function(name) for name in ("sin", "cos"))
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
        name: computing(_real_function(name))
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


def _runtime_divide(op: Operation, x: Complex, y: Complex) -> Complex:
    """A runtime is built for the plainest CPU of its kind: only x86's has no fused steps."""
    is_fused = op.target.architecture is not Architecture.X86
    if op.target.runtime is Runtime.COMPILER_RT:
        return division.scaled_by_exponent(x, y, _contracted if is_fused else division.textbook)
    if x.format is BINARY64:
        return smith.libgcc(x, y, fma if is_fused else smith.unfused)
    return annex_g_quotient(wide(division.textbook)(x, y), x, y)


def _contracted(x: Complex, y: Complex) -> Complex:
    (a, b), (c, d) = x, y
    return Complex(fma(a, c, b * d), fma(b, c, -(a * d))).over(fma(c, c, d * d))


def _runtime_multiply(op: Operation, x: Complex, y: Complex) -> Complex:
    """Clang calls it only where its own product is all NaN, so no rounding of it shows."""
    return annex_g_product(x, y, product.plain)


def _project(z: Complex) -> Complex:
    return where(isinf(z), Complex(z.re.like(float("inf")), copysign(0, z.im)), z)


_ComplexFunction = Callable[..., Complex | Real]

_COMPLEX_FUNCTIONS: dict[str, _ComplexFunction] = {
    **{name: partial(libm, name[1:]) for name, function in LIBRARY.items() if function.is_complex},
    "cabs": lambda z: hypot(z.re, z.im),
    "carg": lambda z: atan2(z.im, z.re),
    "creal": lambda z: z.re,
    "cimag": lambda z: z.im,
    "conj": Complex.conj,
    "cpow": partial(elementary.power, product.plain),
    "cproj": _project,
}
RUNTIME_FUNCTIONS = {
    f"__{name}{letter}c3": (function, width)
    for name, function in (("div", _runtime_divide), ("mul", _runtime_multiply))
    for letter, width in (("s", 32), ("d", 64))
}


def _call_on_complex(function: _ComplexFunction, width: int, op: Operation) -> Bits:
    parts = [as_real(part, op.place) for part in argument_parts(op, width)]
    result = function(*map(Complex, parts[::2], parts[1::2]))
    reals = [result] if isinstance(result, Real) else result
    return returning(op, [op.held(real, width) for real in reals])


def library_function(name: str) -> Handler | None:
    if name in RUNTIME_FUNCTIONS:
        function, width = RUNTIME_FUNCTIONS[name]
        return lambda op: _call_on_complex(partial(function, op), width, op)
    for stem, width in ((name, 64), (name.removesuffix("f"), 32)):
        if stem in _COMPLEX_FUNCTIONS:
            return partial(_call_on_complex, _COMPLEX_FUNCTIONS[stem], width)
        if stem in REAL_FUNCTIONS:
            return partial(_call_on_reals, REAL_FUNCTIONS[stem], width)
    return None


def _call_on_reals(handler: Handler, width: int, op: Operation) -> Bits:
    if not op.types or (op.types[0].sort, op.types[0].width) != (Sort.FLOAT, width):
        raise Unreadable(f"it calls {op.name} on other types than the C library's takes")
    return handler(op)
