"""cmath's exp and hyperbolic functions."""

import math

from cplxdiag.formulas.functions import pieces, textbook
from cplxdiag.formulas.functions.cpython.moduli import LARGE
from cplxdiag.formulas.functions.pieces import UNDEFINED, cases, cos, sin
from cplxdiag.graph.functions import copysign, isfinite, isinf, isnan, libm, step, where
from cplxdiag.graph.rewrites import Formula
from cplxdiag.graph.values import Bool, Complex


def _with_e_taken_out(formula: Formula, is_large: Bool, z: Complex) -> Complex:
    """Where e^|a| is close to overflow, its last factor e comes after the cosine and sine."""
    reduced_re = step("reduced_re", z.re - copysign(1, z.re))
    result = formula(Complex(where(is_large, reduced_re, z.re), z.im))
    return where(is_large, step("reduced_result", result).times(math.e), result)


def exp(z: Complex) -> Complex:
    a, b = z
    return cases(
        ((b == 0) & ~isfinite(a), Complex(pieces.exp(a), b)),
        (~isfinite(b) & (a == -math.inf), z.like(0)),
        (~isfinite(b) & (a == math.inf), Complex(a, math.nan)),
        otherwise=_with_e_taken_out(textbook.exp, a > math.log(LARGE), z),
    )


def sinh(z: Complex) -> Complex:
    a, b = z
    return cases(
        ((isinf(a) | (a == 0)) & ~isfinite(b), Complex(abs(a), math.nan)),
        ((b == 0) & ~isfinite(a), z),
        otherwise=_with_e_taken_out(pieces.sinh_by_parts, abs(a) > math.log(LARGE), z),
    )


def cosh(z: Complex) -> Complex:
    a, b = z
    return cases(
        (isinf(a) & ~isfinite(b), Complex(abs(a), math.nan)),
        ((a == 0) & ~isfinite(b) | isnan(a) & (b == 0), z.like(math.nan)),
        (isinf(a) & (b == 0), Complex(abs(a), copysign(0, a) * b)),
        otherwise=_with_e_taken_out(pieces.cosh_by_parts, abs(a) > math.log(LARGE), z),
    )


def tanh(z: Complex) -> Complex:
    """The addition theorem, on tanh a and tan b."""
    a, b = z
    tanh_a, tan_b = step("hyperbolic_tangent", libm("tanh", a)), step("tangent", pieces.tan(b))
    sech_a = step("hyperbolic_secant", 1 / pieces.cosh(a))
    denominator = step("denominator", 1 + (tanh_a * tan_b) * (tanh_a * tan_b))
    re, im = tanh_a * (1 + tan_b * tan_b) / denominator, tan_b / denominator * sech_a * sech_a
    one_sided = Complex(copysign(1, a), 4 * sin(b) * cos(b) * pieces.exp(-2 * abs(a)))
    return cases(
        (isnan(a) & (b == 0), z),
        (isinf(a) & ~isfinite(b), Complex(one_sided.re, 0)),
        (~isfinite(b), z.like(UNDEFINED)),
        (abs(a) > math.log(LARGE), one_sided),
        otherwise=Complex(re, im),
    )


def tanh_of_c23(z: Complex) -> Complex:
    return where((z.re == 0) & ~isfinite(z.im), Complex(z.re, math.nan), tanh(z))
