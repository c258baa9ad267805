"""LLVM's float instructions, and the exact functions of C, in the graph's primitives."""

import operator
from collections.abc import Callable
from functools import reduce
from math import inf

from cplxdiag.formats.floats import BINARY32, BINARY64, Format
from cplxdiag.graph.functions import (
    copysign,
    isfinite,
    isinf,
    isnan,
    larger,
    ldexp,
    logb,
    smaller,
    where,
)
from cplxdiag.graph.machine import Int, rint, truncate
from cplxdiag.graph.values import Bool, Real
from cplxdiag.kernels.ir import integers
from cplxdiag.kernels.ir.bits import FALSE, TRUE, Bits, const
from cplxdiag.kernels.ir.logic import both, either, flag, negation, select
from cplxdiag.kernels.ir.slices import extract
from cplxdiag.kernels.ir.views import as_int, word
from cplxdiag.kernels.targets import Architecture

ARITHMETIC: dict[str, Callable[..., Real]] = {
    "fadd": operator.add,
    "fsub": operator.sub,
    "fmul": operator.mul,
    "fdiv": operator.truediv,
    "fneg": operator.neg,
}

_ORDERED: dict[str, Callable[[Real, Real], Bool]] = {
    "oeq": operator.eq,
    "olt": operator.lt,
    "ole": operator.le,
    "ogt": operator.gt,
    "oge": operator.ge,
    "one": lambda a, b: (a < b) | (a > b),
    "une": operator.ne,
    "uno": lambda a, b: isnan(a) if a.node is b.node else isnan(a) | isnan(b),
}
# Each of these is true just where another is false, NaN included.
_OPPOSITES = {"ueq": "one", "ult": "oge", "ule": "ogt", "ugt": "ole", "uge": "olt", "ord": "uno"}


def compare(predicate: str, a: Real, b: Real) -> Bits:
    if predicate in ("true", "false"):
        return TRUE if predicate == "true" else FALSE
    if predicate in _OPPOSITES:
        return negation(compare(_OPPOSITES[predicate], a, b))
    return flag(_ORDERED[predicate](a, b))


def is_in_classes(value: Real, classes: int) -> Bits:
    """llvm.is.fpclass. From bit 0: two NaNs, then −∞, −normal, −subnormal, −0, +0 ... +∞."""
    size, normal = abs(value), value.format.smallest_normal
    if classes == 0b01_1111_1000:
        return flag(isfinite(value))
    sizes = [
        isinf(value),
        (size >= normal) & (size < inf),
        (size > 0) & (size < normal),
        value == 0,
    ]
    negative = flag(copysign(1, value) < 0)
    tests: list[Bits] = [flag(isnan(value)) if classes & 0b10 else FALSE]
    for place, has_size in enumerate(sizes):
        if_negative, if_positive = const(1, classes >> 2 + place), const(1, classes >> 9 - place)
        tests.append(both(flag(has_size), select(negative, if_negative, if_positive)))
    return reduce(either, tests)


def floor(value: Real) -> Real:
    nearest = rint(value)
    return where(nearest > value, nearest - 1, nearest)


def ceil(value: Real) -> Real:
    return -floor(-value)


def trunc(value: Real) -> Real:
    return copysign(floor(abs(value)), value)


def round_away(value: Real) -> Real:
    whole = floor(abs(value))
    return copysign(where(abs(value) - whole >= 0.5, whole + 1, whole), value)


def c_logb(value: Real) -> Real:
    return where(value == 0, -inf, where(isfinite(value), logb(value), abs(value)))


def scalbn(value: Real, exponent: Int) -> Real:
    reach = 4 * value.format.emax  # enough to take any number to zero or to infinity
    exponent = where(exponent < -reach, -reach, where(exponent > reach, reach, exponent))
    return ldexp(value, from_signed(exponent, value.format))


def frexp_exponent(value: Real) -> Real:
    return where(isfinite(value) & (value != 0), logb(value) + 1, 0)


def fractional_part(value: Real) -> Real:
    return copysign(where(isinf(value), 0, value - trunc(value)), value)


def maximum(a: Real, b: Real) -> Real:
    """IEEE 754's: a NaN is passed on, and +0 is above −0."""
    return where(isnan(b) | ((a == b) & (copysign(1, a) < 0)), b, larger(a, b))


def minimum(a: Real, b: Real) -> Real:
    return where(isnan(b) | ((a == b) & (copysign(1, a) > 0)), b, smaller(a, b))


def ignoring_nan(extreme: Callable[[Real, Real], Real], a: Real, b: Real) -> Real:
    return where(isnan(a), b, where(isnan(b), a, extreme(a, b)))


def from_signed(value: Int, fmt: Format) -> Real:
    """For binary16 it rounds twice, but an integer that binary32 must round overflows anyway."""
    return value.to_real(fmt.carrier).to(fmt)


def from_unsigned(value: Bits, fmt: Format) -> Real:
    if value.width < 64:
        return from_signed(as_int(integers.resize(value, 32 if value.width < 32 else 64)), fmt)
    # With the top bit set, halve it. The bit that drops out is kept sticky, for the rounding.
    whole = as_int(value)
    return where(whole < 0, from_signed(whole >> 1 | whole & 1, fmt) * 2, from_signed(whole, fmt))


def saturated(value: Real, width: int, signed: bool, for_nan: int = 0) -> Bits:
    low, high = (-(1 << width - 1), 1 << width - 1) if signed else (0, 1 << width)
    fits_int32 = high <= 1 << 31 and value.format is not BINARY64
    value = value.to(BINARY32 if fits_int32 else BINARY64)
    in_range = (value >= low) & (value < high)
    safe = where(in_range, value, 0)
    if high > 1 << 63:  # the upper half of the range has the bits of a negative integer
        safe = where(safe >= 2.0**63, safe - 2.0**64, safe)
    outside = select(flag(value > 0), const(width, high - 1), const(width, low))
    outside = select(flag(isnan(value)), const(width, for_nan), outside)
    return select(flag(in_range), word(truncate(safe), width), outside)


def to_integer(value: Real, width: int, signed: bool, architecture: Architecture) -> Bits:
    """Out of range, C leaves the result undefined. This is what the target's instruction gives."""
    if width < 32:
        return integers.resize(to_integer(value, 32, True, architecture), width)
    lowest = -(1 << width - 1) if signed else 0
    if architecture is not Architecture.X86:
        return saturated(value, width, signed, 0 if architecture is Architecture.ARM else lowest)
    if signed:
        too_large = flag(value.to(value.format.carrier) >= 2.0 ** (width - 1))
        return select(too_large, const(width, lowest), saturated(value, width, True, lowest))
    # x86 converts to signed integers only, so unsigned ones go through 64 bits.
    as_int64 = to_integer(value, 64, True, architecture)
    if width < 64:
        return extract(as_int64, 0, width)
    wide = value.to(BINARY64)
    upper_half = flag((wide >= 2.0**63) & (wide < 2.0**64))
    return select(upper_half, saturated(wide, 64, False), as_int64)
