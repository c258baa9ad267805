"""The binary64 words that longer numbers are made of."""

from typing import Any

from cplxdiag.formats.floats import BINARY64
from cplxdiag.graph.functions import where
from cplxdiag.graph.machine import Int, bits, from_bits, minimum, two_sum
from cplxdiag.graph.values import Bool, Real, constant

U = BINARY64.u
_FRACTION_BITS = BINARY64.precision - 1
# In the binade of this number the ulp is 1, so a whole number added to it is in its last bits.
_SHIFTER = 1.5 * 2.0**_FRACTION_BITS


def word(number: float) -> Real:
    return Real(constant(number, BINARY64))


class _Absent(Real):
    """A word that is zero in every row. Arithmetic on it adds nothing to the graph."""

    def __add__(self, other: Any) -> Any:
        return other if isinstance(other, Real) else word(other)

    def __sub__(self, other: Any) -> Any:
        return -(self + other)

    def __mul__(self, other: Any) -> Any:
        return self

    def __neg__(self) -> Any:
        return self

    __radd__ = __rsub__ = __add__
    __rmul__ = __truediv__ = __mul__
    __abs__ = __neg__


ABSENT: Real = _Absent(word(0).node)


def present(value: Real) -> Real:
    """The same word, for any other use than arithmetic."""
    return Real(value.node)


def selected(condition: Bool, then: Real, otherwise: Real) -> Real:
    if then.node is otherwise.node:
        return then
    return where(condition, present(then), present(otherwise))


def exact_sum(a: Real, b: Real) -> tuple[Real, Real]:
    """The rounded sum and its exact error."""
    return (a + b, ABSENT) if a is ABSENT or b is ABSENT else two_sum(a, b)


def bounded_sum(a: Real, b: Real) -> tuple[Real, Real]:
    """The rounded sum and a bound on its error, which is zero if either addend is."""
    total = a + b
    if a is ABSENT or b is ABSENT:
        return total, ABSENT
    return total, minimum(U * abs(total), minimum(abs(a), abs(b)))


# Exponents are held as doubles, since AVX2 can neither convert nor compare 64-bit integers quickly.


def as_int(whole: Real) -> Int:
    """A whole number below 2**51 in size."""
    return bits(whole + _SHIFTER) - bits(word(_SHIFTER))


def power_of_two(exponent: Real) -> Real:
    """For a whole exponent in the normal range. The shift drops all but the exponent's field."""
    return from_bits(bits(exponent + (_SHIFTER + BINARY64.emax)) << _FRACTION_BITS, BINARY64)


def binade(magnitude: Real) -> Real:
    """⌊log₂⌋ of a positive normal number."""
    field = bits(magnitude) >> _FRACTION_BITS
    return from_bits(field | bits(word(_SHIFTER)), BINARY64) - (_SHIFTER + BINARY64.emax)
