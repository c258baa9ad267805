"""CPython's cmath and `**`. Where they raise an exception, these give the value that they drop."""

import math
import sys
from functools import partial

from cplxdiag.formulas import elementary
from cplxdiag.formulas.functions import kahan, pieces, textbook, whole_powers
from cplxdiag.formulas.functions.pieces import (
    HALF_PI,
    LN2,
    LN10,
    UNDEFINED,
    cases,
    cos,
    cosine_by,
    magnitudes,
    mirrored,
    ordered_magnitudes,
    polar,
    rotated,
    sin,
    with_signs_of,
)
from cplxdiag.graph.functions import (
    atan2,
    copysign,
    hypot,
    isfinite,
    isinf,
    isnan,
    iszero,
    libm,
    sqrt,
    step,
    where,
)
from cplxdiag.graph.rewrites import Formula
from cplxdiag.graph.values import Bool, Complex, Real

LARGEST_SQUARED_EXPONENT = 100

_LARGE, _SMALLEST_NORMAL = sys.float_info.max / 4, sys.float_info.min
# This many binades take every subnormal into the normal range.
_BOOST = sys.float_info.mant_dig


def _exceeds(z: Complex, size: float) -> Bool:
    return (abs(z.re) > size) | (abs(z.im) > size)


def _is_subnormal(z: Complex) -> Bool:
    return (abs(z.re) < _SMALLEST_NORMAL) & (abs(z.im) < _SMALLEST_NORMAL)


def _half_modulus(z: Complex) -> Real:
    return step("half_modulus", hypot(*z.over(2)))


