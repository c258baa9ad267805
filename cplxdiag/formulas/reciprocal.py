"""Reciprocals."""

import math
from collections.abc import Callable

from cplxdiag.formulas.product import squared_modulus
from cplxdiag.formulas.smith import scale_into_range
from cplxdiag.formulas.special_values import all_nan, reciprocal_of_infinity
from cplxdiag.graph.functions import fma, isfinite, isinf, isnan, step, where
from cplxdiag.graph.rewrites import Formula, wide
from cplxdiag.graph.values import Complex, Real


def one_over(divide: Formula, z: Complex) -> Complex:
    """A whole division, in which the zero imaginary part of 1 takes part."""
    return divide(z.like(1), z)


def textbook(z: Complex) -> Complex:
    return z.conj().over(step("squared_divisor", squared_modulus(z).re))


def smith(z: Complex) -> Complex:
    return _smith(z, lambda part: part)


def smith_fused(z: Complex) -> Complex:
    return _smith(z, lambda part: part, fused=True)


def _smith(z: Complex, times_numerator: Callable[[Real], Real], fused: bool = False) -> Complex:
    c, d = z
    real_leads = abs(d) <= abs(c)
    leading, other = where(real_leads, c, d), where(real_leads, d, c)
    ratio = step("ratio", other / leading)
    numerator = where(real_leads, Complex(1, -ratio), Complex(ratio, -1))
    numerator = Complex(*map(times_numerator, numerator))
    denominator = fma(other, ratio, leading) if fused else leading + other * ratio
    return numerator.over(step("denominator", denominator))


def smith_recovering(z: Complex) -> Complex:
    result = step("quotient", smith(z))
    return where(all_nan(result) & isinf(z), reciprocal_of_infinity(z), result)


def real_over_recovering(x: Complex, y: Complex) -> Complex:
    """`smith_recovering` for any numerator x that is known to be real."""
    result = step("quotient", _smith(y, lambda part: x.re * part))
    zero = reciprocal_of_infinity(y).times(x.re)
    return where(all_nan(result) & isinf(y) & isfinite(x.re), zero, result)


def guarded(divide: Formula, z: Complex) -> Complex:
    """PyTorch on CUDA: a NaN, or two infinite parts, give NaN; one infinite part gives zero."""
    undefined = isnan(z) | isinf(z.re) & isinf(z.im)
    finite = where(isinf(z), z.like(0), one_over(divide, z))
    return where(undefined, z.like(complex(math.nan, math.nan)), finite)


def julia(z: Complex) -> Complex:
    finite = wide(_times_inverse_square)(z) if z.format.wider else _scaled_when_needed(z)
    return where(isinf(z), reciprocal_of_infinity(z), finite)


def _times_inverse_square(z: Complex) -> Complex:
    squared = step("squared_divisor", squared_modulus(z).re)
    return z.conj().times(step("inverse_square", 1 / squared))


def _scaled_when_needed(z: Complex) -> Complex:
    fmt = z.format
    c, d = abs(z.re), abs(z.im)
    big, little = step("larger_part", where(c > d, c, d)), where(c > d, d, c)
    moderate = (big >= math.sqrt(fmt.smallest_normal / 2)) & (big <= math.sqrt(fmt.largest / 2))
    direct = z.conj().over(step("squared_divisor", fma(big, big, little * little)))

    scale = step("scale", scale_into_range(big, epsilon=2 * fmt.u))
    re, im = step("scaled_divisor", z.times(scale))
    real_leads = d <= c
    ratio = step("ratio", where(real_leads, im, re) / where(real_leads, re, im))
    denominator = step("denominator", where(real_leads, fma(im, ratio, re), fma(-re, ratio, -im)))
    numerator = where(real_leads, Complex(1, -ratio), Complex(-ratio, 1))
    return where(moderate, direct, numerator.over(denominator).times(scale))
