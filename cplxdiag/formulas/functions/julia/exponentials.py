"""Julia's exponentials and hyperbolic functions."""

import math

from cplxdiag.formulas.functions import kahan, pieces, textbook
from cplxdiag.formulas.functions.pieces import LN2, cases, polar, sin
from cplxdiag.graph.functions import copysign, isfinite, isinf, isnan, libm, step, where
from cplxdiag.graph.values import Bool, Complex


def _with_special_values(finite: Complex, limit: float, z: Complex) -> Complex:
    """`limit` is the function's value at −∞."""
    a, b = z
    return cases(
        (~isfinite(b) & (a == math.inf), Complex(-a, math.nan)),
        (~isfinite(b) & (a == -math.inf), Complex(limit, copysign(0, b))),
        otherwise=finite,
    )


def exp(z: Complex) -> Complex:
    finite = where(z.im == 0, Complex(pieces.exp(z.re), z.im), textbook.exp(z))
    return _with_special_values(finite, -0.0, z)


def expm1(z: Complex) -> Complex:
    a, b = z
    excess = step("length_minus_one", pieces.expm1(a))
    length, half_sine = step("length", excess + 1), step("half_angle_sine", sin(0.5 * b))
    finite = cases(
        (b == 0, Complex(excess, b)),
        (isinf(length), polar(length, b)),
        otherwise=Complex(excess - 2 * length * (half_sine * half_sine), length * sin(b)),
    )
    return _with_special_values(finite, -1, z)


def exp2(z: Complex) -> Complex:
    return polar(step("length", libm("exp2", z.re)), step("angle", z.im * LN2))


def sinh(z: Complex) -> Complex:
    a, b = z
    return cases(
        (b == 0, Complex(pieces.sinh(a), b)),
        (~isfinite(b) & ((a == 0) | isinf(a)), Complex(a, math.nan)),
        otherwise=pieces.sinh_by_parts(z),
    )


def cosh(z: Complex) -> Complex:
    a, b = z
    zero = copysign(0, a) * copysign(1, b)
    return cases(
        (b == 0, Complex(pieces.cosh(a), where(isnan(a), b, zero))),
        (~isfinite(b) & (a == 0), Complex(math.nan, where(isnan(b), 0, zero))),
        (~isfinite(b) & isinf(a), Complex(abs(a), math.nan)),
        otherwise=pieces.cosh_by_parts(z),
    )


def tanh_is_saturated(z: Complex) -> Bool:
    """Past this the imaginary part is taken as zero, though it is far from underflow."""
    return 4 * abs(z.re) > math.asinh(z.format.largest)


def tanh(z: Complex) -> Complex:
    a, b = z
    sign_of_im = where(isfinite(b), b * sin(2 * abs(b)), b)
    return cases(
        (isnan(a) & (b == 0), z),
        (tanh_is_saturated(z), Complex(copysign(1, a), copysign(0, sign_of_im))),
        otherwise=kahan.tanh(z),
    )
