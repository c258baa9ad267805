"""Functions that PyTorch composes from the C library's."""

import math
from functools import partial

from cplxdiag.formulas.product import Product
from cplxdiag.formulas.smith import MulAdd, unfused
from cplxdiag.formulas.special_values import annex_g_product
from cplxdiag.graph.functions import atan2, copysign, hypot, isnan, iszero, libm, step, where
from cplxdiag.graph.rewrites import Formula
from cplxdiag.graph.values import Bool, Complex

_EXP = partial(libm, "exp")


def modulus(z: Complex) -> Complex:
    return Complex(hypot(*z), 0)


def angle(z: Complex) -> Complex:
    return Complex(atan2(z.im, z.re), 0)


def sign(divide: Formula, z: Complex) -> Complex:
    return where(iszero(z), z.like(0), divide(z, Complex(step("modulus", hypot(*z)), 0)))


def inverse_root(reciprocal: Formula, z: Complex) -> Complex:
    return reciprocal(step("root", libm("sqrt", z)))


def log_times(factor: float, z: Complex) -> Complex:
    return step("logarithm", libm("log", z)).times(factor)


def log_over(divide: Formula, divisor: float, z: Complex) -> Complex:
    return divide(step("logarithm", libm("log", z)), z.like(divisor))


def asin_by_log(z: Complex, negative_nan: bool = False) -> Complex:
    """−i·log(iz + √(1 − z²)), which cancels for large z and loses small z against the 1."""
    a, b = z
    cross = -b * a
    # The root reads a NaN's sign. IBM Z and POWER make a new NaN positive, and x86 negative.
    new_nan = copysign(math.nan, a.like(-1 if negative_nan else 1))
    cross = where(isnan(cross) & ~isnan(z), new_nan, cross)
    radicand = step("one_minus_square", Complex(1 - (a * a - b * b), cross + cross))
    root = step("root", libm("sqrt", radicand))
    argument = step("log_argument", Complex(root.re - b, root.im + a))
    logarithm = step("logarithm", libm("log", argument))
    return Complex(logarithm.im, -logarithm.re)


def acos_by_asin(asin: Formula, z: Complex) -> Complex:
    return z.like(math.pi / 2) - step("arcsine", asin(z))


def atan_by_log(divide: Formula, multiply: Formula, z: Complex) -> Complex:
    """(i/2)·log((i + z)/(i − z))."""
    i = z.like(1j)
    quotient = step("log_argument", divide(step("i_plus_z", i + z), step("i_minus_z", i - z)))
    return multiply(step("logarithm", libm("log", quotient)), z.like(0.5j))


def exp2(z: Complex) -> Complex:
    return libm("exp", step("exponent", z.times(math.log(2))))


def sigmoid(reciprocal: Formula, z: Complex, exponential: Formula = _EXP) -> Complex:
    """1/(1 + exp(−z)). The exponential overflows where the result is merely small."""
    power = step("exponential", exponential(z.like(0) - z))
    return reciprocal(step("one_plus_exponential", z.like(1) + power))


def expm1(z: Complex, muladd: MulAdd = unfused) -> Complex:
    a, b = z
    half_sine = step("half_angle_sine", libm("sin", b / 2))
    re = muladd(libm("expm1", a), libm("cos", b), -(2 * half_sine * half_sine))
    return Complex(re, libm("exp", a) * libm("sin", b))


def log1p(divide: Formula, multiply: Formula, z: Complex) -> Complex:
    """Kahan's trick: log(1 + z), corrected for the rounding of 1 + z."""

    def equal(x: Complex, y: Complex) -> Bool:
        return (x.re == y.re) & (x.im == y.im)

    shifted = step("one_plus_z", Complex(z.re + 1, z.im))
    recovered = step("recovered_z", Complex(shifted.re - 1, shifted.im))
    logarithm = step("logarithm", libm("log", shifted))
    corrected = multiply(logarithm, step("correction", divide(z, recovered)))
    return where(equal(shifted, z.like(1)), z, where(equal(recovered, z), logarithm, corrected))


def power(multiply: Product, x: Complex, y: Complex) -> Complex:
    """exp(y·log x), which is how glibc's cpow is composed."""
    logarithm = step("logarithm", libm("log", x))
    return libm("exp", step("exponent", annex_g_product(y, logarithm, multiply)))
