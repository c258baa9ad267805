"""thrust's inverse functions. asin and acos follow Hull, Fairgrieve and Tang (TOMS, 1997).

With R and S the distances from z to −1 and 1, their mean A gives the imaginary part of both, as
acosh A. The real part is the arcsine or arccosine of a/A.
"""

import math
from typing import NamedTuple

from cplxdiag.formats.floats import BINARY32
from cplxdiag.formulas.functions.pieces import (
    HALF_PI,
    LN2,
    UNDEFINED,
    cases,
    log,
    log1p,
    magnitudes,
    ordered_magnitudes,
    signbit,
    with_signs_of,
)
from cplxdiag.formulas.functions.textbook import library_modulus
from cplxdiag.formulas.functions.thrust.moduli import log_of_huge_modulus
from cplxdiag.graph.functions import (
    atan2,
    copysign,
    hypot,
    isinf,
    isnan,
    larger,
    ldexp,
    libm,
    logb,
    sqrt,
    step,
    where,
)
from cplxdiag.graph.values import Bool, Complex, Real

# Below this, acosh A needs A − 1 without cancellation.
_MEAN_CROSSOVER = 10
# Above this, the arcsine magnifies the error of a/A, and an arctangent takes over.
_SINE_CROSSOVER = 0.6417
# What rounding to binary64 takes from π/2. The binary32 code has the same number.
_HALF_PI_REST = 6.123233995736766e-17


class _Ellipse(NamedTuple):
    """The terms for z in the first quadrant. The real part's angle is given in two ways."""

    acosh_of_mean: Real
    sine: Real
    sine_is_usable: Bool
    opposite: Real
    adjacent: Real


def _half_excess(distance: Real, along: Real, across: Real) -> Real:
    """(distance − along)/2 without cancellation, where distance is hypot(along, across)."""
    return cases(
        (along < 0, (distance - along) / 2),
        (along == 0, across / 2),
        otherwise=across * across / (distance + along) / 2,
    )


def _ellipse(z: Complex) -> _Ellipse:
    (a, b), epsilon = z, 2 * z.format.u
    far, near = step("far_distance", hypot(b, a + 1)), step("near_distance", hypot(b, a - 1))
    mean = step("mean_distance", larger((far + near) / 2, 1))
    far_excess, off_axis = _half_excess(far, a + 1, b), b >= epsilon * abs(a - 1)
    root_inside, root_outside = sqrt((1 - a) * (1 + a)), sqrt((a - 1) * (a + 1))

    mean_minus_one = step("mean_minus_one", far_excess + _half_excess(near, 1 - a, b))
    acosh_of_mean = cases(
        (mean >= _MEAN_CROSSOVER, log(mean + sqrt(mean * mean - 1))),
        ((a == 1) & (b < epsilon**2 / 128), sqrt(b)),
        (off_axis, log1p(mean_minus_one + sqrt(mean_minus_one * (mean + 1)))),
        (a < 1, b / root_inside),
        otherwise=log1p((a - 1) + root_outside),
    )

    # The angle's adjacent side is √(A² − a²). Both sides are scaled where one could underflow.
    mean_minus_re = step("mean_minus_re", far_excess + _half_excess(near, a - 1, b))
    sine_underflows, boost = a < 4 * math.sqrt(z.format.smallest_normal), 2 / epsilon
    adjacent, opposite = cases(
        (sine_underflows, Complex(mean, a).times(boost)),
        ((a == 1) & (b < epsilon / 128), Complex(sqrt(b) * sqrt((mean + a) / 2), a)),
        (off_axis, Complex(sqrt(mean_minus_re * (mean + a)), a)),
        (a > 1, Complex(b * boost**2 * a / root_outside, a * boost**2)),
        otherwise=Complex(root_inside, a),
    )
    sine = step("sine", a / mean)
    sine_is_usable = ~sine_underflows & (sine <= _SINE_CROSSOVER)
    return _Ellipse(acosh_of_mean, sine, sine_is_usable, opposite, step("adjacent", adjacent))


def _is_large(z: Complex) -> Bool:
    """Whether 1 no longer counts beside z."""
    return (abs(z.re) > 0.5 / z.format.u) | (abs(z.im) > 0.5 / z.format.u)


def _is_below(z: Complex, size: float) -> Bool:
    return (abs(z.re) < size) & (abs(z.im) < size)


def _is_small(z: Complex) -> Bool:
    """Whether z³/6 no longer counts beside z."""
    return _is_below(z, math.sqrt(12 * z.format.u) / 4)


