"""cmath's inverse functions: Kahan's, and a logarithm where z is huge."""

import math
from functools import partial

from cplxdiag.formulas.functions import kahan, pieces
from cplxdiag.formulas.functions.cpython.moduli import (
    LARGE,
    SMALLEST_NORMAL,
    exceeds,
    finite_root,
    half_modulus,
)
from cplxdiag.formulas.functions.pieces import (
    HALF_PI,
    LN2,
    UNDEFINED,
    cases,
    magnitudes,
    mirrored,
    with_signs_of,
)
from cplxdiag.graph.functions import atan2, copysign, hypot, isinf, isnan, sqrt, step, where
from cplxdiag.graph.values import Complex, Real


def _log_of_twice_modulus(z: Complex) -> Real:
    return pieces.log(half_modulus(z)) + 2 * LN2


def _sign_unless_nan(magnitude: Real, sign: Real) -> Real:
    return where(isnan(sign), magnitude, copysign(magnitude, sign))


def asinh(z: Complex) -> Complex:
    a, b = z
    large = Complex(_sign_unless_nan(_log_of_twice_modulus(z), a), atan2(b, abs(a)))
    return cases(
        (isnan(a) & (b == 0), z),
        (exceeds(z, LARGE), large),
        otherwise=with_signs_of(z, mirrored(partial(kahan.asin, finite_root))(z)),
    )


def acos(z: Complex) -> Complex:
    a, b = z
    large = Complex(atan2(abs(b), a), _sign_unless_nan(_log_of_twice_modulus(z), -b))
    return cases(
        ((a == 0) & isnan(b), Complex(HALF_PI, b)),
        (exceeds(z, LARGE), large),
        otherwise=kahan.acos(finite_root, z),
    )


def acosh(z: Complex) -> Complex:
    large = Complex(_log_of_twice_modulus(z), atan2(z.im, z.re))
    return where(exceeds(z, LARGE), large, kahan.acosh(finite_root, z))


def atanh(z: Complex) -> Complex:
    a, b = magnitudes(z)
    half = half_modulus(z)
    at_pole = Complex(-pieces.log(sqrt(b) / sqrt(hypot(b, 2))), atan2(2, -b) / 2)
    squared_distance = step("squared_distance", (1 - a) * (1 - a) + b * b)
    one_minus_square = step("one_minus_square", (1 - a) * (1 + a) - b * b)
    re, im = cases(
        (isnan(b) & (isinf(a) | (a == 0)), Complex(0, b)),
        (isinf(b) | isinf(a) & ~isnan(b), z.like(HALF_PI * 1j)),
        (isnan(z), z.like(UNDEFINED)),
        (exceeds(z, math.sqrt(LARGE)), Complex(a / 4 / half / half, HALF_PI)),
        ((a == 1) & (b == 0), z.like(math.inf)),
        ((a == 1) & (b < math.sqrt(SMALLEST_NORMAL)), at_pole),
        otherwise=Complex(
            pieces.log1p(4 * a / squared_distance) / 4, atan2(2 * b, one_minus_square) / 2
        ),
    )
    return Complex(_sign_unless_nan(re, z.re), copysign(im, z.im))


def acosh_of_c23(z: Complex) -> Complex:
    return where((z.re == 0) & isnan(z.im), Complex(z.im, HALF_PI), acosh(z))
