"""What the libraries' functions have in common."""

import math
from collections.abc import Callable
from functools import partial
from typing import cast

from cplxdiag.graph.functions import Z, copysign, isinf, isnan, libm, step, where
from cplxdiag.graph.rewrites import Formula
from cplxdiag.graph.values import Bool, Complex, Real

LN2, LN10, HALF_PI = math.log(2), math.log(10), math.pi / 2
UNDEFINED = complex(math.nan, math.nan)


def _real_function(name: str) -> Callable[[Real], Real]:
    return cast(Callable[[Real], Real], partial(libm, name))


exp, expm1, log, log1p = map(_real_function, ("exp", "expm1", "log", "log1p"))
sin, cos, tan, sinh, cosh = map(_real_function, ("sin", "cos", "tan", "sinh", "cosh"))

_IN_C99 = "sqrt log exp sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh"
# The ops for which the C library has a complex function.
C_LIBRARY: dict[str, Formula] = {op: partial(libm, op) for op in _IN_C99.split()}


def cases(*branches: tuple[Bool, Z], otherwise: Z) -> Z:
    """The value of the first branch whose condition holds."""
    for condition, value in reversed(branches):
        otherwise = where(condition, value, otherwise)
    return otherwise


def signbit(value: Real) -> Bool:
    return copysign(1, value) < 0


def equals(z: Complex, number: complex) -> Bool:
    return (z.re == number.real) & (z.im == number.imag)


def with_signs_of(signs: Complex, z: Complex) -> Complex:
    return Complex(copysign(z.re, signs.re), copysign(z.im, signs.im))


def magnitudes(z: Complex) -> Complex:
    """The mirror image of z in the first quadrant."""
    return Complex(abs(z.re), abs(z.im))


def ordered_magnitudes(z: Complex) -> tuple[Real, Real]:
    """The larger of the parts' magnitudes, and the smaller."""
    a, b = magnitudes(z)
    return step("larger_part", where(a < b, b, a)), step("smaller_part", where(a < b, a, b))


def plus(z: Complex, number: float) -> Complex:
    """The sum with a real, which leaves the sign of a zero imaginary part alone."""
    return Complex(z.re + number, z.im)


def polar(length: Real, angle: Real) -> Complex:
    return Complex(length * cos(angle), length * sin(angle))


def times_i(z: Complex) -> Complex:
    return Complex(-z.im, z.re)


def over_i(z: Complex) -> Complex:
    return Complex(z.im, -z.re)


def rotated(odd_function: Formula) -> Formula:
    """−i·f(iz), which turns sinh into sin, and so on. The rotations round nothing."""
    return lambda z: over_i(odd_function(times_i(z)))


def mirrored(odd_function: Formula) -> Formula:
    """`rotated` with the parts exchanged, and no change of sign."""

    def function(z: Complex) -> Complex:
        re, im = odd_function(Complex(z.im, z.re))
        return Complex(im, re)

    return function


def cosine_by(hyperbolic_cosine: Formula) -> Formula:
    return lambda z: hyperbolic_cosine(times_i(z))


def sinh_by_parts(z: Complex) -> Complex:
    return Complex(sinh(z.re) * cos(z.im), cosh(z.re) * sin(z.im))


def cosh_by_parts(z: Complex) -> Complex:
    return Complex(cosh(z.re) * cos(z.im), sinh(z.re) * sin(z.im))


def log_modulus_near_one(larger: Real, smaller: Real) -> Real:
    """log|z| = log1p(|z|² − 1)/2, with the 1 taken from the larger square before it is rounded."""
    excess = (larger - 1) * (larger + 1) + smaller * smaller
    return log1p(step("squared_modulus_minus_one", excess)) / 2


def with_infinite_roots(root: Complex, z: Complex) -> Complex:
    """Annex G's square root where z is infinite, and `root` elsewhere."""
    a, b = z
    zero_or_nan = where(isnan(b), b, 0)
    return cases(
        (isinf(b), Complex(math.inf, b)),
        (a == math.inf, Complex(a, copysign(zero_or_nan, b))),
        (a == -math.inf, Complex(zero_or_nan, copysign(a, b))),
        otherwise=root,
    )
