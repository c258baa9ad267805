"""cmath's square root and logarithm."""

import sys

from cplxdiag.formulas.functions import pieces, textbook
from cplxdiag.formulas.functions.pieces import LN2, cases, ordered_magnitudes
from cplxdiag.graph.functions import hypot, iszero, sqrt, step, where
from cplxdiag.graph.values import Bool, Complex, Real

LARGE, SMALLEST_NORMAL = sys.float_info.max / 4, sys.float_info.min
# This many binades take every subnormal into the normal range.
_BOOST = sys.float_info.mant_dig


def exceeds(z: Complex, size: float) -> Bool:
    return (abs(z.re) > size) | (abs(z.im) > size)


def _is_subnormal(z: Complex) -> Bool:
    return (abs(z.re) < SMALLEST_NORMAL) & (abs(z.im) < SMALLEST_NORMAL)


def half_modulus(z: Complex) -> Real:
    return step("half_modulus", hypot(*z.over(2)))


def finite_root(z: Complex) -> Complex:
    """Both scales are odd powers of two, which supplies the ½ of √((|a| + |z|)/2)."""
    is_subnormal = _is_subnormal(z)
    scaled = step("scaled", where(is_subnormal, z.times(2.0**_BOOST), z.over(8)))
    scaled_root = sqrt(abs(scaled.re) + textbook.library_modulus(scaled))
    larger = where(is_subnormal, scaled_root * 2.0 ** -((_BOOST + 1) // 2), 2 * scaled_root)
    finite = textbook.root_from_larger_part(step("larger_root_part", larger), z)
    return where(iszero(z), Complex(0, z.im), finite)


def root(z: Complex) -> Complex:
    return pieces.with_infinite_roots(finite_root(z), z)


def log(z: Complex) -> Complex:
    modulus = textbook.library_modulus(z)
    boosted = step("scaled_modulus", hypot(*z.times(2.0**_BOOST)))
    log_modulus = cases(
        (exceeds(z, LARGE), pieces.log(half_modulus(z)) + LN2),
        (_is_subnormal(z), pieces.log(boosted) - _BOOST * LN2),
        (
            (modulus >= 0.71) & (modulus <= 1.73),
            pieces.log_modulus_near_one(*ordered_magnitudes(z)),
        ),
        otherwise=pieces.log(modulus),
    )
    return Complex(log_modulus, textbook.angle(z))
