"""The Metal kernels: mostly the textbook's formulas, on a modulus that is not scaled."""

import math
from collections.abc import Callable
from functools import partial, reduce

from cplxdiag.formulas import product, reciprocal
from cplxdiag.formulas.division import by_dot_products as divide
from cplxdiag.formulas.functions import pieces, textbook
from cplxdiag.formulas.functions.pieces import HALF_PI, LN2, cases, equals, plus, polar
from cplxdiag.graph.functions import fma, isnan, iszero, ldexp, libm, sqrt, step, where
from cplxdiag.graph.rewrites import Formula
from cplxdiag.graph.values import Complex, Real

multiply = product.fused_ac_ad

# (expm1(f) − f)/f² for |f| ≤ ln(2)/2, from the highest power down.
_EXPM1_POLYNOMIAL = (
    1.97350979e-4,
    1.39309070e-3,
    8.33343994e-3,
    4.16668020e-2,
    1.66666716e-1,
    4.99999970e-1,
)
# The leading 16 bits of ln 2. The kernel never subtracts the rest.
_LN2_HEAD = 0.693145752
# Adding this and taking it away rounds a binary32 value to a whole number.
_ROUNDER = 1.5 * 2**23


def _squared_modulus(z: Complex) -> Real:
    return step("squared_modulus", fma(z.re, z.re, z.im * z.im))


def _unscaled_modulus(z: Complex) -> Real:
    return step("modulus", sqrt(_squared_modulus(z)))


def modulus(z: Complex) -> Complex:
    """The one scaled modulus. A NaN wins over an infinity."""
    larger, smaller = pieces.ordered_magnitudes(z)
    ratio = step("ratio", smaller / larger)
    square = ratio * ratio
    root = sqrt(square + 1)
    length = cases(
        (isnan(z), larger.like(math.nan)),
        (larger == smaller, larger * math.sqrt(2)),
        ((root == 1) & (square > 0), larger + larger * square * 0.5),
        otherwise=larger * root,
    )
    return Complex(length, 0)


root = partial(textbook.half_angle_root, _unscaled_modulus)


def inverse_root(z: Complex) -> Complex:
    divisor = step("root", root(z))
    squared_divisor = step("squared_divisor", fma(divisor.re, divisor.re, divisor.im * divisor.im))
    return divisor.conj().over(squared_divisor)


def log(z: Complex) -> Complex:
    return Complex(pieces.log(_unscaled_modulus(z)), where(iszero(z), 0, textbook.angle(z)))


def log_to_base(base: int, z: Complex) -> Complex:
    return Complex(libm(f"log{base}", _unscaled_modulus(z)), log(z).im * (1 / math.log(base)))


def _polar_or_real(length: Real, angle: Real, z: Complex) -> Complex:
    """On the real axis there is no product, so an infinite length makes no NaN."""
    length = step("length", length)
    return where(z.im == 0, Complex(length, 0), polar(length, angle))


def exp(z: Complex) -> Complex:
    return _polar_or_real(pieces.exp(z.re), z.im, z)


def exp2(z: Complex) -> Complex:
    return _polar_or_real(libm("pow", 2, z.re), z.im * LN2, z)


def _real_expm1(a: Real) -> Real:
    """With a = k·ln 2 + f, it is 2·(2^(k−1)·expm1(f) + 2^(k−1) − ½)."""
    k = step("doublings", fma(a, 1 / LN2, _ROUNDER) - _ROUNDER)
    f = step("remainder", fma(k, -_LN2_HEAD, a))
    polynomial = reduce(lambda sum, c: fma(sum, f, c), map(f.like, _EXPM1_POLYNOMIAL))
    small = fma(polynomial, where(a == 0, a, f * f), where(k == 1, f + 0.5, f))
    is_out_of_range = ~(abs(a - 1) <= 88)
    scale = ldexp(a.like(0.5), where(is_out_of_range, 0, k))
    offset = scale - 0.5
    offset_error = (scale - offset) - 0.5
    half_result = fma(small, scale, offset_error) + offset
    extreme = libm("pow", 2, a)
    return cases(
        (is_out_of_range, fma(extreme, extreme, -1)),
        (k == 0, small),
        (k == 1, small + small),
        otherwise=half_result + half_result,
    )


