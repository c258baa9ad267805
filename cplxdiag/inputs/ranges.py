"""Counts, ranges and fixed operands, as a sweep is given them."""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from cplxdiag.errors import InputError, quoted
from cplxdiag.formats.floats import Format
from cplxdiag.inputs.literals import read_literal

Bound = str | float


class Span(NamedTuple):
    """Limits on the magnitude of a part."""

    low: float = 0.0
    high: float = math.inf

    @property
    def centre(self) -> float:
        """The magnitude in it that is nearest to 1."""
        return min(max(self.low, 1), self.high)

    def finite(self, fmt: Format) -> "Span":
        """Its finite values other than zero."""
        return Span(max(self.low, fmt.smallest), min(self.high, fmt.largest))

    def holds(self, part: float) -> bool:
        return self.low <= abs(part) <= self.high or self == Span()


def whole_number(given: Bound, name: str, largest: int) -> int:
    """A count such as 1000, 1_000, 1e8 or 2**20."""
    try:
        value = _real(given.replace("_", "") if isinstance(given, str) else given)
    except InputError:
        value = math.nan
    if not (1 <= value <= largest and value == int(value)):
        raise InputError(
            f"{name} must be a whole number from 1 to {largest:g}, not {quoted(str(given))}."
        )
    return int(value)


def span_between(low: Bound, high: Bound, fmt: Format) -> Span:
    """The format's finite magnitudes between two bounds. An empty text leaves that end open."""
    text = quoted(f"{low}:{high}")
    first, last = _real(low or 0), _real(math.inf if high == "" else high)
    if not 0 <= first <= last:
        raise InputError(f"the range {text} must be two magnitudes, with 0 <= LO <= HI.")
    if (first > fmt.largest and math.isinf(fmt.round(first))) or not fmt.round(last):
        raise InputError(
            f"{fmt.dtype} has no non-zero part in the range {text}: "
            f"they go from {fmt.smallest:.5g} to {fmt.largest:.5g}."
        )
    nearest = Span(abs(fmt.round(first)), min(fmt.round(last), fmt.largest))
    real = np.dtype(fmt.part_dtype).type
    inward = Span(
        float(np.nextafter(real(nearest.low), real(nearest.high)))
        if nearest.low < first
        else nearest.low,
        float(np.nextafter(real(nearest.high), real(nearest.low)))
        if nearest.high > last
        else nearest.high,
    )
    return inward if inward.low <= inward.high else nearest


def _real(given: Bound) -> Fraction | float:
    if not isinstance(given, str):
        return float(given)
    literal = read_literal(given)
    if not literal.is_real:
        raise InputError(f"{quoted(given)} must be a real number.")
    return literal.re.value
