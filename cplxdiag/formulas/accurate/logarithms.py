"""Logarithms. Near the unit circle, log|z| is ½·log1p(|z|² − 1), with |z|² − 1 summed exactly."""

import math

from cplxdiag.formulas.accurate.rounding_errors import two_product, two_sum
from cplxdiag.formulas.accurate.scaling import by_magnitude, scaled_norm, square_limit
from cplxdiag.graph.functions import atan2, fma, isinf, libm, step, where
from cplxdiag.graph.values import Complex, Real

# For each of the C library's logarithms, its value at e.
_AT_E = {"log": 1.0, "log2": math.log2(math.e), "log10": math.log10(math.e)}


def log(z: Complex) -> Complex:
    return Complex(_log_modulus("log", z, _squared_modulus_less_one(z)), atan2(z.im, z.re))


def log2(z: Complex) -> Complex:
    # An angle that is just subnormal, and so may be flushed, has a normal multiple.
    is_flat = step("is_flat", abs(z.im) < z.re * z.format.u)
    im = where(is_flat, z.im / (z.re * math.log(2)), atan2(z.im, z.re) * _AT_E["log2"])
    return Complex(_log_modulus("log2", z, _squared_modulus_less_one(z)), step("scaled_angle", im))


def log10(z: Complex) -> Complex:
    re = _log_modulus("log10", z, _squared_modulus_less_one(z))
    return Complex(re, atan2(z.im, z.re) * _AT_E["log10"])


def log1p(z: Complex) -> Complex:
    x, y = z
    shifted = Complex(step("shifted_re", 1 + x), y)
    general = _log_modulus("log", shifted, _plus_squares(step("twice_re", 2 * x), x, y))
    # Here log1p changes nothing in |1 + z|² − 1, and the squares on their own could underflow.
    is_small = step("is_small", (abs(x) < z.format.u) & (abs(y) < z.format.u))
    small = fma(0.5 * x, x, fma(0.5 * y, y, x))
    return Complex(step("result_re", where(is_small, small, general)), atan2(y, shifted.re))


def _log_modulus(name: str, z: Complex, squared_modulus_less_one: Real) -> Real:
    norm = scaled_norm(z)
    of_huge_scale = getattr(math, name)(square_limit(z.format) ** -2)
    of_scale = step("log_of_scale", norm.choose(of_huge_scale, -of_huge_scale, 0))
    far = where(isinf(z), math.inf, 0.5 * libm(name, norm.squared) - of_scale)
    near = libm("log1p", squared_modulus_less_one) * (0.5 * _AT_E[name])
    is_near = (norm.scale == 1) & (norm.squared > 0.5) & (norm.squared < 4)
    return step("log_modulus", where(step("is_near_circle", is_near), near, far))


def _squared_modulus_less_one(z: Complex) -> Real:
    return _plus_squares(z.re.like(-1), *by_magnitude(z))


def _plus_squares(addend: Real, a: Real, b: Real) -> Real:
    """addend + a² + b², within a few u however much it cancels.

    Three rounding errors are gathered into one float, and the terms are then added from the largest
    down. Each sum either cancels, and is then exact, or is too large for the rest to cancel it.
    """
    first, first_error = two_product("first_square", a, a)
    second, second_error = two_product("second_square", b, b)
    partial, partial_error = two_sum("partial", addend, first)
    squares_tail, squares_tail_error = two_sum("squares_tail", first_error, second_error)
    tail, tail_error = two_sum("tail", partial_error, squares_tail)
    head = step("head", partial + second)
    return step("squared_modulus_less_one", head + tail + tail_error + squares_tail_error)
