"""Julia's inverse functions: Kahan's, with corrections where a part is infinite."""

import math

from cplxdiag.formulas import reciprocal
from cplxdiag.formulas.functions import kahan
from cplxdiag.formulas.functions.julia.moduli import root
from cplxdiag.formulas.functions.pieces import (
    HALF_PI,
    UNDEFINED,
    cases,
    equals,
    log,
    log1p,
    magnitudes,
    signbit,
    with_signs_of,
)
from cplxdiag.graph.functions import atan2, copysign, fma, isinf, isnan, libm, sqrt, step, where
from cplxdiag.graph.values import Complex

_QUARTER_PI = math.pi / 4


def asin(z: Complex) -> Complex:
    a, b = z
    re, im = kahan.asin(root, z)
    re = cases((a == 0, a), (isinf(a), copysign(HALF_PI, a)), (isnan(a), a), otherwise=re)
    return cases(
        (isinf(a) & isinf(b), Complex(copysign(_QUARTER_PI, a), b)),
        (isinf(a) & isnan(b), Complex(b, math.inf)),
        otherwise=Complex(re, copysign(im, b)),
    )


def acos(z: Complex) -> Complex:
    a, b = z
    re, im = kahan.acos(root, z)
    return cases(
        (isnan(a), Complex(a, where(isinf(b), -b, a))),
        (isnan(b) & isinf(a), Complex(b, math.inf)),
        ((a == 0) & ((b == 0) | isnan(b)), Complex(HALF_PI, -b)),
        (equals(z, math.inf) & ~signbit(b), Complex(b, -a)),
        (equals(z, -math.inf) & signbit(b), Complex(math.pi, -a)),
        (isinf(a) & isinf(b), Complex(re - copysign(_QUARTER_PI, a), im)),
        otherwise=Complex(re, im),
    )


def acosh(z: Complex) -> Complex:
    a, b = z
    re, im = kahan.acosh(root, z)
    return cases(
        (isnan(z), where(isinf(z), z.like(complex(math.inf, math.nan)), z.like(UNDEFINED))),
        (equals(z, -math.inf) & signbit(b), z.like(complex(math.inf, -math.pi))),
        (isinf(a) & isinf(b), Complex(re, im - copysign(_QUARTER_PI, a * b))),
        otherwise=Complex(re, im),
    )


def atanh(z: Complex) -> Complex:
    a, b = magnitudes(z)
    square_overflows = math.sqrt(z.format.largest) / 4
    large = Complex(reciprocal.julia(z).re, where(isnan(b), b, HALF_PI))
    at_pole = Complex(log(sqrt(sqrt(fma(b, b, 4))) / sqrt(b)), (HALF_PI + libm("atan", b / 2)) / 2)
    squared_distance = step("squared_distance", fma(1 - a, 1 - a, b * b))
    one_minus_square = step("one_minus_square", (1 - a) * (1 + a) - b * b)
    re = where(a == 0, a, log1p(4 * a / squared_distance) / 4)
    unsigned = cases(
        ((a > square_overflows) | (b > square_overflows), large),
        ((a == 1) & (b == 0), z.like(math.inf)),
        (a == 1, at_pole),
        otherwise=Complex(re, atan2(2 * b, one_minus_square) / 2),
    )
    return with_signs_of(z, unsigned)
