"""Numbers as text that reads back as the same bits."""

import math
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction

import numpy as np

from cplxdiag.formats.floats import BINARY64, Format


def real_text(value: float, fmt: Format = BINARY64) -> str:
    """The shortest decimal that rounds to the value in its format."""
    if fmt is not BINARY64:
        value = float(np.format_float_scientific(np.dtype(fmt.part_dtype).type(value), unique=True))
    return _compact(Decimal(repr(float(value)))) if math.isfinite(value) else str(value)


def complex_text(value: complex, fmt: Format = BINARY64) -> str:
    return join_parts(real_text(value.real, fmt), real_text(value.imag, fmt))


def operand_text(value: complex, fmt: Format) -> str:
    """As short as it can be typed: a part that is +0 is left out."""
    re, im = real_text(value.real, fmt), real_text(value.imag, fmt)
    return re if im == "0" else f"{im}j" if re == "0" else join_parts(re, im)


def hex_text(value: complex) -> str:
    return join_parts(real_hex(value.real), real_hex(value.imag))


def real_hex(value: float) -> str:
    digits, marker, exponent = value.hex().partition("p")
    return digits.rstrip("0").rstrip(".") + marker + exponent


def exact_text(value: Fraction | float, digits: int, excess: int = 0) -> str:
    """value·2**excess to this many digits, however far beyond the floats' range it lies."""
    if isinstance(value, float) and (value == 0 or not math.isfinite(value)):
        return real_text(value)
    numerator, denominator = value.as_integer_ratio()
    if abs(excess) > MAX_EMAX:  # even the exponent needs an exponent
        power = Context(prec=6).multiply(excess, Decimal(2).log10())
        return f"{'-' * (value < 0)}10^({_compact(power)})"
    context = Context(prec=digits + 10, Emax=MAX_EMAX, Emin=MIN_EMIN)
    number = context.multiply(context.divide(numerator, denominator), context.power(2, excess))
    context.prec = digits
    return _compact(context.plus(number))


def join_parts(re: str, im: str) -> str:
    return f"{re}{'' if im.startswith('-') else '+'}{im}j"


def _compact(number: Decimal) -> str:
    number = number.normalize(Context(prec=100, Emax=MAX_EMAX, Emin=MIN_EMIN))
    length = len(number.as_tuple().digits)
    if -5 < number.adjusted() < max(length, 6):
        return f"{number:f}"
    return f"{number:e}".replace("e+", "e")
