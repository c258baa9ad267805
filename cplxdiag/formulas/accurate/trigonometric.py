"""The hyperbolic functions, and the circular ones as those of i·z."""

import math
from itertools import count, takewhile
from math import nan

from cplxdiag.formulas.accurate.exponentials import (
    exp_may_overflow,
    large_exp,
    rotation,
    times_large,
)
from cplxdiag.formulas.accurate.scaling import Split
from cplxdiag.graph.functions import copysign, fma, isfinite, isinf, isnan, libm, step, where
from cplxdiag.graph.rewrites import Formula
from cplxdiag.graph.values import Complex, Real


def turned(odd_function: Formula, z: Complex) -> Complex:
    """−i·f(i·z), which makes sin of sinh. For an odd f that only swaps the parts, twice."""
    result = odd_function(Complex(z.im, z.re))
    return Complex(result.im, result.re)


def sinh(z: Complex) -> Complex:
    (x, y), (cosine, sine) = z, rotation(z.im)
    re, im = _sinh_and_cosh_times(x, cosine, sine)
    special = Complex(where((x == 0) | isinf(x), x, nan), where(y == 0, y, nan))
    return where(isnan(x) | ~isfinite(y), special, Complex(re, im))


def cosh(z: Complex) -> Complex:
    (x, y), (cosine, sine) = z, rotation(z.im)
    im, re = _sinh_and_cosh_times(x, sine, cosine)
    special = Complex(where(isinf(x), abs(x), nan), where((x == 0) | (y == 0), 0, x.like(nan)))
    return where(isnan(x) | ~isfinite(y), special, Complex(re, im))


def cos(z: Complex) -> Complex:
    return cosh(Complex(-z.im, z.re))


def tanh(z: Complex) -> Complex:
    """(sinh x·cosh x + i·sin y·cos y) / (sinh² x + cos² y), in which nothing cancels."""
    (x, y), turn = z, rotation(z.im)
    distance, unit = step("distance", abs(x)), step("unit", copysign(1, x))
    # Here exp(−2|x|) is nearly subnormal, so its root is applied twice.
    is_saturated = step("is_saturated", distance > -math.log(2 * z.format.smallest_normal) / 2)
    root = step("root_of_decay", libm("exp", -distance))
    saturated = Complex(unit, 4 * turn.im * turn.re * root * root)
    far = where(is_saturated, saturated, _tanh_far(z, distance, turn))
    finite = where(step("is_near_axis", distance < 1), _tanh_near(x, turn), far)
    undirected = Complex(where(x == 0, x, nan), nan)
    return where(isfinite(y), finite, where(isinf(x), Complex(unit, copysign(0, y)), undirected))


def _tanh_near(x: Real, turn: Complex) -> Complex:
    """By Taylor series, since squaring a library's sinh would double its error."""
    cosine, sine = turn
    square = step("square", x * x)
    sinh_cosh = step("sinh_cosh", fma(x, step("odd_tail", _tail(square, 3)), x))
    sinh_squared = step("sinh_squared", fma(x, x, square * step("even_tail", _tail(square, 4))))
    divisor = step("near_divisor", fma(cosine, cosine, sinh_squared))
    return Complex(sinh_cosh, sine * cosine).over(divisor)


def _tail(square: Real, first: int) -> Real:
    """The terms 2ⁿ⁻¹xⁿ/n! of ½·exp(2x) for n = first, first + 2, ..., over x**(first − 2)."""
    coefficients = (2 ** (n - 1) / math.factorial(n) for n in count(first, 2))
    *lower, highest = takewhile(lambda term: term > square.format.u / 8, coefficients)
    total = square.like(highest)
    for coefficient in reversed(lower):
        total = fma(total, square, coefficient)
    return square * total


def _tanh_far(z: Complex, distance: Real, turn: Complex) -> Complex:
    """With every term times 4·exp(−2|x|), so that none overflows."""
    cosine, sine = turn
    decay = step("decay", libm("exp", -2 * distance))
    weighted_cosine = step("weighted_cosine", 4 * decay * cosine)
    # (1 − decay)² + 4·decay·cos² y, with the 1 added last.
    divisor = step("far_divisor", 1 + fma(weighted_cosine, cosine, decay * (decay - 2)))
    re = copysign(fma(-decay, decay, 1) / divisor, z.re)
    return Complex(re, where(z.im == 0, z.im, weighted_cosine * sine / divisor))


def _sinh_and_cosh_times(x: Real, of_sinh: Real, of_cosh: Real) -> Complex:
    """sinh x and cosh x, each times its own factor."""
    direct = Complex(libm("sinh", x) * of_sinh, libm("cosh", x) * of_cosh)
    distance = step("distance", abs(x))
    length = large_exp(distance)
    half = Split(length.significand, step("binades_of_half", length.exponent - 1))
    large = Complex(times_large(copysign(1, x) * of_sinh, half), times_large(of_cosh, half))
    sinh_term, cosh_term = where(exp_may_overflow(distance), large, direct)
    return Complex(step("sinh_term", sinh_term), step("cosh_term", cosh_term))
