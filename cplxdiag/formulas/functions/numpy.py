"""The functions for which NumPy does not simply call the C library's complex one."""

import math

from cplxdiag.formulas import elementary, product, reciprocal, smith
from cplxdiag.formulas.functions import textbook, whole_powers
from cplxdiag.formulas.functions.pieces import UNDEFINED, cases, equals, ordered_magnitudes
from cplxdiag.formulas.smith import MulAdd
from cplxdiag.graph.functions import copysign, isinf, isnan, iszero, sqrt, step, where
from cplxdiag.graph.rewrites import Formula
from cplxdiag.graph.values import Complex

LARGEST_SQUARED_EXPONENT = 99
LOG10_OF_E = math.log10(math.e)


def vector_modulus(muladd: MulAdd, z: Complex) -> Complex:
    """larger·√(1 + (smaller/larger)²), which rounds more often than hypot does."""
    larger, smaller = ordered_magnitudes(z)
    ratio = step("ratio", smaller / larger)
    stretch = step("stretch", sqrt(muladd(ratio, ratio, ratio.like(1))))
    return cases(
        (isinf(z), z.like(math.inf)),
        (iszero(z), z.like(0)),
        otherwise=Complex(larger * stretch, 0),
    )


def with_alpha(
    combine: Formula, multiply: product.Product, x: Complex, y: Complex, alpha: Complex
) -> Complex:
    """NumPy has no α, so this is x ± alpha*y, and the plain x ± y for α = 1."""
    return combine(x, where(equals(alpha, 1), y, step("scaled_y", multiply(alpha, y))))


def sign(z: Complex) -> Complex:
    """An infinite modulus is taken to mean an infinite part, even if it merely overflowed."""
    a, b = z
    modulus = textbook.library_modulus(z)
    return cases(
        (isinf(a) & isinf(b), z.like(UNDEFINED)),
        (isinf(a), Complex(copysign(1, a), 0)),
        (isinf(modulus), Complex(0, copysign(1, b))),
        (iszero(z), z.like(0)),
        otherwise=z.over(modulus),
    )


def sign_of_first_part(z: Complex) -> Complex:
    """NumPy 1 defined the sign as that of the real part or, where that is zero, of the other."""
    first = where(z.re == 0, z.im, z.re)
    unit = where(first == 0, 0, copysign(1, first))
    return Complex(where(isnan(z), math.nan, unit), 0)


def reciprocal_with_pole(z: Complex) -> Complex:
    return where(iszero(z), z.like(complex(math.inf, math.nan)), reciprocal.smith(z))


def power_of_1_23(x: Complex, y: Complex) -> Complex:
    """Zero had a power only for a real exponent."""
    result = power(product.plain, smith.by_reciprocal, product.plain, x, y)
    return where(iszero(x) & (y.im != 0), x.like(UNDEFINED), result)


def power(
    multiply: product.Product, divide: Formula, in_library: product.Product, x: Complex, y: Complex
) -> Complex:
    """A small whole power is multiplied out before its reciprocal is taken, so it may overflow.

    Any other goes to the C library, whose product is `in_library`.
    """
    limit = LARGEST_SQUARED_EXPONENT
    square = step("power_2", multiply(x, x))
    positive = whole_powers.by_squaring(multiply, limit, x, y, from_one=True)
    return cases(
        (iszero(y), x.like(1)),
        (iszero(x), where(y.re > 0, x.like(0), x.like(UNDEFINED))),
        (equals(y, 1), x),
        (equals(y, 2), square),
        (equals(y, 3), multiply(x, square)),
        (~whole_powers.is_whole_up_to(limit, y), elementary.power(in_library, x, y)),
        (y.re < 0, divide(x.like(1), positive)),
        otherwise=positive,
    )
