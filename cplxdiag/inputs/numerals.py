"""One real number as text: its exact value, how precisely it was written, and its rounding."""

import math
import re
from fractions import Fraction
from typing import NamedTuple

from cplxdiag.errors import InputError
from cplxdiag.formats.floats import BINARY64, Format

MAX_EXPONENT = 9999

# Without a sign, in lower case. Possessive repeats keep matching linear in the text's length.
NUMERAL = r"""
    0x (?=\.?[0-9a-f]) (?P<hex>[0-9a-f]*+ \.? [0-9a-f]*+)
    (?: p (?P<shift>[+-]?[0-9]++) (?P<hex_suffix>[fl])? )?
  | (?P<base>2|10) \ ? (?:\*\*|\^) \ ? (?P<power>[+-]?[0-9]++ | \([+-]?[0-9]++\))
  | (?=\.?[0-9]) (?P<decimal>[0-9]*+ \.? [0-9]*+)
    (?: (?P<marker>[edqf]) (?P<exponent>[+-]?[0-9]++) (?![.e]) )?
    (?P<suffix> [flh] | _[a-z]\w*+ )?           # a C or Metal suffix, or a Fortran or Rust type
  | (?:[a-z]++\.)? (?: (?P<inf>inf(?:inity)?|∞) | nan (?:\(\w*+\))? ) (?P<width>16|32|64)?
"""

# The numerals that float() or float.fromhex() reads in the same way.
PLAIN = r"(?:0x[01]\.?[0-9a-f]*+p[+-]?[0-9]{1,4}|[0-9]++\.?[0-9]*+(?:[eE][+-]?[0-9]{1,3})?|inf|nan)"

_SUFFIX_TYPES = {"h": "half", "f": "float", "d": "double", "l": "long double", "q": "quad"}


class Numeral(NamedTuple):
    """A real number as it was written. Only decimals have a last place, digits and decimals."""

    value: Fraction | float  # a float only for a zero, an infinity or NaN
    last_place: int | None = None  # the power of ten of the last digit written
    digits: int = 0  # significant digits: none in a zero
    decimals: int = 0  # digits after the point
    padded: bool = False  # two or more decimals that end in 0, as fixed-precision printers write


def numeral_of(match: re.Match[str], negative: bool) -> Numeral:
    """The meaning of a match of NUMERAL."""
    numeral = _magnitude(match)
    value = numeral.value or 0.0
    return numeral._replace(value=-value if negative and value == value else value)


def type_of(match: re.Match[str]) -> str:
    """The type that a match of NUMERAL names, as 1.5f, 1.5f0, 1d0, 1_f32 and Inf32 do; or ""."""
    if match["width"]:
        return f"float{match['width']}"
    suffix = match["suffix"] or match["hex_suffix"] or match["marker"] or ""
    return suffix[1:] if suffix.startswith("_") else _SUFFIX_TYPES.get(suffix, "")


def _magnitude(match: re.Match[str]) -> Numeral:
    if match["decimal"]:
        whole, _, fraction = match["decimal"].partition(".")
        last_place = _exponent(match["exponent"] or "0") - len(fraction)
        return Numeral(
            value=int(whole + fraction) * Fraction(10) ** last_place,
            last_place=last_place,
            digits=len((whole + fraction).lstrip("0")),
            decimals=len(fraction),
            padded=len(fraction) >= 2 and fraction.endswith("0"),
        )
    if match["hex"]:
        whole, point, fraction = match["hex"].partition(".")
        if not match["shift"] and (match["hex"].endswith("f") or (len(whole) >= 4 and not point)):
            raise InputError(
                "this hex needs an exponent, as in 0x1.8p0. Without one, four digits or more "
                "may be a bit pattern, and a final f may be a digit or a suffix"
            )
        last_bit = _exponent(match["shift"] or "0") - 4 * len(fraction)
        return Numeral(int(whole + fraction, 16) * Fraction(2) ** last_bit)
    if match["base"]:
        return Numeral(Fraction(match["base"]) ** _exponent(match["power"].strip("()")))
    return Numeral(math.inf if match["inf"] else math.nan)


def _exponent(text: str) -> int:
    exponent = int(text)
    if abs(exponent) > MAX_EXPONENT:
        raise InputError(f"an exponent must be between -{MAX_EXPONENT} and {MAX_EXPONENT}")
    return exponent


def rounded(value: Fraction | float, fmt: Format, what: str) -> float:
    """Round once, and refuse a value that would become an infinity or a zero."""
    result = fmt.round(value)
    if (result == 0 or math.isinf(result)) and result != value:
        raise range_error(what, fmt, overflows=result != 0)
    return result


def range_error(what: str, fmt: Format, overflows: bool) -> InputError:
    return InputError(
        f"{what} is too {'large' if overflows else 'small'} for {fmt.dtype}, "
        f"whose non-zero parts range from {fmt.smallest:.5g} to {fmt.largest:.5g} in size"
    )


def rounded_through_double(plain: str, fmt: Format) -> float | None:
    """The rounding of a signed PLAIN numeral, or None where a double cannot settle it."""
    try:
        double = float.fromhex(plain) if "x" in plain else float(plain)
    except OverflowError:
        return None
    if not fmt.smallest <= abs(double) <= fmt.largest:
        if double != double:
            return math.nan
        mantissa = plain.lower().partition("p" if "x" in plain else "e")[0]
        return double if mantissa.strip("+-0.x") in ("", "inf") else None
    if fmt is BINARY64:
        return double
    last_bit = max(math.frexp(double)[1] - fmt.precision, fmt.etiny)
    ulps = math.ldexp(double, -last_bit)
    # Rounding twice differs from rounding once only where the first lands on a tie.
    return None if ulps % 1 == 0.5 else math.ldexp(round(ulps), last_bit)