def _finite_root(z: Complex) -> Complex:
    """Both scales are odd powers of two, which supplies the ½ of √((|a| + |z|)/2)."""
    is_subnormal = _is_subnormal(z)
    scaled = step("scaled", where(is_subnormal, z.times(2.0**_BOOST), z.over(8)))
    root = sqrt(abs(scaled.re) + textbook.library_modulus(scaled))
    larger = where(is_subnormal, root * 2.0 ** -((_BOOST + 1) // 2), 2 * root)
    finite = textbook.root_from_larger_part(step("larger_root_part", larger), z)
    return where(iszero(z), Complex(0, z.im), finite)


def _root(z: Complex) -> Complex:
    return pieces.with_infinite_roots(_finite_root(z), z)


def _log(z: Complex) -> Complex:
    modulus = textbook.library_modulus(z)
    boosted = step("scaled_modulus", hypot(*z.times(2.0**_BOOST)))
    log_modulus = cases(
        (_exceeds(z, _LARGE), pieces.log(_half_modulus(z)) + LN2),
        (_is_subnormal(z), pieces.log(boosted) - _BOOST * LN2),
        (
            (modulus >= 0.71) & (modulus <= 1.73),
            pieces.log_modulus_near_one(*ordered_magnitudes(z)),
        ),
        otherwise=pieces.log(modulus),
    )
    return Complex(log_modulus, textbook.angle(z))


def _with_e_taken_out(formula: Formula, is_large: Bool, z: Complex) -> Complex:
    """Where e^|a| is close to overflow, its last factor e comes after the cosine and sine."""
    reduced_re = step("reduced_re", z.re - copysign(1, z.re))
    result = formula(Complex(where(is_large, reduced_re, z.re), z.im))
    return where(is_large, step("reduced_result", result).times(math.e), result)


def _exp(z: Complex) -> Complex:
    a, b = z
    return cases(
        ((b == 0) & ~isfinite(a), Complex(pieces.exp(a), b)),
        (~isfinite(b) & (a == -math.inf), z.like(0)),
        (~isfinite(b) & (a == math.inf), Complex(a, math.nan)),
        otherwise=_with_e_taken_out(textbook.exp, a > math.log(_LARGE), z),
    )


def _sinh(z: Complex) -> Complex:
    a, b = z
    return cases(
        ((isinf(a) | (a == 0)) & ~isfinite(b), Complex(abs(a), math.nan)),
        ((b == 0) & ~isfinite(a), z),
        otherwise=_with_e_taken_out(pieces.sinh_by_parts, abs(a) > math.log(_LARGE), z),
    )


def _cosh(z: Complex) -> Complex:
    a, b = z
    return cases(
        (isinf(a) & ~isfinite(b), Complex(abs(a), math.nan)),
        ((a == 0) & ~isfinite(b) | isnan(a) & (b == 0), z.like(math.nan)),
        (isinf(a) & (b == 0), Complex(abs(a), copysign(0, a) * b)),
        otherwise=_with_e_taken_out(pieces.cosh_by_parts, abs(a) > math.log(_LARGE), z),
    )


def _tanh(z: Complex) -> Complex:
    """The addition theorem, on tanh a and tan b."""
    a, b = z
    tanh_a, tan_b = step("hyperbolic_tangent", libm("tanh", a)), step("tangent", pieces.tan(b))
    sech_a = step("hyperbolic_secant", 1 / pieces.cosh(a))
    denominator = step("denominator", 1 + (tanh_a * tan_b) * (tanh_a * tan_b))
    re, im = tanh_a * (1 + tan_b * tan_b) / denominator, tan_b / denominator * sech_a * sech_a
    one_sided = Complex(copysign(1, a), 4 * sin(b) * cos(b) * pieces.exp(-2 * abs(a)))
    return cases(
        (isnan(a) & (b == 0), z),
        (isinf(a) & ~isfinite(b), Complex(one_sided.re, 0)),
        (~isfinite(b), z.like(UNDEFINED)),
        (abs(a) > math.log(_LARGE), one_sided),
        otherwise=Complex(re, im),
    )


def _log_of_twice_modulus(z: Complex) -> Real:
    return pieces.log(_half_modulus(z)) + 2 * LN2


def _sign_unless_nan(magnitude: Real, sign: Real) -> Real:
    return where(isnan(sign), magnitude, copysign(magnitude, sign))


def _asinh(z: Complex) -> Complex:
    a, b = z
    large = Complex(_sign_unless_nan(_log_of_twice_modulus(z), a), atan2(b, abs(a)))
    return cases(
        (isnan(a) & (b == 0), z),
        (_exceeds(z, _LARGE), large),
        otherwise=with_signs_of(z, mirrored(partial(kahan.asin, _finite_root))(z)),
    )


def _acos(z: Complex) -> Complex:
    a, b = z
    large = Complex(atan2(abs(b), a), _sign_unless_nan(_log_of_twice_modulus(z), -b))
    return cases(
        ((a == 0) & isnan(b), Complex(HALF_PI, b)),
        (_exceeds(z, _LARGE), large),
        otherwise=kahan.acos(_finite_root, z),
    )


def _acosh(z: Complex) -> Complex:
    large = Complex(_log_of_twice_modulus(z), atan2(z.im, z.re))
    return where(_exceeds(z, _LARGE), large, kahan.acosh(_finite_root, z))


def _atanh(z: Complex) -> Complex:
    a, b = magnitudes(z)
    half_modulus = _half_modulus(z)
    at_pole = Complex(-pieces.log(sqrt(b) / sqrt(hypot(b, 2))), atan2(2, -b) / 2)
    squared_distance = step("squared_distance", (1 - a) * (1 - a) + b * b)
    one_minus_square = step("one_minus_square", (1 - a) * (1 + a) - b * b)
    re, im = cases(
        (isnan(b) & (isinf(a) | (a == 0)), Complex(0, b)),
        (isinf(b) | isinf(a) & ~isnan(b), z.like(HALF_PI * 1j)),
        (isnan(z), z.like(UNDEFINED)),
        (_exceeds(z, math.sqrt(_LARGE)), Complex(a / 4 / half_modulus / half_modulus, HALF_PI)),
        ((a == 1) & (b == 0), z.like(math.inf)),
        ((a == 1) & (b < math.sqrt(_SMALLEST_NORMAL)), at_pole),
        otherwise=Complex(
            pieces.log1p(4 * a / squared_distance) / 4, atan2(2 * b, one_minus_square) / 2
        ),
    )
    return Complex(_sign_unless_nan(re, z.re), copysign(im, z.im))


def positive_power(multiply: Formula, x: Complex, y: Complex) -> Complex:
    return whole_powers.by_squaring(multiply, LARGEST_SQUARED_EXPONENT, x, y, from_one=True)


def phase_of_power(x: Complex, y: Complex) -> Real:
    turned = textbook.angle(x) * y.re
    spiralled = turned + y.im * pieces.log(textbook.library_modulus(x))
    return step("phase", where(y.im == 0, turned, spiralled))


def power(multiply: Formula, divide: Formula, x: Complex, y: Complex, by_growth: bool) -> Complex:
    """`by_growth`: the length is divided by e^(dθ), and not multiplied by e^(−dθ)."""
    (c, d), radius, theta = y, textbook.library_modulus(x), textbook.angle(x)
    length = step("modulus_power", libm("pow", radius, c))
    damped = length / pieces.exp(theta * d) if by_growth else length * pieces.exp(-theta * d)
    length = step("length", where(d == 0, length, damped))
    positive = positive_power(multiply, x, y)
    multiplied_out = where(c > 0, positive, divide(x.like(1), positive))
    return cases(
        (whole_powers.is_whole_up_to(LARGEST_SQUARED_EXPONENT, y), multiplied_out),
        (iszero(x), x.like(0)),
        otherwise=polar(length, phase_of_power(x, y)),
    )


def _tanh_of_c23(z: Complex) -> Complex:
    return where((z.re == 0) & ~isfinite(z.im), Complex(z.re, math.nan), _tanh(z))


def _acosh_of_c23(z: Complex) -> Complex:
    return where((z.re == 0) & isnan(z.im), Complex(z.im, HALF_PI), _acosh(z))


CMATH: dict[str, Formula] = {
    "abs": elementary.modulus,
    "angle": elementary.angle,
    "sqrt": _root,
    "log": _log,
    "log10": partial(textbook.log_over, _log, LN10),
    "exp": _exp,
    "sin": rotated(_sinh),
    "cos": cosine_by(_cosh),
    "tan": rotated(_tanh),
    "sinh": _sinh,
    "cosh": _cosh,
    "tanh": _tanh,
    "asin": rotated(_asinh),
    "acos": _acos,
    "atan": rotated(_atanh),
    "asinh": _asinh,
    "acosh": _acosh,
    "atanh": _atanh,
}
# Python 3.14 took up the special values that C23 changed.
CMATH_OF_C23 = CMATH | {"tan": rotated(_tanh_of_c23), "tanh": _tanh_of_c23, "acosh": _acosh_of_c23}
