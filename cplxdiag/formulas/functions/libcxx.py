"""LLVM's libc++: the textbook's formulas, after Annex G's special values."""

import math
from functools import partial

from cplxdiag.formulas import elementary, product
from cplxdiag.formulas.functions import pieces, textbook
from cplxdiag.formulas.functions.pieces import (
    HALF_PI,
    LN10,
    UNDEFINED,
    cases,
    cosine_by,
    plus,
    rotated,
    signbit,
    with_signs_of,
)
from cplxdiag.graph.functions import atan2, copysign, isfinite, isinf, isnan, step, where
from cplxdiag.graph.rewrites import Formula
from cplxdiag.graph.values import Complex, Real

log = partial(textbook.log, textbook.library_modulus)


def squared_modulus(z: Complex) -> Complex:
    return where(isinf(z), z.like(math.inf), product.squared_modulus(z))


def sqrt(z: Complex) -> Complex:
    return pieces.with_infinite_roots(textbook.polar_root(textbook.library_modulus, z), z)


def exp(z: Complex) -> Complex:
    a, b = z
    no_angle = ~isfinite(b)
    return cases(
        (b == 0, Complex(pieces.exp(a), b)),
        (no_angle & (a == -math.inf), z.like(0)),
        (no_angle & (a == math.inf), Complex(a, math.nan)),
        otherwise=textbook.exp(z),
    )


def sinh(z: Complex) -> Complex:
    a, b = z
    return cases(
        ((isinf(a) | (a == 0)) & ~isfinite(b), Complex(a, math.nan)),
        ((b == 0) & ~isfinite(a), z),
        otherwise=pieces.sinh_by_parts(z),
    )


def cosh(z: Complex) -> Complex:
    a, b = z
    return cases(
        (isinf(a) & ~isfinite(b), Complex(abs(a), math.nan)),
        ((a == 0) & ~isfinite(b), Complex(math.nan, a)),
        ((a == 0) & (b == 0), Complex(1, b)),
        ((b == 0) & ~isfinite(a), Complex(abs(a), b)),
        otherwise=pieces.cosh_by_parts(z),
    )


def tanh(z: Complex) -> Complex:
    a, b = z
    numerator, denominator = textbook.double_angle_terms(z)
    limit = copysign(1, a)
    return cases(
        (isinf(a), Complex(limit, where(isfinite(b), copysign(0, numerator.im), 0))),
        (isnan(a) & (b == 0), z),
        (isinf(numerator.re) & isinf(denominator), Complex(limit, where(b > 0, 0, b.like(-0.0)))),
        otherwise=numerator.over(denominator),
    )


def _log_of_sum_with_root(z: Complex, offset: float) -> Complex:
    """log(z + √(z² + offset)). The sum cancels for large z in the left half-plane."""
    a, b = z
    square = step("square", Complex((a - b) * (a + b), 2 * a * b))
    root = step("root", sqrt(step("radicand", plus(square, offset))))
    return step("logarithm", log(step("log_argument", z + root)))


def asinh(z: Complex) -> Complex:
    a, b = z
    return cases(
        (isnan(a) & isinf(b), Complex(b, a)),
        (isnan(a), Complex(a, where(b == 0, b, a))),
        (isinf(z), Complex(copysign(math.inf, a), atan2(b, abs(a)))),
        otherwise=with_signs_of(z, _log_of_sum_with_root(z, 1)),
    )


def _acosh_magnitudes(z: Complex) -> tuple[Real, Real]:
    at_infinity = Complex(math.inf, atan2(z.im, z.re))
    re, im = where(isinf(z), at_infinity, _log_of_sum_with_root(z, -1))
    return abs(re), abs(im)


def acosh(z: Complex) -> Complex:
    length, angle = _acosh_magnitudes(z)
    return Complex(length, copysign(angle, z.im))


def acos(z: Complex) -> Complex:
    a, b = z
    length, angle = _acosh_magnitudes(z)
    return cases(
        (isinf(a) & isnan(b), Complex(b, a)),
        ((a == 0) & ((b == 0) | isnan(b)), Complex(HALF_PI, -b)),
        otherwise=Complex(angle, where(signbit(b), length, -length)),
    )


def atanh(divide: Formula, z: Complex) -> Complex:
    a, b = z
    quotient = divide(step("one_plus_z", plus(z, 1)), step("one_minus_z", plus(-z, 1)))
    unsigned = cases(
        (isinf(b), z.like(HALF_PI * 1j)),
        (isnan(b) & (isinf(a) | (a == 0)), Complex(0, b)),
        (isnan(z), z.like(UNDEFINED)),
        (isinf(a), z.like(HALF_PI * 1j)),
        ((abs(a) == 1) & (b == 0), z.like(math.inf)),
        otherwise=step("logarithm", log(step("log_argument", quotient))).over(2),
    )
    return with_signs_of(z, unsigned)


def functions(multiply: Formula, divide: Formula) -> dict[str, Formula]:
    """All of them, given the arithmetic that the compiler supplies."""
    return {
        "abs": elementary.modulus,
        "angle": elementary.angle,
        "abs2": squared_modulus,
        "sqrt": sqrt,
        "log": log,
        "log10": partial(textbook.log_over, log, LN10),
        "exp": exp,
        "pow": partial(textbook.power, exp, log, multiply),
        "sin": rotated(sinh),
        "cos": cosine_by(cosh),
        "tan": rotated(tanh),
        "sinh": sinh,
        "cosh": cosh,
        "tanh": tanh,
        "asin": rotated(asinh),
        "acos": acos,
        "atan": rotated(partial(atanh, divide)),
        "asinh": asinh,
        "acosh": acosh,
        "atanh": partial(atanh, divide),
    }
