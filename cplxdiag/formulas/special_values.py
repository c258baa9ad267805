"""Repairs for infinite operands and zero divisors, applied around another formula."""

from math import inf, nan

from cplxdiag.formulas.product import Product, plain
from cplxdiag.graph.functions import copysign, isfinite, isinf, isnan, iszero, step, where
from cplxdiag.graph.values import Bool, Complex, Real


def direction(z: Complex) -> Complex:
    """±1 for an infinite part and ±0 for any other."""
    return Complex(*(copysign(where(isinf(part), part.like(1), 0), part) for part in z))


def nan_to_zero(z: Complex) -> Complex:
    return Complex(*(where(isnan(part), copysign(0, part), part) for part in z))


def all_nan(z: Complex) -> Bool:
    return isnan(z.re) & isnan(z.im)


def times_conjugate(x: Complex, y: Complex) -> Complex:
    (a, b), (c, d) = x, y
    return Complex(a * c + b * d, b * c - a * d)


def annex_g_product(x: Complex, y: Complex, multiply: Product = plain) -> Complex:
    """The product of C's Annex G: where it is all NaN, an infinity is recovered."""
    (a, b), (c, d) = x, y
    product = step("product", multiply(x, y))
    overflowed = isinf(a * c) | isinf(b * d) | isinf(a * d) | isinf(b * c)
    x_again = step("x_repaired", where(isinf(x), direction(x), nan_to_zero(x)))
    y_again = step("y_repaired", where(isinf(y), direction(y), nan_to_zero(y)))
    recovered = multiply(x_again, y_again).times(inf)
    return where(all_nan(product) & (isinf(x) | isinf(y) | overflowed), recovered, product)


def recover_infinite_operand(quotient: Complex, x: Complex, y: Complex) -> Complex:
    """Annex G, where a quotient is all NaN: ∞/finite is infinite, and finite/∞ is zero."""
    infinite = times_conjugate(step("x_direction", direction(x)), y).times(inf)
    zero = times_conjugate(x, step("y_direction", direction(y))).times(0)
    repaired = where(
        isinf(x) & isfinite(y), infinite, where(isinf(y) & isfinite(x), zero, quotient)
    )
    return where(all_nan(quotient), repaired, quotient)


def annex_g_quotient(quotient: Complex, x: Complex, y: Complex) -> Complex:
    """All of Annex G's repairs: a number over zero is infinite too."""
    quotient = step("quotient", quotient)
    over_zero = all_nan(quotient) & iszero(y) & ~all_nan(x)
    return where(over_zero, x.times(copysign(inf, y.re)), recover_infinite_operand(quotient, x, y))


def julia_guard(quotient: Complex, x: Complex, y: Complex) -> Complex:
    """Julia settles an infinite divisor before dividing, and has no case for a zero one."""
    zero = Complex(0.0 * _sign(x.re) * _sign(y.re), -0.0 * _sign(x.im) * _sign(y.im))
    return where(isinf(y), where(isfinite(x), zero, x.like(complex(nan, nan))), quotient)


def reciprocal_of_infinity(z: Complex) -> Complex:
    return Complex(copysign(0, z.re), copysign(0, -z.im))


def _sign(value: Real) -> Real:
    return where(value > 0, 1, where(value < 0, -1, value))
