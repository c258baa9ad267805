"""Interpolation. Most start from the nearer end, so that weights 0 and 1 give the ends exactly."""

from collections.abc import Callable

from cplxdiag.formats.floats import BINARY64
from cplxdiag.formulas.product import Product, squared_modulus
from cplxdiag.graph.functions import fma, hypot, step, where
from cplxdiag.graph.values import Bool, Complex, Real


def is_small(weight: Complex) -> Bool:
    return squared_modulus(weight).re < 0.25


def is_small_fused(weight: Complex) -> Bool:
    return fma(weight.re, weight.re, weight.im * weight.im) < 0.25


def is_small_by_library(weight: Complex) -> Bool:
    return hypot(*weight) < 0.5


def is_small_by_hypot(weight: Complex) -> Bool:
    """CUDA's hypot(u, v) < ½. In binary64 its root of one sum just under ¼ comes out as ½."""
    u, v = abs(weight.re), abs(weight.im)
    big, little = where(u < v, Complex(v, u), Complex(u, v))
    square = fma(big, big, little * little)
    small = square < 0.25
    two_floats_under = 0.25 * (1 - 2 * BINARY64.u)
    return small & (square != two_floats_under) if weight.format is BINARY64 else small


def two_branch(
    multiply: Product,
    start: Complex,
    end: Complex,
    weight: Complex,
    small: Callable[[Complex], Bool] = is_small,
) -> Complex:
    span = step("span", end - start)
    forward = start + step("advance", multiply(weight, span))
    backward = end - step("retreat", multiply(span, step("remainder", weight.like(1) - weight)))
    return where(small(weight), forward, backward)


def selected(multiply: Product, start: Complex, end: Complex, weight: Complex) -> Complex:
    """The vector form: select the coefficient and the base, then multiply once."""
    small = is_small(weight)
    coefficient = step("coefficient", where(small, weight, Complex(weight.re - 1, weight.im)))
    advance = step("advance", multiply(coefficient, step("span", end - start)))
    return advance + where(small, start, end)


def one_branch(multiply: Product, start: Complex, end: Complex, weight: Complex) -> Complex:
    return start + step("advance", multiply(weight, step("span", end - start)))


def sum_of_real_lerps(start: Complex, end: Complex, weight: Complex) -> Complex:
    """Not a complex lerp: it has no cross terms and no factor i, so the result is real."""

    def real_lerp(start: Real, end: Real, weight: Real) -> Real:
        span = end - start
        return where(abs(weight) < 0.5, start + weight * span, end - span * (1 - weight))

    of_real_parts = step("lerp_of_real_parts", real_lerp(start.re, end.re, weight.re))
    of_imaginary_parts = step("lerp_of_imaginary_parts", real_lerp(start.im, end.im, weight.im))
    return Complex(of_real_parts + of_imaginary_parts, 0)
