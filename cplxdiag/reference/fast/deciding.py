"""From two parts with error bounds to a reference, and the rows that the bounds leave open."""

from typing import NamedTuple

from cplxdiag.formats.floats import BINARY64, Format
from cplxdiag.graph.functions import copysign, where
from cplxdiag.graph.machine import clamp, maximum, two_sum
from cplxdiag.graph.values import Bool, Complex
from cplxdiag.reference.fast.numbers.extended import Extended
from cplxdiag.reference.fast.numbers.words import as_int, power_of_two, present
from cplxdiag.reference.fast.reference import Reference
from cplxdiag.reference.fast.rounding import DEEPEST_UNDERFLOW, Target, in_ulps, target
from cplxdiag.reference.fast.sums import Approximation

# In ulps. It leaves room for the measure's own roundings within the promised 2⁻²⁰.
_WIDEST_RADIUS = 2.0**-23
# A part that overflows counts only towards the modulus in rel_u, and that needs few digits.
_WIDEST_RELATIVE_RADIUS = 2.0**-24
# Radii are rounded like any other number. This allows for that many times over.
_MARGIN = 1.0625
# Parts beyond 2**±this are all alike to the measure.
_LARGEST_EXPONENT = 8192
# An offset that is not zero is kept at least this large, so that binary32 holds its sign.
_LEAST_OFFSET = 2.0**-60


class _Part(NamedTuple):
    target: Target
    undecided: Bool
    near_tie: Bool
    ulp_in_doubt: Bool


def decided_reference(re: Extended, im: Extended, fmt: Format) -> Reference:
    real, imaginary = _decided(re, fmt), _decided(im, fmt)
    return Reference(
        real.target,
        imaginary.target,
        Complex(real.target.rounded, imaginary.target.rounded),
        undecided=real.undecided | imaginary.undecided,
        near_tie=real.near_tie | imaginary.near_tie,
        ulp_in_doubt=(real.ulp_in_doubt, imaginary.ulp_in_doubt),
    )


def _decided(part: Extended, fmt: Format) -> _Part:
    leading, low, radius = map(present, part.at_depth())
    signed, low = two_sum(leading, low)
    signed = where(signed == 0, copysign(0, leading), signed)
    high, low = abs(signed), low * copysign(1, signed)
    exponent = clamp(part.exponent, -_LARGEST_EXPONENT, _LARGEST_EXPONENT)
    rough = in_ulps(Approximation(high, low, as_int(exponent)), fmt)

    # The offset from the nearest float, in ulps. Its two terms are exact, and are kept apart.
    ulp_exponent = rough.exponent.to_real(BINARY64)
    to_ulps = power_of_two(maximum(exponent - ulp_exponent, -DEEPEST_UNDERFLOW))
    coarse, fine = high * to_ulps - rough.whole.to(BINARY64), low * to_ulps
    offset, doubt = coarse + fine, radius * to_ulps * _MARGIN
    from_tie = (coarse - copysign(0.5, offset)) + fine

    sign_is_known = (radius < high / 2) | part.is_zero
    top_binade = fmt.emax - fmt.precision + 1  # as the exponent of its ulp
    # There a tie may be the threshold of overflow, on which every result's error depends.
    near_tie = (doubt > abs(from_tie)) & (ulp_exponent < top_binade)
    errors_are_known = (doubt <= _WIDEST_RADIUS) & ((doubt <= abs(from_tie)) | near_tie)
    overflows = ulp_exponent > top_binade + 1  # by a whole binade
    size_is_known = radius <= high * _WIDEST_RELATIVE_RADIUS
    decided = sign_is_known & (errors_are_known | overflows & size_is_known)

    side_is_known = doubt <= abs(offset)
    side = where(offset == 0, offset, copysign(maximum(abs(offset), _LEAST_OFFSET), offset))
    value = rough._replace(offset=side.to(fmt.carrier))
    ulp_in_doubt = value.at_power_of_two(fmt) & ~side_is_known
    return _Part(target(value, signed, fmt), ~decided, near_tie, ulp_in_doubt)
