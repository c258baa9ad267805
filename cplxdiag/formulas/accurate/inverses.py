"""The inverse circular and hyperbolic functions.

asin and its kin follow Hull, Fairgrieve and Tang (ACM TOMS 23, 1997), and atanh follows Kahan's
"Branch Cuts for Complex Elementary Functions" (1987).
"""

import math
from math import nan

from cplxdiag.formulas.accurate.scaling import square_limit
from cplxdiag.graph.functions import (
    atan2,
    copysign,
    fma,
    hypot,
    isinf,
    isnan,
    libm,
    sqrt,
    step,
    where,
)
from cplxdiag.graph.values import Complex, Real


def asin(z: Complex) -> Complex:
    leg, height = _leg_and_height(z)
    return Complex(atan2(z.re, leg), copysign(height, z.im))


def acos(z: Complex) -> Complex:
    leg, height = _leg_and_height(z)
    return Complex(atan2(leg, z.re), copysign(height, -z.im))


def acosh(z: Complex) -> Complex:
    leg, height = _leg_and_height(z)
    return Complex(height, copysign(atan2(leg, z.re), z.im))


def atanh(z: Complex) -> Complex:
    """¼·log1p(4x / |1 − z|²) + ½i·atan2(2y, 1 − |z|²), for x ≥ 0."""
    x, y = step("abs_re", abs(z.re)), step("abs_im", abs(z.im))
    gap = step("gap", 1 - x)
    squared_distance = step("squared_distance", fma(gap, gap, y * y))
    general = 0.25 * libm("log1p", 4 * x / squared_distance)
    # Straight above the pole, y² is the whole distance and may underflow.
    is_above_pole = step("is_above_pole", (x == 1) & (y < z.format.u))
    re = step("magnitude", where(is_above_pole, 0.5 * (math.log(2) - libm("log", y)), general))
    # Where this cancels, its error is small beside 2y.
    inside = step("one_less_squared_modulus", fma(-y, y, fma(-x, x, 1)))
    # On the imaginary axis the real part is zero, even beside a NaN.
    re = step("signed", where(x == 0, z.re, copysign(re, z.re)))
    moderate = Complex(re, 0.5 * atan2(2 * z.im, inside))

    # Far out, atanh z is 1/z ± ½πi.
    limit = square_limit(z.format)
    a, b = step("scaled", z.times(limit**-2))
    inverse = a / step("squared_modulus", fma(a, a, b * b)) * limit**-2
    far_re = step("reciprocal_re", where(isinf(z), copysign(0, z.re), inverse))
    is_undefined = step("is_undefined", isnan(y) | (isnan(x) & ~isinf(y)))
    far = Complex(far_re, where(is_undefined, nan, copysign(math.pi / 2, z.im)))
    return where(step("is_far", (x > limit) | (y > limit)), far, moderate)


def _leg_and_height(z: Complex) -> tuple[Real, Real]:
    """asin z is atan2(x, leg) ± i·height.

    z lies on an ellipse with foci ±1, whose semi-major axis A is the mean distance to them. The
    height is acosh A, and the leg is √(A² − x²), which is √(y² + y²/(A² − 1)). A is max(1, x) plus
    an excess that is found without cancellation, and so is A − 1.
    """
    x, y, u = step("abs_re", abs(z.re)), step("abs_im", abs(z.im)), z.format.u
    y_squared = step("im_squared", y * y)
    far_run, near_run = step("far_run", x + 1), step("near_run", abs(x - 1))
    far_focus = step("to_far_focus", sqrt(fma(far_run, far_run, y_squared)))
    near_focus = step("to_near_focus", sqrt(fma(near_run, near_run, y_squared)))
    # Each distance exceeds its run by y² over their sum.
    far_excess = step("far_excess", y_squared / (far_focus + far_run))
    near_excess = step("near_excess", y_squared / (near_focus + near_run))
    excess = step("excess", 0.5 * (far_excess + near_excess))
    is_between = step("is_between_foci", x < 1)
    less_one = step("axis_less_one", where(is_between, excess, excess + near_run))
    minor_squared = step("minor_axis_squared", fma(less_one, less_one, 2 * less_one))
    height = libm("log1p", less_one + sqrt(minor_squared))
    # Annex G wants the angle on the imaginary axis even beside a NaN, and any leg gives it.
    leg = where(x == 0, 1, sqrt(fma(y, y, y_squared / minor_squared)))

    # Beside the real axis y² may underflow, and the first term of a series in y is enough.
    root = step("root", sqrt(abs(fma(x, x, -1))))
    root_of_y = step("root_of_im", sqrt(y))
    real_acosh = libm("log1p", near_run + root)
    flat = where(is_between, Complex(root, y / root), Complex(y * (x / root), real_acosh))
    flat = where(x == 1, Complex(root_of_y, root_of_y), flat)
    # Far out the ellipse is a circle. Halving z keeps its modulus finite.
    far = Complex(y, libm("log", hypot(0.5 * x, 0.5 * y)) + math.log(4))

    is_far, is_flat = step("is_far", (x > 1 / u) | (y > 1 / u)), step("is_flat", y < u * u)
    leg, height = where(is_far, far, where(is_flat, flat, Complex(leg, height)))
    return step("leg", leg), step("height", height)