def _log_of_twice_modulus(z: Complex) -> Real:
    (big, little), fmt = ordered_magnitudes(z), z.format
    log_modulus = log(library_modulus(z))
    if fmt is BINARY32:  # The binary64 code has so low a limit that it never squares.
        squarable = (big <= 2.0**61) & (little >= math.sqrt(fmt.smallest_normal))
        squared = step("squared_modulus", big * big + little * little)
        log_modulus = where(squarable, log(squared) / 2, log_modulus)
    return where(big > fmt.largest / 2, log_of_huge_modulus(z), log_modulus) + LN2


def asinh(z: Complex) -> Complex:
    a, b = z
    terms = _ellipse(Complex(abs(b), abs(a)))
    by_tangent = atan2(terms.opposite, terms.adjacent)
    angle = where(terms.sine_is_usable, libm("asin", terms.sine), by_tangent)
    return cases(
        (isnan(a) & isinf(b), Complex(b, a)),
        (isnan(a) & (b == 0) | isinf(a) & isnan(b) | _is_small(z), z),
        (isnan(z), z.like(UNDEFINED)),
        (_is_large(z), Complex(copysign(_log_of_twice_modulus(z), a), atan2(b, abs(a)))),
        otherwise=with_signs_of(z, Complex(terms.acosh_of_mean, angle)),
    )


def acos(z: Complex) -> Complex:
    a, b = z
    terms = _ellipse(magnitudes(z))
    by_tangent = atan2(terms.adjacent, copysign(terms.opposite, a))
    angle = where(terms.sine_is_usable, libm("acos", copysign(terms.sine, a)), by_tangent)
    re, size = cases(
        (_is_large(z), Complex(abs(atan2(b, a)), _log_of_twice_modulus(z))),
        (_is_small(z), Complex(HALF_PI - (a - _HALF_PI_REST), abs(b))),
        otherwise=Complex(angle, terms.acosh_of_mean),
    )
    return cases(
        (isinf(a) & isnan(b), Complex(b, -math.inf)),
        (isnan(a) & isinf(b), Complex(a, -b)),
        (isnan(z), Complex(where(a == 0, HALF_PI, a + b), math.nan)),
        otherwise=Complex(re, where(signbit(b), size, -size)),
    )


def acosh(z: Complex) -> Complex:
    angle, size = acos(z)
    return where(isnan(size), z.like(UNDEFINED), Complex(abs(size), copysign(angle, z.im)))


def _real_part_of_reciprocal(z: Complex) -> Real:
    """a/(a² + b²) for large z, with no overflow."""
    (a, b), fmt = z, z.format
    exponent_a, exponent_b = (logb(larger(abs(part), fmt.smallest)) for part in z)
    # A part with this many binades fewer has a square that does not count.
    gap = fmt.precision // 2 + 1
    scale = where(exponent_a > (fmt.emax + 1) // 2 - gap, ldexp(a.like(1), 1 - exponent_a), 1)
    c, d = step("scaled", z.times(scale))
    return cases(
        (isinf(a), 1 / a),
        (isinf(b) | (exponent_b - exponent_a >= gap), a / b / b),
        (exponent_a - exponent_b >= gap, 1 / a),
        otherwise=c / (c * c + d * d) * scale,
    )


def atanh(z: Complex) -> Complex:
    """The real part is log1p(4a/|1 − z|²)/4, and the other half the angle of (1 + z)(1 − z̄)."""
    (a, b), epsilon = magnitudes(z), 2 * z.format.u
    square = where(b < math.sqrt(z.format.smallest_normal), 0, b * b)
    squared_distance = step("squared_distance", (a - 1) * (a - 1) + square)
    at_pole = (a == 1) & (b < epsilon)
    re = where(at_pole, (LN2 - log(b)) / 2, log1p(4 * a / squared_distance) / 4)
    one_minus_square = (1 - a) * (1 + a) - where(b < epsilon, 0, b * b)
    direction = where(a == 1, Complex(-b, 2), Complex(one_minus_square, 2 * b))
    adjacent, opposite = step("direction", direction)
    unsigned = cases(
        ((b == 0) & (a <= 1), Complex(libm("atanh", a), b)),
        (a == 0, Complex(a, libm("atan", b))),
        (isnan(z) & isinf(z), Complex(0, where(isinf(b), HALF_PI, b))),
        (isnan(z), z.like(UNDEFINED)),
        (_is_large(z), Complex(_real_part_of_reciprocal(z), HALF_PI)),
        (_is_below(z, math.sqrt(3 * epsilon) / 2), z),
        otherwise=Complex(re, atan2(opposite, adjacent) / 2),
    )
    return with_signs_of(z, unsigned)