def expm1(z: Complex) -> Complex:
    """For small z, e^a·cos b is exp(a + log cos b). That cosine has rounded most of b away."""
    a, b = z
    exponential = step("exponential", exp(z))
    exponent = step("exponent", a + pieces.log(step("cosine", pieces.cos(b))))
    is_small = sqrt(fma(b, b, a * a)) < 0.01
    by_expm1 = _real_expm1(where(b == 0, a, exponent))
    return Complex(where((b == 0) | is_small, by_expm1, exponential.re - 1), exponential.im)


def sigmoid(z: Complex) -> Complex:
    denominator = step("one_plus_exponential", step("exponential", exp(-z)) + z.like(1))
    return reciprocal.one_over(divide, denominator)


def power(x: Complex, y: Complex) -> Complex:
    """It is 0 wherever the squares of x underflow, whatever y is."""
    length = _unscaled_modulus(x)
    logarithm = step("logarithm", Complex(pieces.log(length), textbook.angle(x)))
    exponent = step("exponent", multiply(y, logarithm))
    return where(length == 0, x.like(0), textbook.exp(exponent))


def _half_of(combine: Callable[[Complex, Complex], Complex], z: Complex) -> Complex:
    growing, decaying = step("exp_of_z", exp(z)), step("exp_of_minus_z", exp(-z))
    return step("twice_result", combine(growing, decaying)).times(0.5)


def tan(z: Complex) -> Complex:
    numerator = step("tangents", Complex(pieces.tan(z.re), libm("tanh", z.im)))
    return divide(numerator, Complex(1, -numerator.re * numerator.im))


def tanh(z: Complex) -> Complex:
    numerator = step("tangents", Complex(libm("tanh", z.re), pieces.tan(z.im)))
    return divide(numerator, Complex(1, numerator.re * numerator.im))


def atan(z: Complex) -> Complex:
    """log((i − z)/(i + z))/2i."""
    above, below = Complex(-z.re, 1 - z.im), Complex(z.re, 1 + z.im)
    quotient = divide(step("i_minus_z", above), step("i_plus_z", below))
    logarithm = step("logarithm", log(step("log_argument", quotient)))
    return multiply(z.like(complex(0, -0.5)), logarithm)


def _asin_by_atan(z: Complex) -> Complex:
    cosine = step("root", root(step("one_minus_square", z.like(1) - multiply(z, z))))
    return atan(step("tangent", divide(z, cosine)))


def _with_ends(value_at_one: float, elsewhere: Complex, z: Complex) -> Complex:
    """At ±1 the tangent is infinite, so the kernels return ± a constant."""
    return cases(
        (equals(z, 1), step("constant_for_one", z.like(value_at_one))),
        (equals(z, -1), step("constant_for_minus_one", z.like(-value_at_one))),
        otherwise=elsewhere,
    )


def asin(z: Complex) -> Complex:
    return _with_ends(HALF_PI, _asin_by_atan(z), z)


def acos(z: Complex) -> Complex:
    """Its constants are wrong: ±π, where the true values are 0 and π."""
    return _with_ends(math.pi, z.like(HALF_PI) - step("arcsine", _asin_by_atan(z)), z)


FUNCTIONS: dict[str, Formula] = {
    "abs": modulus,
    "angle": lambda z: Complex(textbook.angle(z), 0),
    "sqrt": root,
    "rsqrt": inverse_root,
    "log": log,
    "log2": partial(log_to_base, 2),
    "log10": partial(log_to_base, 10),
    "log1p": lambda z: log(step("one_plus_z", plus(z, 1))),
    "exp": exp,
    "exp2": exp2,
    "expm1": expm1,
    "sigmoid": sigmoid,
    "pow": power,
    "sin": pieces.mirrored(pieces.sinh_by_parts),
    "cos": lambda z: pieces.cosh_by_parts(Complex(z.im, z.re)).conj(),
    "tan": tan,
    "sinh": partial(_half_of, Complex.__sub__),
    "cosh": partial(_half_of, Complex.__add__),
    "tanh": tanh,
    "asin": asin,
    "acos": acos,
    "atan": atan,
}
