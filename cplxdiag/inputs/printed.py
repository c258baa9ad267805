"""A pasted result, and the floats that a program could have printed in that way."""

import math
import re
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from cplxdiag.formats.digits import hex_text
from cplxdiag.formats.floats import Format
from cplxdiag.inputs.literals import Literal, Numeral, parse_complex, read_literal

# %g and C++'s streams print this many digits, and drop the trailing zeros.
_STREAM_DIGITS = 6


class PrintedPart(NamedTuple):
    """The least and the greatest of the floats that print as this part."""

    low: float
    high: float

    @property
    def is_one_float(self) -> bool:
        return self.low == self.high or math.isnan(self.low)

    def covers(self, part: float) -> bool:
        return math.isnan(self.low) if math.isnan(part) else self.low <= part <= self.high

    def nearest(self, target: float) -> float:
        return min(max(self.low, target), self.high)


class PrintedValue(NamedTuple):
    """A value as the user saw it."""

    text: str
    # The float that is nearest to the digits.
    value: complex
    re: PrintedPart
    im: PrintedPart
    # The digits name one float.
    precise: bool = True
    # It is written as Python and Julia write, who print the shortest text that reads back.
    may_be_shortest: bool = True
    # It has about as many digits as the format, or is exactly a float, as 0.5 is and 0.1 is not.
    looks_complete: bool = True

    def covers(self, result: complex) -> bool:
        return self.re.covers(result.real) and self.im.covers(result.imag)


def printed_in_full(value: complex) -> PrintedValue:
    """A value whose bits are known."""
    real, imag = (PrintedPart(part, part) for part in (value.real, value.imag))
    return PrintedValue(hex_text(value), value, real, imag)


def read_printed(text: str, fmt: Format) -> PrintedValue:
    literal, value = read_literal(text), parse_complex(text, fmt)
    numerals = literal.re, literal.im
    # Arrays and tensors print few decimals, and 1. for a value that is only near 1.
    from_array = bool(re.search(r"array|tensor|\d\.(?!\d)", text.lower()))
    shortest = not (from_array or _has_fixed_precision(text, literal, fmt))
    longest = max(numeral.digits for numeral in numerals)

    # Unequal decimals show a printer such as %g, which gave each part the digits of the longer.
    dropped_zeros = not from_array and literal.re.decimals != literal.im.decimals
    shown = longest if dropped_zeros else 0
    # A whole number, or a stream's pair, has the usual six, unless the other part shows a %.3g.
    usual = shown if shown > 1 and not (shortest or literal.pair) else max(shown, _STREAM_DIGITS)
    real, imag = (
        _floats_near(part, _slack(part, usual if literal.pair or not part.decimals else shown), fmt)
        for part in numerals
    )
    precise = real.is_one_float and imag.is_one_float
    representable = (value.real, value.imag) == (literal.re.value, literal.im.value)
    looks_complete = representable or longest >= fmt.precision * math.log10(2)
    return PrintedValue(text, value, real, imag, precise, shortest, looks_complete)


def _has_fixed_precision(text: str, literal: Literal, fmt: Format) -> bool:
    """Whether the text has a mark of %g, %e or %f that Python and Julia would not have left."""
    # They write 1.5 and never 1.5e+00, up to the size at which whole numbers lose digits.
    positional = range(-4, int(fmt.precision * math.log10(2)) + 1)
    exponents = map(int, re.findall(r"[ed]([+-]\d\d+)", text.lower()))
    return (
        literal.pair
        or literal.re.padded
        or literal.im.padded
        or any(exponent in positional for exponent in exponents)
        or bool(re.search(r"(?<![a-z])i(?![a-z])|(?:inf|nan)i(?![a-z])", text.lower()))
    )


def _slack(numeral: Numeral, digits_printed: int) -> Fraction:
    """Half a unit in the last place that the printer kept, counting the zeros that it dropped."""
    if numeral.last_place is None or (numeral.value == 0 and not numeral.decimals):
        return Fraction(0)
    dropped = 0 if numeral.padded or not numeral.value else max(digits_printed - numeral.digits, 0)
    return Fraction(10) ** (numeral.last_place - dropped) / 2


def _floats_near(numeral: Numeral, slack: Fraction, fmt: Format) -> PrintedPart:
    nearest = fmt.round(numeral.value)
    if not slack:
        return PrintedPart(nearest, nearest)
    low = _first_float_from(Fraction(numeral.value) - slack, fmt)
    high = -_first_float_from(-Fraction(numeral.value) - slack, fmt)
    # More digits than the format holds may fall between two floats.
    return PrintedPart(min(low, nearest), max(high, nearest))


def _first_float_from(bound: Fraction, fmt: Format) -> float:
    """The least finite float that is not below the bound; the greatest, if all are."""
    nearest = min(max(fmt.round(bound), -fmt.largest), fmt.largest)
    if nearest >= bound:
        return nearest
    part = np.dtype(fmt.part_dtype).type
    return float(np.nextafter(part(nearest), part(fmt.largest)))
