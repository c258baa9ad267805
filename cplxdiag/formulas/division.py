"""Quotients that divide by the squared divisor, with or without scaling it first."""

from cplxdiag.formulas.product import squared_modulus
from cplxdiag.formulas.special_values import annex_g_quotient, times_conjugate
from cplxdiag.graph.functions import fma, isnan, larger, ldexp, logb, step, where
from cplxdiag.graph.rewrites import Formula
from cplxdiag.graph.values import Complex, Real


def squared_divisor(y: Complex) -> Real:
    return step("squared_divisor", squared_modulus(y).re)


def textbook(x: Complex, y: Complex) -> Complex:
    return step("numerator", times_conjugate(x, y)).over(squared_divisor(y))


def fused_numerator(x: Complex, y: Complex) -> Complex:
    (a, b), (c, d) = x, y
    return step("numerator", Complex(fma(b, d, a * c), fma(a, -d, b * c))).over(squared_divisor(y))


def contracted(x: Complex, y: Complex) -> Complex:
    """The textbook's as compilers contract it: the first product of each sum is fused."""
    (a, b), (c, d) = x, y
    numerator = step("numerator", Complex(fma(a, c, b * d), fma(b, c, -(a * d))))
    return numerator.over(step("squared_divisor", fma(c, c, d * d)))


def fused_reciprocal(x: Complex, y: Complex) -> Complex:
    (a, b), (c, d) = x, y
    inverse = step("inverse_square", 1 / step("squared_divisor", fma(c, c, d * d)))
    return step("numerator", Complex(fma(a, c, b * d), fma(b, c, -a * d))).times(inverse)


def _scale_both(x: Complex, y: Complex, size: Real) -> tuple[Complex, Complex]:
    scale = step("scale", 1 / size)
    return step("scaled_numerator", x.times(scale)), step("scaled_divisor", y.times(scale))


def scaled(x: Complex, y: Complex) -> Complex:
    """Scale both operands by the divisor's larger part, so that its square cannot overflow."""
    return textbook(*_scale_both(x, y, step("larger_part", larger(abs(y.re), abs(y.im)))))


def scaled_by_sum(x: Complex, y: Complex) -> Complex:
    x, y = _scale_both(x, y, step("sum_of_parts", abs(y.re) + abs(y.im)))
    return step("numerator", times_conjugate(x, y)).times(
        step("inverse_square", 1 / squared_divisor(y))
    )


def scaled_by_exponent(x: Complex, y: Complex, divide: Formula = textbook) -> Complex:
    """The sample algorithm of C's Annex G. Powers of two scale exactly, but only the divisor."""
    c, d = abs(y.re), abs(y.im)
    shift = step("shift", -logb(where(isnan(c), d, larger(c, d))))
    y = step("scaled_divisor", Complex(ldexp(y.re, shift), ldexp(y.im, shift)))
    p, q = step("scaled_quotient", divide(x, y))
    return annex_g_quotient(Complex(ldexp(p, shift), ldexp(q, shift)), x, y)


def by_real_part(x: Complex, y: Complex) -> Complex:
    """The quotient when y is known to be real."""
    return x.over(y.re)


def by_dot_products(x: Complex, y: Complex) -> Complex:
    """The textbook's, unless y is real. A dot product rounds its first term, and fuses the next."""
    (a, b), (c, d) = x, y
    numerator = step("numerator", Complex(fma(b, d, a * c), fma(b, c, -a * d)))
    quotient = numerator.over(step("squared_divisor", fma(d, d, c * c)))
    return where(d == 0, by_real_part(x, y), quotient)
