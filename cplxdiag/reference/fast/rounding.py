"""From a good approximation of one part to its correctly rounded value."""

from collections.abc import Callable
from typing import NamedTuple

from cplxdiag.formats.floats import BINARY64, Format
from cplxdiag.graph.functions import copysign, where
from cplxdiag.graph.machine import (
    BITS,
    Int,
    assembled,
    bits,
    from_bits,
    maximum,
    minimum,
    pow2,
    rarely,
    rint,
    stored_exponent,
    times_power_of_two,
    truncate,
    two_sum,
)
from cplxdiag.graph.nodes import Kind
from cplxdiag.graph.values import Bool, Real
from cplxdiag.reference.fast.sums import Approximation, Term, Word

# The approximations of rational ops are good to this many ulps.
RATIONAL_DOUBT = 2.0**-24
# A value further below the smallest subnormal is raised to this many binades below it.
DEEPEST_UNDERFLOW = 400


class InUlps(NamedTuple):
    """A magnitude as (whole + offset)·2**exponent, where 2**exponent is its ulp.

    All three are as wide as the dtype's parts, so that a vector holds as many of them.
    """

    whole: Real
    offset: Real
    exponent: Int

    def near_tie(self, doubt: float) -> Bool:
        return abs(self.offset) >= 0.5 - doubt

    def at_power_of_two(self, fmt: Format) -> Bool:
        """Where the size of the ulp changes, or a zero starts to be more than one ulp off."""
        binade = 2.0**fmt.precision
        return (self.whole == 1) | (self.whole == binade / 2) | (self.whole == binade)

    def near_power_of_two(self, fmt: Format, doubt: float) -> Bool:
        return self.at_power_of_two(fmt) & (abs(self.offset) < doubt)


class Target(NamedTuple):
    """One part of the exact result, (whole + offset)·2**exponent, and the float nearest to it."""

    rounded: Real
    whole: Real
    offset: Real
    exponent: Int
    is_zero: Bool
    beyond_smallest: Bool


def in_ulps(magnitude: Approximation, fmt: Format) -> InUlps:
    high, low, exponent = magnitude
    # Just under a power of two, the ulp is that of the binade below.
    float_below = from_bits(bits(high) - 1, BINARY64)
    floor = high if low is None else where(low < 0, float_below, high)
    size = stored_exponent(floor) if exponent is None else stored_exponent(floor) + exponent
    ulp_exponent = maximum(size - (fmt.precision - 1), fmt.etiny)
    shift = 0 - ulp_exponent
    scale = pow2(shift if exponent is None else maximum(exponent + shift, -DEEPEST_UNDERFLOW))
    whole = rint(high * scale)
    offset = high * scale - whole
    if low is not None:
        # Where `high` is itself a tie, `low` decides, however small it is.
        passed = (abs(offset) == 0.5) & (offset * low > 0)
        whole, offset = where(passed, whole + 2 * offset, whole), where(passed, -offset, offset)
        offset = offset + low * scale
    return InUlps(whole.to(fmt.carrier), offset.to(fmt.carrier), ulp_exponent.to(BITS[fmt.carrier]))


def settled(rough: InUlps, fmt: Format, side_of: Callable[[Term], Real]) -> InUlps:
    """Decide ties and powers of two. `side_of` has the sign of the magnitude minus a landmark."""
    whole, exponent = rough.whole.to(BINARY64), rough.exponent.to(Kind.INT64)
    tie, power = rough.near_tie(RATIONAL_DOUBT), rough.near_power_of_two(fmt, RATIONAL_DOUBT)
    half = where(tie, copysign(0.5, rough.offset), 0).to(BINARY64)
    if fmt is BINARY64:
        landmark = Term((Word(whole * 2.0**-52, 53), Word(half * 2.0**-52, 1)), exponent + 52)
    else:
        landmark = Term((Word((whole + half) * pow2(exponent), fmt.precision + 1),), None)
    side = side_of(landmark)
    nudge = where(side == 0, 0, copysign(RATIONAL_DOUBT / 4, side))
    decided = in_ulps(Approximation(*two_sum(whole, half + nudge), exponent), fmt)
    in_range = rough.exponent <= fmt.emax - fmt.precision + 1
    return rarely((tie | power) & in_range, decided, rough)


def target(value: InUlps, signed: Real, fmt: Format) -> Target:
    """`signed` has the part's sign, and is zero if the part is exactly zero."""
    sign = copysign(1, signed.to(fmt.carrier))
    whole = value.whole * sign
    if fmt is fmt.carrier:
        rounded = copysign(assembled(truncate(value.whole), value.exponent, fmt), sign)
    else:
        rounded = times_power_of_two(whole, minimum(value.exponent, fmt.emax)).to(fmt)
    # Noise must not make an exact result look a little off.
    offset = where(abs(value.offset) < RATIONAL_DOUBT, 0, value.offset * sign)
    beyond_smallest = value.whole - 1 + value.offset > 0
    return Target(rounded, whole, offset, value.exponent, signed == 0, beyond_smallest)
