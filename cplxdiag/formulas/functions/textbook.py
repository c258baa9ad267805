"""Moduli, roots, logarithms and exponentials, as their definitions give them."""

from collections.abc import Callable

from cplxdiag.formulas.functions import pieces
from cplxdiag.formulas.functions.pieces import cos, cosh, ordered_magnitudes, polar, sin, sinh
from cplxdiag.formulas.product import squared_modulus
from cplxdiag.graph.functions import atan2, copysign, hypot, iszero, libm, sqrt, step, where
from cplxdiag.graph.rewrites import Formula
from cplxdiag.graph.values import Complex, Real

Modulus = Callable[[Complex], Real]


def library_modulus(z: Complex) -> Real:
    return step("modulus", hypot(*z))


def unscaled_modulus(z: Complex) -> Real:
    """The squares leave the range when |z| leaves its square root."""
    return step("modulus", sqrt(step("squared_modulus", squared_modulus(z).re)))


def scaled_modulus(z: Complex) -> Real:
    """larger·√(1 + (smaller/larger)²), which is NaN for two infinite parts."""
    larger, smaller = ordered_magnitudes(z)
    ratio = step("ratio", smaller / larger)
    return step("modulus", where(iszero(z), 0, larger * sqrt(1 + ratio * ratio)))


def square_of(modulus: Modulus, z: Complex) -> Complex:
    length = modulus(z)
    return Complex(length * length, 0)


def angle(z: Complex) -> Real:
    return step("angle", atan2(z.im, z.re))


def sign(modulus: Modulus, divide: Formula, z: Complex) -> Complex:
    return where(iszero(z), z.like(0), divide(z, Complex(modulus(z), 0)))


def polar_root(modulus: Modulus, z: Complex) -> Complex:
    """A rounded π/2 has a cosine that is not 0, so the root of −1 gains a real part."""
    return polar(step("length", sqrt(modulus(z))), step("half_angle", angle(z) / 2))


def half_angle_root(modulus: Modulus, z: Complex) -> Complex:
    """√((|z| ± a)/2) for both parts. One of the two sums cancels near the real axis."""
    length = modulus(z)
    re = sqrt(step("modulus_plus_re", length + z.re) / 2)
    im = sqrt(step("modulus_minus_re", length - z.re) / 2)
    return Complex(re, copysign(im, z.im))


def quotient_root(modulus: Modulus, z: Complex) -> Complex:
    """The larger part from the sum that does not cancel, and the other from b = 2·re·im."""
    a, b = z
    larger = step("larger_root_part", sqrt((abs(a) + modulus(z)) / 2))
    return where(iszero(z), Complex(0, b), root_from_larger_part(larger, z))


def root_from_larger_part(larger: Real, z: Complex) -> Complex:
    smaller = step("smaller_root_part", abs(z.im) / (2 * larger))
    re, im = where(z.re >= 0, Complex(larger, smaller), Complex(smaller, larger))
    return Complex(re, copysign(im, z.im))


def log(modulus: Modulus, z: Complex) -> Complex:
    """Near |z| = 1 the logarithm magnifies the rounding of the modulus."""
    return Complex(pieces.log(modulus(z)), angle(z))


def log_by_square(z: Complex) -> Complex:
    return Complex(pieces.log(step("squared_modulus", squared_modulus(z).re)) / 2, angle(z))


def log_over(logarithm: Formula, log_of_base: float, z: Complex) -> Complex:
    return step("logarithm", logarithm(z)).over(log_of_base)


def log1p(logarithm: Formula, z: Complex) -> Complex:
    """The sum rounds away a small real part."""
    return logarithm(step("one_plus_z", pieces.plus(z, 1)))


def log1p_by_square(z: Complex) -> Complex:
    """log1p(|1 + z|² − 1)/2, which is right for small z, and cancels near z = −1."""
    a, b = z
    excess = step("squared_modulus_minus_one", a * (a + 2) + b * b)
    return Complex(pieces.log1p(excess) / 2, atan2(b, step("one_plus_re", a + 1)))


def exp(z: Complex) -> Complex:
    """Once e^a has overflowed, no small cosine or sine brings it back, and ∞·0 is NaN."""
    return polar(step("length", pieces.exp(z.re)), z.im)


def exp2(exponential: Formula, z: Complex) -> Complex:
    return exponential(step("exponent", z.times(pieces.LN2)))


def expm1(exponential: Formula, z: Complex) -> Complex:
    return pieces.plus(step("exponential", exponential(z)), -1)


def sigmoid(exponential: Formula, divide: Formula, z: Complex) -> Complex:
    denominator = pieces.plus(step("exponential", exponential(-z)), 1)
    return divide(z.like(1), step("one_plus_exponential", denominator))


def inverse_root(root: Formula, divide: Formula, z: Complex) -> Complex:
    return divide(z.like(1), step("root", root(z)))


def power(
    exponential: Formula, logarithm: Formula, multiply: Formula, x: Complex, y: Complex
) -> Complex:
    """exp(y·log x). At x = 0 the product has ∞·0 in it."""
    return exponential(step("exponent", multiply(y, step("logarithm", logarithm(x)))))


def polar_power_terms(modulus: Modulus, x: Complex, y: Complex) -> tuple[Real, Real]:
    """The length |x|^c·e^(−dθ) and the phase cθ + d·log|x| of x^(c + di)."""
    (c, d), radius, theta = y, modulus(x), angle(x)
    length = step("modulus_power", libm("pow", radius, c)) * step("damping", pieces.exp(-d * theta))
    return step("length", length), step("phase", c * theta + d * pieces.log(radius))


def polar_power(modulus: Modulus, x: Complex, y: Complex) -> Complex:
    return polar(*polar_power_terms(modulus, x, y))


def double_angle_terms(z: Complex) -> tuple[Complex, Real]:
    """tanh z = (sinh 2a + i·sin 2b)/(cosh 2a + cos 2b). The denominator cancels near a pole."""
    a, b = step("doubled", z.times(2))
    return step("numerator", Complex(sinh(a), sin(b))), step("denominator", cosh(a) + cos(b))


def tanh_by_double_angle(z: Complex) -> Complex:
    numerator, denominator = double_angle_terms(z)
    return numerator.over(denominator)
