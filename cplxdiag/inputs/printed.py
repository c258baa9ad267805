"""A pasted result, with the precision at which it was printed."""

import math
import re
from fractions import Fraction
from typing import NamedTuple

from cplxdiag.formats.floats import Format
from cplxdiag.inputs.literals import Numeral, parse_complex, read_literal
from cplxdiag.reference.oracle.exact import Part

# C and C++ print this many digits and drop the trailing zeros.
_STREAM_DIGITS = 6


class PrintedPart(NamedTuple):
    """One printed part: it stands for anything within `slack` of `value`."""

    value: Part
    slack: Fraction = Fraction(0)

    def covers(self, part: float) -> bool:
        if not (math.isfinite(part) and math.isfinite(self.value if self.slack == 0 else 0)):
            return part == self.value or (part != part and self.value != self.value)
        return abs(Fraction(part) - Fraction(self.value)) <= self.slack

    def ends(self, fmt: Format) -> tuple[float, float]:
        if not self.slack:
            return fmt.round(self.value), fmt.round(self.value)
        low, high = (Fraction(self.value) + slack for slack in (-self.slack, self.slack))
        return max(fmt.round(low), -fmt.largest), min(fmt.round(high), fmt.largest)


class PrintedValue(NamedTuple):
    """A value as the user saw it."""

    value: complex
    re: PrintedPart
    im: PrintedPart
    # The digits name one float.
    precise: bool = True
    # It may be the shortest text that reads back, as Python and Julia print.
    may_be_shortest: bool = True


def printed_in_full(value: complex) -> PrintedValue:
    """A value whose bits are known."""
    return PrintedValue(value, PrintedPart(value.real), PrintedPart(value.imag))


def read_printed(text: str, fmt: Format) -> PrintedValue:
    literal = read_literal(text)
    numerals = literal.re, literal.im
    real, imag = (PrintedPart(part.value, _slack(part, literal.pair)) for part in numerals)
    # Arrays and tensors print few decimals, and 1. for a value that is only near 1.
    from_array = re.search(r"array|tensor|\d\.(?!\d)", text.lower())
    shortest = not (from_array or literal.pair or any(part.padded for part in numerals))
    # Only a printer that gives every digit writes so many in one part, and few in the other.
    round_trips = shortest and max(part.digits for part in numerals) >= fmt.precision * math.log10(
        2
    )
    precise = round_trips or all(_names_one_float(part, fmt) for part in (real, imag))
    return PrintedValue(parse_complex(text, fmt), real, imag, precise, shortest)


def _slack(numeral: Numeral, pair: bool) -> Fraction:
    if numeral.last_place is None or (numeral.value == 0 and not numeral.decimals):
        return Fraction(0)
    place = numeral.last_place
    if not numeral.decimals or (pair and not numeral.padded):
        place -= max(_STREAM_DIGITS - numeral.digits, 0)
    return Fraction(10) ** place / 2


def _names_one_float(part: PrintedPart, fmt: Format) -> bool:
    low, high = part.ends(fmt)
    if not part.slack:
        return True
    # The floats at the ends may lie just outside what the digits cover.
    return (
        fmt.ordinal(high) - fmt.ordinal(low) + 1 - (not part.covers(low)) - (not part.covers(high))
        <= 1
    )
