"""IEEE 754 binary formats, and exact rounding to them."""

import math
from enum import Enum
from fractions import Fraction

from cplxdiag.errors import unknown


class Format(Enum):
    """The format of each part of a complex dtype."""

    BINARY16 = ("complex32", 11, 15)
    BINARY32 = ("complex64", 24, 127)
    BINARY64 = ("complex128", 53, 1023)

    def __init__(self, dtype: str, precision: int, emax: int) -> None:
        self.dtype = dtype
        self.bits = int(dtype.removeprefix("complex")) // 2
        self.part_dtype = f"float{self.bits}"
        self.precision = precision
        self.emax = emax
        self.emin = 1 - emax
        self.etiny = self.emin - precision + 1  # the exponent of the smallest subnormal
        self.u = math.ldexp(1, -precision)
        self.smallest = math.ldexp(1, self.etiny)
        self.smallest_normal = math.ldexp(1, self.emin)
        self.largest = math.ldexp(2 - 2 * self.u, emax)
        # Its exponent's field, which is also the bit pattern of infinity.
        self.exponent_mask = (2 * emax + 1) << (precision - 1)

    __hash__ = object.__hash__  # an Enum's own is written in Python, and slow

    @property
    def wider(self) -> "Format | None":
        return {BINARY16: BINARY32, BINARY32: BINARY64}.get(self)

    @property
    def carrier(self) -> "Format":
        """The format that holds these values in arrays: NumPy has no complex32."""
        return BINARY32 if self is BINARY16 else self

    def ulp_exponent(self, value: Fraction | float) -> int:
        """The k for which ulp(value) = 2**k."""
        return max(floor_log2(value) - self.precision + 1, self.etiny) if value else self.etiny

    def round(self, value: Fraction | float) -> float:
        """Round once, to nearest even, with gradual underflow and overflow to infinity."""
        if isinstance(value, float) and (value == 0 or not math.isfinite(value)):
            return value
        signed, denominator = value.as_integer_ratio()
        exponent = self.ulp_exponent(value)
        # The magnitude in ulps is numerator/denominator: a whole number, and a remainder.
        numerator, denominator = over_power_of_two(abs(signed), denominator, exponent)
        ulps, remainder = divmod(numerator, denominator)
        past_halfway, halfway = 2 * remainder > denominator, 2 * remainder == denominator
        if past_halfway or (halfway and ulps % 2 == 1):
            ulps += 1
        overflows = ulps.bit_length() + exponent > self.emax + 1
        magnitude = math.inf if overflows else math.ldexp(ulps, exponent)
        return -magnitude if signed < 0 else magnitude

    def ordinal(self, value: float) -> int:
        """The place of a value (not NaN) among this format's floats, counted from zero."""
        if math.isinf(value):
            place = self.ordinal(self.largest) + 1
        else:
            exponent = self.ulp_exponent(value)
            binades = exponent - self.etiny
            place = (binades << self.precision - 1) + int(math.ldexp(abs(value), -exponent))
        return -place if value < 0 else place


BINARY16, BINARY32, BINARY64 = Format
DTYPES = {fmt.dtype: fmt for fmt in Format}


def format_of(dtype: str) -> Format:
    if dtype not in DTYPES:
        raise unknown("dtype", dtype, DTYPES)
    return DTYPES[dtype]


def floor_log2(value: Fraction | float) -> int:
    """⌊log₂|value|⌋ of a finite value that is not zero."""
    signed, denominator = value.as_integer_ratio()
    # The lengths put the value between 2**(guess - 1) and 2**(guess + 1).
    guess = signed.bit_length() - denominator.bit_length()
    numerator, denominator = over_power_of_two(abs(signed), denominator, guess)
    return guess - 1 if numerator < denominator else guess


def over_power_of_two(numerator: int, denominator: int, exponent: int) -> tuple[int, int]:
    """The terms of a ratio that is divided by 2**exponent."""
    if exponent < 0:
        return numerator << -exponent, denominator
    return numerator, denominator << exponent
