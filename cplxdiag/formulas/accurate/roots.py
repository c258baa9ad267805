"""The modulus and what is made from it. The root is that of Kahan's "Branch Cuts" (1987)."""

from math import inf

from cplxdiag.formulas.accurate.scaling import Norm, scaled_norm, square_limit
from cplxdiag.graph.functions import (
    atan2,
    copysign,
    hypot,
    isinf,
    iszero,
    larger,
    smaller,
    sqrt,
    step,
    where,
)
from cplxdiag.graph.values import Complex, Real


def modulus(z: Complex) -> Complex:
    return Complex(hypot(*z), 0)


def angle(z: Complex) -> Complex:
    return Complex(atan2(z.im, z.re), 0)


def sign(z: Complex) -> Complex:
    norm = scaled_norm(z)
    # Scaled up before the division or down after it, a small part keeps its bits.
    up, down = step("scale_up", larger(norm.scale, 1)), step("scale_down", smaller(norm.scale, 1))
    return where(iszero(z), z.like(0), z.times(up).over(_modulus(norm)).times(down))


def square_root(z: Complex) -> Complex:
    norm, limit = scaled_norm(z), square_limit(z.format)
    unscale = step("unscale", norm.choose(limit, 1 / limit, 1))
    major = step("major", where(isinf(z.re), inf, _scaled_major(z, norm) * unscale))
    minor = step("minor", abs(z.im) / (2 * major))
    root = where(iszero(z), Complex(0, z.im), _in_quadrant(z, major, minor, z.im))
    return where(isinf(z.im), Complex(inf, z.im), root)


def reciprocal_square_root(z: Complex) -> Complex:
    """conj(√z) / |z|."""
    norm, limit = scaled_norm(z), square_limit(z.format)
    scaled_major = _scaled_major(z, norm)
    unscale = step("unscale", norm.choose(1 / limit, limit, 1))
    major = step("major", scaled_major / _modulus(norm) * unscale)
    # The minor part needs both factors. The larger comes first, so that the quotient stays normal.
    first = step("first_factor", larger(norm.scale, unscale))
    last = step("last_factor", smaller(norm.scale, unscale))
    minor = step("minor", abs(z.im) * first / (2 * scaled_major * _modulus(norm)) * last)
    is_zero = step("is_zero", iszero(z))
    at_ends = Complex(where(is_zero, inf, z.re.like(0)), copysign(0, -z.im))
    return where(is_zero | isinf(z), at_ends, _in_quadrant(z, major, minor, -z.im))


def _modulus(norm: Norm) -> Real:
    return step("scaled_modulus", sqrt(norm.squared))


def _scaled_major(z: Complex, norm: Norm) -> Real:
    """The larger part of the root of z·scale. It is a sum, where the smaller would cancel."""
    return step("scaled_major", sqrt(0.5 * (abs(z.re) * norm.scale + _modulus(norm))))


def _in_quadrant(z: Complex, major: Real, minor: Real, im_sign: Real) -> Complex:
    on_left = Complex(minor, copysign(major, im_sign))
    return where(step("is_left", z.re < 0), on_left, Complex(major, copysign(minor, im_sign)))
