"""What the oracle returns."""

from fractions import Fraction
from math import nan
from typing import NamedTuple

from cplxdiag.formats.floats import Format

# A Fraction is finite and not zero. A float is a signed zero, an infinity or NaN.
Part = Fraction | float

# A part whose binary exponent lies beyond this, as in exp(1e300), is held scaled back to it.
EXPONENT_LIMIT = 8192


class Exact(NamedTuple):
    """The mathematical result of one case.

    An irrational part is stood in for by a rational within a relative 2**-(p + 40) of it, on
    the same side of every rounding boundary and every power of two. It is close enough too for
    the error of any float to have a double's precision.
    """

    re: Part
    im: Part
    # Annex G fixes only whether the result is an infinity, a zero or NaN.
    class_only: bool = False
    # For each part, whether Annex G leaves its sign open.
    open_sign: tuple[bool, bool] = (False, False)
    # For each part, the power of two that was taken out to keep it within EXPONENT_LIMIT.
    excess: tuple[int, int] = (0, 0)

    def rounded(self, fmt: Format) -> complex:
        return complex(fmt.round(self.re), fmt.round(self.im))


def reference_of(exact: Exact | None, fmt: Format) -> complex:
    """The correctly rounded result, or NaN where it is unspecified."""
    return exact.rounded(fmt) if exact else complex(nan, nan)
