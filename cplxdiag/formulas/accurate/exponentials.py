"""Exponentials. A length that overflows can still have a finite product with a sine or cosine."""

from collections.abc import Callable
from fractions import Fraction
from math import inf, log, nan

from cplxdiag.formats.floats import Format
from cplxdiag.formulas.accurate.rounding_errors import LN2
from cplxdiag.formulas.accurate.scaling import Split, by_magnitude
from cplxdiag.graph.functions import fma, isfinite, isinf, ldexp, libm, smaller, step, where
from cplxdiag.graph.values import Bool, Complex, Real


def exp(z: Complex) -> Complex:
    turn = rotation(z.im)
    direct = _polar(step("length", libm("exp", z.re)), turn, z.im)
    large = Complex(*(times_large(part, large_exp(z.re)) for part in turn))
    return _or_special(where(exp_may_overflow(z.re), large, direct), z)


def exp2(z: Complex) -> Complex:
    x, y = z
    turn, binades = rotation(step("phase", y * float(LN2))), _binades(z.format)
    direct = _polar(step("length", libm("exp2", x)), turn, y)
    length = _reduced(x, binades, lambda rest, strides: libm("exp2", rest))
    # The phase of a tiny y has lost bits to underflow, and its sine is y·ln 2.
    slope = Split(length.significand * float(LN2), length.exponent)
    im = where(abs(y) < z.format.u, times_large(y, slope), times_large(turn.im, length))
    large = Complex(times_large(turn.re, length), im)
    return _or_special(where(x > binades + 1, large, direct), z)


def expm1(z: Complex) -> Complex:
    """Near its zeros, eˣ·cos y − 1 is (eˣ − 1)·cos y − (1 − cos y)."""
    cosine, sine = rotation(z.im)
    growth = step("length_less_one", libm("expm1", z.re))
    versine = step("versine", where(cosine > 0, sine * sine / (1 + cosine), 1 - cosine))
    near = Complex(fma(growth, cosine, 0 - versine), (1 + growth) * sine)
    far = step("power", exp(z))
    return where(step("is_near_axis", abs(z.re) < 0.5), near, Complex(far.re - 1, far.im))


def sigmoid(z: Complex) -> Complex:
    """The reciprocal of 1 + e⁻ᶻ."""
    x, turn = z.re, rotation(z.im)
    cosine, sine = turn
    length = step("length", libm("exp", -x))
    # Near a pole the length is 1 and the cosine −1, so each is taken as its distance from there.
    less_one = step("length_less_one", libm("expm1", -x))
    plus_one = step("cosine_plus_one", sine * sine / (1 - cosine))
    is_near_pole = step("is_near_pole", (abs(x) < 1) & (cosine < -0.5))
    re = where(is_near_pole, fma(less_one, cosine, plus_one), fma(length, cosine, 1))
    conjugate = step("conjugate", Complex(re, length * sine))
    big, little = by_magnitude(conjugate)
    general = conjugate.over(step("squared_modulus", fma(big, big, little * little)))
    # Far to the left the 1 is lost in the sum, and e⁻ᶻ could overflow.
    is_far_left = step("is_far_left", x < log(z.format.u / 4))
    finite = where(is_far_left, turn.times(step("decay", libm("exp", x))), general)
    return where(isinf(x), Complex(where(x < 0, 0, x.like(1)), 0), finite)


def rotation(phase: Real) -> Complex:
    return Complex(step("cosine", libm("cos", phase)), step("sine", libm("sin", phase)))


def exp_may_overflow(x: Real) -> Bool:
    return step("is_large", x > _stride(x.format) + 1)


def large_exp(x: Real) -> Split:
    """eˣ where it may overflow."""
    stride = _stride(x.format)
    stride_error = float(Fraction(stride) - _binades(x.format) * LN2)

    def corrected_exp(rest: Real, strides: Real) -> Real:
        power = step("exp_of_rest", libm("exp", rest))
        return fma(power, strides * stride_error, power)

    return _reduced(x, stride, corrected_exp)


def times_large(factor: Real, length: Split) -> Real:
    """The power of two comes first, which is exact even for a subnormal factor."""
    return ldexp(factor, length.exponent) * length.significand


def _binades(fmt: Format) -> int:
    """How many are split off at a time. Three times as many take any float to overflow."""
    return fmt.emax - 1


def _stride(fmt: Format) -> float:
    """The x for which eˣ spans that many binades."""
    return fmt.round(_binades(fmt) * LN2)


def _reduced(x: Real, stride: float, power: Callable[[Real, Real], Real]) -> Split:
    """A power of x > stride + 1, from that of what is left of x after one or two strides."""
    is_twice = step("takes_two_strides", x > 2 * stride + 1)
    strides = step("strides", where(is_twice, 2, x.like(1)))
    binades = step("binades", where(is_twice, 2 * _binades(x.format), x.like(_binades(x.format))))
    rest = step("rest", smaller(x, 3 * stride) - strides * stride)  # exact, by Sterbenz's lemma
    return Split(step("reduced_length", power(rest, strides)), binades)


def _polar(length: Real, turn: Complex, y: Real) -> Complex:
    """A real operand has a real result, even if that is NaN."""
    return Complex(length * turn.re, where(y == 0, y, length * turn.im))


def _or_special(power: Complex, z: Complex) -> Complex:
    """Annex G's values where the phase is not finite."""
    undirected = Complex(where(z.re == inf, z.re, nan), nan)
    return where(
        isfinite(z.im), power, where(step("vanishes", z.re == -inf), z.like(0), undirected)
    )
