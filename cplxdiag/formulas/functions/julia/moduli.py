"""The functions that Julia builds on a modulus."""

import math

from cplxdiag.formulas import product
from cplxdiag.formulas.functions import pieces, textbook
from cplxdiag.formulas.functions.pieces import (
    LN2,
    UNDEFINED,
    cases,
    equals,
    ordered_magnitudes,
    plus,
)
from cplxdiag.graph.functions import (
    atan2,
    copysign,
    fma,
    isfinite,
    isinf,
    isnan,
    iszero,
    larger,
    ldexp,
    logb,
    narrow,
    sqrt,
    step,
    where,
    widen,
)
from cplxdiag.graph.machine import rint
from cplxdiag.graph.rewrites import Formula
from cplxdiag.graph.values import Complex, Real


def modulus(z: Complex) -> Real:
    if z.format.wider:
        a, b = widen(z)
        finite = narrow(sqrt(fma(a, a, b * b)), z)
    else:
        finite = _corrected_modulus(z)
    return step("modulus", where(isinf(z), math.inf, finite))


def _corrected_modulus(z: Complex) -> Real:
    """Borges's hypot (arXiv 1904.09481): a root, and one Newton step on its exact residual."""
    (big, little), fmt = ordered_magnitudes(z), z.format
    tiny_root = math.sqrt(fmt.smallest_normal)
    rescale = 2 * fmt.u * tiny_root
    scale = cases(
        (big > math.sqrt(fmt.largest / 2), big.like(rescale)),
        (little < tiny_root, big.like(1 / rescale)),
        otherwise=big.like(1),
    )
    a, b = step("scaled", Complex(big, little).times(scale))
    root = step("first_root", sqrt(fma(a, a, b * b)))
    square, a_square = root * root, a * a
    residual = fma(-b, b, square - a_square) + fma(root, root, -square) - fma(a, a, -a_square)
    corrected = (root - step("residual", residual) / (2 * root)) / scale
    return where(little <= big * math.sqrt(fmt.u), big, corrected)


def sign(z: Complex) -> Complex:
    return where(iszero(z), z, z.over(modulus(z)))


def _scaled_square(z: Complex) -> tuple[Real, Real]:
    """Kahan's ρ and k with |z|² = ρ·4^k, where k is 0 unless the square leaves the safe range."""
    fmt, square = z.format, product.squared_modulus(z).re
    loses_bits = fmt.smallest / (8 * fmt.u**2)
    must_scale = isinf(square) | (square < loses_bits)
    exponent = step("exponent", where(must_scale, logb(larger(abs(z.re), abs(z.im))), 0))
    scaled = Complex(ldexp(z.re, -exponent), ldexp(z.im, -exponent))
    scaled_square = where(isinf(z), math.inf, product.squared_modulus(scaled).re)
    return step("scaled_square", scaled_square), exponent


def root(z: Complex) -> Complex:
    a, b = z
    square, exponent = _scaled_square(z)
    total = where(isfinite(a), ldexp(abs(a), -exponent) + sqrt(square), square)
    # |a| + |z| is total·2^exponent. Halving that and taking the root needs an odd exponent.
    is_even = rint(exponent / 2) * 2 == exponent
    total, exponent = where(is_even, total + total, total), where(is_even, exponent - 1, exponent)
    leading = step("larger_root_part", ldexp(sqrt(total), (exponent - 1) / 2))
    other = step("smaller_root_part", where(isfinite(b), b / leading / 2, b))
    return cases(
        (iszero(z), Complex(0, b)),
        (a < 0, Complex(abs(other), copysign(leading, b))),
        otherwise=Complex(leading, other),
    )


def log(z: Complex) -> Complex:
    (square, exponent), (big, little) = _scaled_square(z), ordered_magnitudes(z)
    near_one = (exponent == 0) & (big * big > 0.5) & ((big <= 1.25) | (square < 3))
    far = pieces.log(square) / 2 + exponent * LN2
    re = where(near_one & ~isinf(z), pieces.log_modulus_near_one(big, little), far)
    return Complex(re, textbook.angle(z))


def log1p(divide: Formula, z: Complex) -> Complex:
    """Kahan's trick: log(1 + z), corrected for the rounding of 1 + z."""
    a, b = z
    shifted = step("one_plus_z", plus(z, 1))
    logarithm = step("logarithm", log(shifted))
    correction = step("correction", divide(z, step("recovered_z", plus(shifted, -1))))
    return cases(
        (isnan(a), z.like(UNDEFINED)),
        (isinf(a), Complex(math.inf, where(isfinite(b), atan2(b, a), math.nan))),
        (equals(shifted, 1), z),
        (isinf(b) | (shifted.re <= 0), logarithm),
        otherwise=product.plain(logarithm, correction),
    )
