"""Primitives below the formulas: integers, bit patterns and error-free steps.

The sampler and the fast reference are written with these, so they too run on either engine.
"""

from collections.abc import Sequence
from math import nan
from typing import Any, Self, TypeVar, overload

import numpy as np

from cplxdiag.formats.floats import BINARY16, BINARY32, BINARY64, Format
from cplxdiag.graph.exact import wrapped
from cplxdiag.graph.functions import where
from cplxdiag.graph.literals import Input, Table
from cplxdiag.graph.nodes import Kind, Node
from cplxdiag.graph.primitives import Accepts, Primitive
from cplxdiag.graph.values import Bool, Number, Real, Value, constant

N = TypeVar("N", bound=Number)
Values = TypeVar("Values", bound=tuple[Value, ...])

BITS = {BINARY16: Kind.INT32, BINARY32: Kind.INT32, BINARY64: Kind.INT64}

# This factor gives a binary32 number the exponent field that it has in binary16, subnormals
# included. The other bits of binary16 then lie just above those that it lacks.
_HALF_REBIAS = 2.0 ** (BINARY16.emax - BINARY32.emax)
_HALF_LACKS = BINARY32.precision - BINARY16.precision
_HALF_SIGN, _HALF_INFINITY = 0x8000, 0x7C00


class Int(Number):
    """A signed integer that wraps around. `>>` shifts zeros in."""

    KIND = Accepts.INTEGER

    @property
    def kind(self) -> Kind:
        assert isinstance(self.node.type, Kind)
        return self.node.type

    def __and__(self, other: Self | int) -> Self:
        return self.apply(Primitive.AND, other)

    def __or__(self, other: Self | int) -> Self:
        return self.apply(Primitive.OR, other)

    def __xor__(self, other: Self | int) -> Self:
        return self.apply(Primitive.XOR, other)

    def __lshift__(self, count: Self | int) -> Self:
        return self.apply(Primitive.SHL, count)

    def __rshift__(self, count: Self | int) -> Self:
        return self.apply(Primitive.SHR, count)

    def shifted_with_sign(self, count: Self | int) -> Self:
        return self.apply(Primitive.SAR, count)

    def halved(self) -> Self:
        return self.shifted_with_sign(1)

    def to(self, kind: Kind) -> "Int":
        return self if kind is self.node.type else Int(Node(Primitive.CONVERT, kind, (self.node,)))

    def to_real(self, fmt: Format) -> Real:
        return Real(Node(Primitive.CONVERT, fmt, (self.node,)))


def integer(number: int, kind: Kind = Kind.INT64) -> Int:
    return Int(constant(number, kind))


def truth(value: bool) -> Bool:
    return Bool(constant(value, Kind.BOOL))


def row_index() -> Int:
    return Int(Node(Primitive.ROW_INDEX, Kind.INT64))


def parameter(name: str) -> Int:
    """An integer that is the same for all rows, and may change without a new compile."""
    return Int(Node(Primitive.PARAMETER, Kind.INT64, literal=name))


def column(name: str, type: Format | Kind) -> Node:
    """The real, integer or boolean array that is given to a program under this name."""
    return Node(Primitive.INPUT, type, literal=Input(name))


def bits(value: Real) -> Int:
    """Those of binary16 come in the low half of a 32-bit integer."""
    if value.format is BINARY16:
        pattern = bits(value.to(BINARY32) * _HALF_REBIAS)
        return pattern >> 16 & _HALF_SIGN | pattern >> _HALF_LACKS & _HALF_SIGN - 1
    return Int(Node(Primitive.BITCAST, BITS[value.format], (value.node,)))


def from_bits(pattern: Int, fmt: Format) -> Real:
    if fmt is BINARY16:
        field = pattern & _HALF_SIGN - 1
        finite = from_bits(field << _HALF_LACKS, BINARY32) * (1 / _HALF_REBIAS)
        magnitude = where(field > _HALF_INFINITY, nan, finite)  # 2**16 rounds to infinity
        return where(pattern & _HALF_SIGN == 0, magnitude, -magnitude).to(fmt)
    return Real(Node(Primitive.BITCAST, fmt, (pattern.node,)))


def truncate(value: Real) -> Int:
    """The whole part of a value that fits the integer of its own width."""
    return Int(Node(Primitive.CONVERT, BITS[value.format], (value.node,)))


