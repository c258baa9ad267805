"""Errors in fewer steps than the measure takes, for rows in which nothing is close or extreme.

Each sum below, and so each part, is within a relative 2⁻⁵⁰ for complex64 and 2⁻⁸⁰ for complex128:
under 2⁻²⁵ ulps. So a part that seems `_CLEAR` of a tie is rounded correctly, and `offset` is within
2⁻²³. An error then takes at most ten roundings of 2⁻²⁴, none of which a cancellation magnifies more
than twice, since a result is either the nearest float or half an ulp off. That leaves each error
within 2⁻¹⁹·(1 + error) of the true one. The measure is as good, and `MARGIN` covers both.
"""

from collections.abc import Sequence
from functools import reduce
from operator import add, and_
from typing import NamedTuple

from cplxdiag.formats.floats import BINARY32, BINARY64, Format
from cplxdiag.graph.machine import bits, from_bits, maximum
from cplxdiag.graph.values import Bool, Complex, Real
from cplxdiag.ops.arithmetic import Arithmetic
from cplxdiag.ops.rational import Pair
from cplxdiag.reference.fast.expansion import Polynomial, multiplied_out
from cplxdiag.reference.fast.low_degree import divided, is_small, terms_of
from cplxdiag.reference.fast.sums import (
    Approximation,
    Term,
    Word,
    approximate_sum,
    compensated_sum,
    sum_of_two_products,
)

MARGIN = 2.0**-16
# The estimates hold for errors below this many ulps. Beyond, underflow in a weight could show.
MOST_ULPS = {BINARY32: 2.0**40, BINARY64: 2.0**200}

_CLEAR = 2.0**-20
# Between this and its reciprocal, squares stay in range. So does each word of a binary64 product
# that matters.
_LARGEST = {BINARY32: 2.0**60, BINARY64: 2.0**400}


class _Part(NamedTuple):
    rounded: Real
    # The power of two below it, and 1 / ulp.
    binade: Real
    per_ulp: Real
    # How many ulps the exact part lies above it.
    offset: Real


class Estimate:
    """Where it is `valid`, a result with modest errors is either correct or inexact."""

    def __init__(self, op: Arithmetic, operands: Sequence[Complex], fmt: Format) -> None:
        self._fmt, self._tests = fmt, list[Bool]()
        named = {name: Pair(*z) for name, z in zip(op.operands, operands, strict=True)}
        value = multiplied_out(op.expression, named, fmt)
        parts = [self._sum(part) for part in value.numerator.parts]
        if value.denominator:
            parts = [divided(part, self._sum(value.denominator)) for part in parts]
        if fmt is BINARY64:
            largest = reduce(maximum, (abs(part) for z in operands for part in z))
            self._tests.append(largest < _LARGEST[fmt])
        re, im = self._parts = [self._rounded(part) for part in parts]
        # The square of rel_u for an error of one ulp, which is 2u times the binade, in each part.
        gain = 4 / (re.rounded * re.rounded + im.rounded * im.rounded)
        self._weights = [part.binade * part.binade * gain for part in self._parts]
        self.valid = reduce(and_, self._tests)

    @staticmethod
    def serves(op: Arithmetic, operands: Sequence[Complex], fmt: Format) -> bool:
        """A lone divisor that is zero shows in the result, but one within another might not."""
        if not (fmt in _LARGEST and is_small(op.expression)):
            return False
        named = {name: Pair(*z) for name, z in zip(op.operands, operands, strict=True)}
        value = multiplied_out(op.expression, named, fmt)
        is_complex = len(value.numerator.parts) == 2
        return is_complex and len(value.divisors) <= 1 and all(z.format is fmt for z in operands)

    def is_correct(self, got: Complex) -> Bool:
        return (got.re == self._parts[0].rounded) & (got.im == self._parts[1].rounded)

    def squared_errors(self, got: Complex) -> tuple[Real, Real]:
        """Of ulp and of rel_u. The second is not finite if the result is not."""
        ulps = [
            (value - part.rounded) * part.per_ulp - part.offset
            for value, part in zip(got, self._parts, strict=True)
        ]
        re, im = (error * error for error in ulps)
        return maximum(re, im), re * self._weights[0] + im * self._weights[1]

    def _sum(self, polynomial: Polynomial) -> Approximation:
        if self._fmt is not BINARY64:
            return approximate_sum(terms_of(polynomial, self._fmt))
        terms = terms_of(
            polynomial, self._fmt, lambda x: Term((Word(x, x.format.precision),), None)
        )
        rows = [[word.value for word in term.words] for term in terms]
        can_cancel = not polynomial.is_sum_of_squares
        if can_cancel and [len(row) for row in rows] == [2, 2]:
            high, low = sum_of_two_products(*rows)
        else:
            leading = [row[0] for row in rows]
            high, low = compensated_sum(leading, [word for row in rows for word in row[1:]])
            if can_cancel:  # the sum is within 2⁻⁹⁸ of the sum of the magnitudes
                self._tests.append(abs(high) > reduce(add, map(abs, leading)) * 2.0**-16)
        self._tests.append(abs(high) > 1 / _LARGEST[BINARY64])
        return Approximation(high, low)

    def _rounded(self, value: Approximation) -> _Part:
        fmt = self._fmt
        rounded = value.high.to(fmt)
        rest = (value.high - rounded.to(BINARY64)).to(fmt) if value.low is None else value.low
        exponent_field = bits(rounded) & fmt.exponent_mask
        fraction_bits = fmt.precision - 1
        per_ulp = from_bits((2 * fmt.emax + fraction_bits << fraction_bits) - exponent_field, fmt)
        part = _Part(rounded, from_bits(exponent_field, fmt), per_ulp, rest * per_ulp)
        self._tests += [
            (part.binade > 1 / _LARGEST[fmt]) & (part.binade < _LARGEST[fmt]),
            abs(part.offset) < 0.5 - _CLEAR,
            abs(rounded) > part.binade,  # below a power of two, the ulp is smaller
        ]
        return part
