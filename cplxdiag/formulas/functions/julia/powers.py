"""Julia's power of two complex numbers, which has cases for a real base and a real exponent."""

import math

from cplxdiag.formulas import product, reciprocal
from cplxdiag.formulas.functions import textbook, whole_powers
from cplxdiag.formulas.functions.julia.moduli import modulus
from cplxdiag.formulas.functions.pieces import UNDEFINED, cases, polar, signbit, sin
from cplxdiag.graph.functions import copysign, isfinite, iszero, libm, step, where
from cplxdiag.graph.machine import rint
from cplxdiag.graph.values import Complex, Real


def _flipped(value: Real, sign: Real) -> Real:
    return value * copysign(1, sign)


def _whole_power(limit: int, x: Complex, y: Complex) -> Complex:
    """A real base is multiplied as a real, and keeps its zero imaginary part."""
    (a, b), n = x, y.re
    is_real = b == 0

    def multiply(left: Complex, right: Complex) -> Complex:
        return where(is_real, Complex(left.re * right.re, 0), product.plain(left, right))

    inverse = step("reciprocal", where(is_real, Complex(1 / a, 0), reciprocal.julia(x)))
    result = whole_powers.by_squaring(multiply, limit, where(n < 0, inverse, x), y, from_one=False)
    is_even = rint(n / 2) * 2 == n
    zero = _flipped(where(is_even & signbit(a), -b, b), n)
    return cases(
        (n == 0, Complex(1, _flipped(n, b))),
        (iszero(x) & (n < 0), x.like(UNDEFINED)),
        (is_real, Complex(result.re, zero)),
        otherwise=result,
    )


def _half_turns(count: Real) -> Complex:
    """cospi and sinpi, which reduce the count exactly, so that half a turn has a cosine of 0."""
    rest = count - 2 * rint(count / 2)
    folded = where(abs(rest) > 0.5, copysign(1, rest) - rest, rest)
    sine = where(folded == 0, copysign(0, count), sin(math.pi * folded))
    return Complex(sin(math.pi * (0.5 - abs(rest))), sine)


def power(x: Complex, y: Complex) -> Complex:
    (a, b), (c, d) = x, y
    # The largest float below the largest 32-bit integer.
    limit = 2**31 - max(2, 2 ** (31 - x.format.precision))
    real_length = step("modulus_power", libm("pow", modulus(x), c))
    length, phase = textbook.polar_power_terms(modulus, x, y)
    length, phase = cases(
        (d == 0, Complex(real_length, c * textbook.angle(x))),
        ((b == 0) & (a > 0), Complex(real_length, d * libm("log", modulus(x)))),
        otherwise=Complex(length, phase),
    )
    cosine, sine = _half_turns(c)
    both_real = (b == 0) & (d == 0)
    return cases(
        (whole_powers.is_whole_up_to(limit, y), _whole_power(limit, x, y)),
        (iszero(x), where(c > 0, x, x.like(UNDEFINED))),
        (both_real & (a > 0), Complex(real_length, _flipped(b, c))),
        (both_real & isfinite(c), Complex(cosine, _flipped(sine, b)).times(real_length)),
        (isfinite(phase), polar(length, phase)),
        otherwise=where(length == 0, x.like(0), x.like(UNDEFINED)),
    )
