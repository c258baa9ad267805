"""Sums of products in binary64, with the right sign and zero however much they cancel.

Products of narrower floats are exact in binary64 and cannot leave its range. Those of binary64
floats take two words, and their exponents are split off.
"""

from collections.abc import Sequence
from functools import reduce
from itertools import pairwise
from operator import add
from typing import NamedTuple

from cplxdiag.formats.floats import BINARY64
from cplxdiag.graph.functions import where
from cplxdiag.graph.machine import (
    Int,
    bits,
    fast_two_sum,
    from_bits,
    integer,
    maximum,
    minimum,
    pow2,
    rarely,
    stored_exponent,
    two_product,
    two_sum,
)
from cplxdiag.graph.values import Real

_ZERO_EXPONENT = -10_000
# Terms this many binades apart cannot touch each other's bits, so a wider gap can be closed to it.
_WIDEST_GAP = 200
# Where the largest term is put, so that all those below it still fit in binary64.
_TOP = 400
# What that leaves room for: a tie's product has one factor more, and each term may need a gap.
MAX_DEGREE = 2
MAX_TERMS = 7


class Word(NamedTuple):
    value: Real
    bits: int  # at most this many are significant


class Term(NamedTuple):
    """Exactly the sum of its words, times 2**exponent."""

    words: tuple[Word, ...]
    exponent: Int | None

    def times(self, other: "Term") -> "Term":
        words: list[Word] = []
        for left in self.words:
            for right in other.words:
                if left.bits + right.bits <= BINARY64.precision or 1 in (left.bits, right.bits):
                    words.append(Word(left.value * right.value, left.bits + right.bits))
                else:
                    product = two_product(left.value, right.value)
                    words += [Word(value, BINARY64.precision) for value in product]
        if self.exponent is None or other.exponent is None:
            return Term(tuple(words), None)
        return Term(tuple(words), self.exponent + other.exponent)

    def signed(self, sign: Real | float) -> "Term":
        """Times 1 or −1."""
        return self._replace(words=tuple(Word(value * sign, bits) for value, bits in self.words))


class Approximation(NamedTuple):
    """(high + low)·2**exponent. Where operands are narrower than binary64, `high` is enough."""

    high: Real
    low: Real | None = None
    exponent: Int | None = None


def term(value: Real) -> Term:
    precision = value.format.precision
    if value.format is not BINARY64:
        return Term((Word(value.to(BINARY64), precision),), None)
    small = abs(value) < 2.0**-900
    lifted = where(small, value * 2.0**200, value)
    significand = from_bits(bits(lifted) & ~(0x7FF << 52) | 1023 << 52, BINARY64)
    exponent = stored_exponent(abs(lifted))
    exponent = where(value == 0, _ZERO_EXPONENT, where(small, exponent - 200, exponent))
    return Term((Word(where(value == 0, value, significand), precision),), exponent)


def approximate_sum(terms: Sequence[Term], can_cancel: bool = True) -> Approximation:
    """Within a relative 2⁻⁵² for narrow operands, and 2⁻⁸⁴ for binary64 ones."""
    exponents = [term.exponent for term in terms if term.exponent is not None]
    if not exponents:
        return Approximation(_narrow_sum(terms))
    top = reduce(maximum, exponents)
    # A term that is far below the largest is raised a little, which cannot show unless they cancel.
    scales = [pow2(maximum(exponent - top, -300)) for exponent in exponents]
    rows = [
        [word.value * scale for word in term.words]
        for term, scale in zip(terms, scales, strict=True)
    ]
    if can_cancel and [len(row) for row in rows] == [2, 2]:
        high, low = sum_of_two_products(*rows)
        return Approximation(high, low, where(high == 0, _ZERO_EXPONENT, top))
    high, low = compensated_sum(
        [row[0] for row in rows], [word for row in rows for word in row[1:]]
    )
    if not can_cancel:
        return Approximation(high, low, top)
    cancelled = abs(high) < 2.0**-14  # the largest term is at least 1, unless all are zero
    exact = exact_sum(terms)
    assert exact.low is not None and exact.exponent is not None
    return Approximation(
        *rarely(cancelled, (exact.high, exact.low, exact.exponent), (high, low, top))
    )


