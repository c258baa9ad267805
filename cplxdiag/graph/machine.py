"""Primitives below the formulas: integers, bit patterns and error-free steps.

The sampler and the fast reference are written with these, so they too run on either engine.
"""

from collections.abc import Sequence
from typing import Any, Self, TypeVar

from cplxdiag.formats.floats import BINARY32, BINARY64, Format
from cplxdiag.graph.functions import where
from cplxdiag.graph.nodes import Kind, Node
from cplxdiag.graph.values import Bool, Number, Real, Value

N = TypeVar("N", bound=Number)
Values = TypeVar("Values", bound=tuple[Value, ...])

BITS = {BINARY32: Kind.INT32, BINARY64: Kind.INT64}


class Int(Number):
    """A signed integer that wraps around. `>>` shifts zeros in."""

    def __and__(self, other: Self | int) -> Self:
        return self.apply("and", other)

    def __or__(self, other: Self | int) -> Self:
        return self.apply("or", other)

    def __xor__(self, other: Self | int) -> Self:
        return self.apply("xor", other)

    def __lshift__(self, count: Self | int) -> Self:
        return self.apply("shl", count)

    def __rshift__(self, count: Self | int) -> Self:
        return self.apply("shr", count)

    def halved(self) -> Self:
        return self.apply("sar", 1)

    def to(self, kind: Kind) -> "Int":
        return self if kind is self.node.type else Int(Node("convert", kind, (self.node,)))

    def to_real(self, fmt: Format) -> Real:
        return Real(Node("convert", fmt, (self.node,)))


def integer(number: int, kind: Kind = Kind.INT64) -> Int:
    return Int(Node("const", kind, literal=number))


def truth(value: bool) -> Bool:
    return Bool(Node("const", Kind.BOOL, literal=int(value)))


def row_index() -> Int:
    return Int(Node("index", Kind.INT64))


def parameter(name: str) -> Int:
    """An integer that is the same for all rows, and may change without a new compile."""
    return Int(Node("parameter", Kind.INT64, literal=name))


def column(name: str, type: Format | Kind) -> Node:
    """The real, integer or boolean array that is given to a program under this name."""
    return Node("input", type, literal=(name, None))


def bits(value: Real) -> Int:
    return Int(Node("bitcast", BITS[value.format], (value.node,)))


def from_bits(pattern: Int, fmt: Format) -> Real:
    return Real(Node("bitcast", fmt, (pattern.node,)))


def truncate(value: Real) -> Int:
    """The whole part of a value that fits the integer of its own width."""
    return Int(Node("convert", BITS[value.format], (value.node,)))


def rint(value: Real) -> Real:
    return value.apply("rint")


def maximum(a: N, b: N | float) -> N:
    """Faster than `larger`, but engines may differ on NaN and on the sign of a zero."""
    return a.apply("max", b)


def minimum(a: N, b: N | float) -> N:
    return a.apply("min", b)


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
    infinity = 2 * fmt.emax + 1 << fmt.precision - 1
    binades = minimum(exponent, fmt.emax - fmt.precision + 2) - fmt.etiny
    pattern = (binades << fmt.precision - 1) + minimum(ulps, 1 << fmt.precision)
    return from_bits(where(pattern < 0, infinity, minimum(pattern, infinity)), fmt)


def lookup(table: Sequence[Real], index: Int) -> Real:
    """A tree of selections on the index's bits, which is faster than a vector gather."""
    if len(table) == 1:
        return table[0]
    half = 1 << (len(table) - 1).bit_length() - 1
    return where(index & half == 0, lookup(table[:half], index), lookup(table[half:], index))


def two_sum(a: Any, b: Any) -> tuple[Any, Any]:
    """The rounded sum and its exact error (Knuth), of symbolic reals or of arrays."""
    total = a + b
    from_b = total - a
    return total, (a - (total - from_b)) + (b - from_b)


def two_product(a: Real, b: Real) -> tuple[Real, Real]:
    """The rounded product and its exact error, for binary64 well inside its range."""
    return a * b, a.apply("product_error", b)


def rarely(condition: Bool, then: Values, otherwise: Values) -> Values:
    """`where` on each pair of values, with `then` computed only when some row needs it."""
    args = [condition.node, *(value.node for value in (*otherwise, *then))]
    branch = Node("branch", Kind.NONE, args)
    picks = [
        type(value)(Node("pick", value.node.type, (branch,), index))
        for index, value in enumerate(then)
    ]
    return getattr(type(then), "_make", tuple)(picks)  # type: ignore[return-value]