def rint(value: Real) -> Real:
    return value.apply(Primitive.RINT)


def maximum(a: N, b: N | float) -> N:
    """Faster than `larger`, but engines may differ on NaN and on the sign of a zero."""
    return a.apply(Primitive.MAX, b)


def minimum(a: N, b: N | float) -> N:
    return a.apply(Primitive.MIN, b)


def clamp(value: N, low: float, high: float) -> N:
    return minimum(maximum(value, low), high)


def pow2(exponent: Int, fmt: Format = BINARY64) -> Real:
    """2**exponent, for an exponent in the format's normal range."""
    return from_bits((exponent + fmt.emax) << fmt.precision - 1, fmt)


def stored_exponent(magnitude: Real) -> Int:
    """⌊log₂⌋ of a positive normal number."""
    return (bits(magnitude) >> magnitude.format.precision - 1) - magnitude.format.emax


def times_power_of_two(value: Real, exponent: Int) -> Real:
    """For an exponent within twice the format's normal range, which takes two factors."""
    half = exponent.halved()
    return value * pow2(half, value.format) * pow2(exponent - half, value.format)


def assembled(ulps: Int, exponent: Int, fmt: Format) -> Real:
    """ulps·2**exponent, the latter being its ulp. By integers: subnormal products are slow."""
    fraction_bits = fmt.precision - 1
    # Floats are numbered in order: each binade above the subnormals adds 2**fraction_bits.
    binades = minimum(exponent, fmt.emax + 1 - fraction_bits) - fmt.etiny
    pattern = (binades << fraction_bits) + minimum(ulps, 1 << fmt.precision)
    # A pattern beyond that of infinity may have run into the sign bit.
    infinity = fmt.exponent_mask
    return from_bits(where(pattern < 0, infinity, minimum(pattern, infinity)), fmt)


def lookup(table: Sequence[Real], index: Int) -> Real:
    """A tree of selections on the index's bits, which is faster than a vector gather."""
    if len(table) == 1:
        return table[0]
    half = 1 << (len(table) - 1).bit_length() - 1
    return where(index & half == 0, lookup(table[:half], index), lookup(table[half:], index))


@overload
def gather(entries: Sequence[float], index: Int, type: Format) -> Real: ...
@overload
def gather(entries: Sequence[int], index: Int, type: Kind) -> Int: ...
def gather(entries: Sequence[float], index: Int, type: Format | Kind) -> Real | Int:
    """An entry of a long table of constants. An index outside it gives some entry, or zero."""
    size = 1 << (len(entries) - 1).bit_length()
    padded: list[Any] = [*entries, *[0] * (size - len(entries))]
    inside = ((index & size - 1).node,)
    if isinstance(type, Format):
        table = Table(np.array(padded, type.part_dtype).astype(float).tobytes(), real=True)
        return Real(Node(Primitive.GATHER, type, inside, table))
    whole = np.array([wrapped(entry, type.bits) for entry in padded], np.int64)
    return Int(Node(Primitive.GATHER, type, inside, Table(whole.tobytes(), real=False)))


def two_sum(a: Any, b: Any) -> tuple[Any, Any]:
    """The rounded sum and its exact error (Knuth), of symbolic reals or of arrays."""
    total = a + b
    from_b = total - a
    return total, (a - (total - from_b)) + (b - from_b)


def fast_two_sum(larger: Real, smaller: Real) -> tuple[Real, Real]:
    """The same in half the steps (Dekker), if the first is zero or has no smaller an exponent."""
    total = larger + smaller
    return total, smaller - (total - larger)


def two_product(a: Real, b: Real) -> tuple[Real, Real]:
    """The rounded product and its exact error, for binary64 well inside its range."""
    return a * b, a.apply(Primitive.PRODUCT_ERROR, b)


def rarely(condition: Bool, then: Values, otherwise: Values) -> Values:
    """`where` on each pair of values, with `then` computed only when some row needs it."""
    args = [condition.node, *(value.node for value in (*otherwise, *then))]
    branch = Node(Primitive.BRANCH, Kind.NONE, args)
    picks = [
        type(value)(Node(Primitive.RESULT, value.node.type, (branch,), index))
        for index, value in enumerate(then)
    ]
    return getattr(type(then), "_make", tuple)(picks)  # type: ignore[return-value]