def sum_of_two_products(first: Sequence[Real], second: Sequence[Real]) -> tuple[Real, Real]:
    """Within a relative 2⁻¹⁰⁴ however they cancel (Joldes, Muller and Popescu, 2017)."""
    plain, error = two_sum(first[0], second[0])
    lows, lows_error = two_sum(first[1], second[1])
    high, low = fast_two_sum(plain, error + lows)
    high, low = fast_two_sum(high, low + lows_error)
    return _with_sign_of_zero(high, plain), low


def _with_sign_of_zero(total: Real, plain: Real) -> Real:
    """A sum of zeros has the sign that IEEE 754 gives the `plain` sum of the leading words."""
    return where((total == 0) & (plain == 0), plain, total)


def _narrow_sum(terms: Sequence[Term]) -> Real:
    words = [term.words[0].value for term in terms]
    if len(words) <= 2:
        return reduce(add, words)
    high, _ = compensated_sum(words, [])
    cancelled = abs(high) <= reduce(add, map(abs, words)) * 2.0**-44
    return rarely(cancelled, (exact_sum(terms).high,), (high,))[0]


def exact_sum(terms: Sequence[Term]) -> Approximation:
    """The sum of a nonoverlapping expansion (Shewchuk, 1997): slow, but it never loses a bit."""
    exponents = [term.exponent for term in terms if term.exponent is not None]
    if not exponents:
        return Approximation(_distilled([[word.value for word in term.words] for term in terms])[0])
    shifts = _gap_closing_shifts(exponents)
    places = [exponent + shift for exponent, shift in zip(exponents, shifts, strict=True)]
    high, low = _distilled(
        [
            [word.value * pow2(place) for word in term.words]
            for term, place in zip(terms, places, strict=True)
        ]
    )
    # The sum was shifted as the lowest term above it was.
    size = stored_exponent(abs(high))
    above = [
        where(place >= size - 8, shift, shifts[0].like(4 * _ZERO_EXPONENT))
        for place, shift in zip(places, shifts, strict=True)
    ]
    exponent = where(high == 0, _ZERO_EXPONENT, size - reduce(maximum, above))
    return Approximation(high * pow2(0 - size), low * pow2(0 - size), exponent)


def _gap_closing_shifts(exponents: Sequence[Int]) -> list[Int]:
    """What to add to each exponent, so that the largest is _TOP and no gap is too wide."""
    ordered = list(exponents)
    for end in range(len(ordered), 1, -1):
        for place in range(1, end):
            pair = ordered[place - 1], ordered[place]
            ordered[place - 1], ordered[place] = maximum(*pair), minimum(*pair)
    shifts = [integer(_TOP) - ordered[0]] * len(exponents)
    for upper, lower in pairwise(ordered):
        excess = maximum(upper - lower - _WIDEST_GAP, 0)
        shifts = [
            where(exponent <= lower, shift + excess, shift)
            for exponent, shift in zip(exponents, shifts, strict=True)
        ]
    return shifts


def _distilled(rows: Sequence[Sequence[Real]]) -> tuple[Real, Real]:
    expansion: list[Real] = []
    for word in (word for row in rows for word in row):
        for place, component in enumerate(expansion):
            word, expansion[place] = two_sum(word, component)
        expansion.append(word)
    high, low = compensated_sum(expansion, [])
    return _with_sign_of_zero(high, reduce(add, (row[0] for row in rows))), low


def compensated_sum(leading: Sequence[Real], trailing: Sequence[Real]) -> tuple[Real, Real]:
    total, errors = leading[0], list(trailing)
    for word in leading[1:]:
        total, error = two_sum(total, word)
        errors.append(error)
    return two_sum(total, reduce(add, errors)) if errors else (total, total.like(0))
