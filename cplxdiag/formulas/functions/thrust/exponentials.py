"""thrust's exp and hyperbolic functions, which scale e^a where it alone would overflow."""

import math
from typing import NamedTuple

from cplxdiag.formats.floats import BINARY32, BINARY64
from cplxdiag.formulas.functions import kahan, pieces, textbook
from cplxdiag.formulas.functions.pieces import LN2, UNDEFINED, cases, cos, polar, sin
from cplxdiag.graph.functions import copysign, isfinite, isinf, isnan, ldexp, logb, step, where
from cplxdiag.graph.machine import rint
from cplxdiag.graph.values import Complex, Real


class _Limits(NamedTuple):
    # Past these, e^−|a| no longer counts beside e^|a|.
    one_sided: float
    tanh_one_sided: float
    exp_overflows: float
    # Past these, the result overflows whatever the angle.
    exp_hopeless: float
    cosh_hopeless: float
    # The k of e^a = e^(a − k·ln 2)·2^k, chosen so that k·ln 2 rounds very little.
    reduction: int


_hex = float.fromhex
_LIMITS = {
    BINARY32: _Limits(9, 11, _hex("1.62e43p6"), _hex("1.8000eap7"), _hex("1.8163cep7"), 235),
    BINARY64: _Limits(22, 22, _hex("1.62e42p9"), _hex("1.6b8e5p10"), _hex("1.6bbaap10"), 1799),
}


def _scaled_exp(z: Complex, shift: int) -> Complex:
    """e^z·2^shift. The length is put in the top binade, and two powers of two supply the rest."""
    fmt, reduction = z.format, _LIMITS[z.format].reduction
    reduced = step("reduced_length", pieces.exp(step("reduced_re", z.re - reduction * LN2)))
    raised_by = fmt.emax - logb(reduced)
    remaining = step("remaining_exponent", reduction + shift - raised_by)
    half = rint(remaining / 2)
    scaled = step("scaled_result", polar(ldexp(reduced, raised_by), z.im))
    return scaled.times(ldexp(z.re.like(1), half)).times(ldexp(z.re.like(1), remaining - half))


def exp(z: Complex) -> Complex:
    (a, b), limits = z, _LIMITS[z.format]
    no_angle = ~isfinite(b)
    return cases(
        (b == 0, Complex(pieces.exp(a), b)),
        (no_angle & (a == -math.inf), z.like(0)),
        (no_angle & (a == math.inf), Complex(a, math.nan)),
        ((a >= limits.exp_overflows) & (a < limits.exp_hopeless), _scaled_exp(z, 0)),
        otherwise=textbook.exp(z),
    )


def _half_exp(z: Complex) -> Complex:
    """e^(|a| + ib)/2, which is both cosh and sinh up to signs when |a| is large."""
    size, limits = abs(z.re), _LIMITS[z.format]
    return cases(
        (size < limits.exp_overflows, polar(step("half_exp", pieces.exp(size) * 0.5), z.im)),
        (size < limits.cosh_hopeless, _scaled_exp(Complex(size, z.im), -1)),
        otherwise=polar(size * math.inf, z.im),
    )


def _zero_signed_like_nan(angle: Real) -> Real:
    """The zero with the sign of angle − angle. x86 makes ∞ − ∞ a negative NaN."""
    return where(isinf(angle), -0.0, copysign(0, angle))


def sinh(z: Complex) -> Complex:
    (a, b), (re, im) = z, _half_exp(z)
    return cases(
        (b == 0, Complex(pieces.sinh(a), b)),
        (~isfinite(b) & (a == 0), Complex(_zero_signed_like_nan(b), math.nan)),
        (~isfinite(b) & isinf(a), Complex(abs(a), math.nan)),
        (abs(a) < _LIMITS[z.format].one_sided, pieces.sinh_by_parts(z)),
        otherwise=Complex(re * copysign(1, a), im),
    )


def cosh(z: Complex) -> Complex:
    (a, b), (re, im) = z, _half_exp(z)
    return cases(
        (b == 0, Complex(pieces.cosh(a), copysign(0, a) * where(isnan(a), 1, b))),
        (~isfinite(b) & (a == 0), Complex(math.nan, _zero_signed_like_nan(b))),
        (~isfinite(b) & isinf(a), Complex(abs(a), math.nan)),
        (abs(a) < _LIMITS[z.format].one_sided, pieces.cosh_by_parts(z)),
        otherwise=Complex(re, im * copysign(1, a)),
    )


def tanh(z: Complex) -> Complex:
    a, b = z
    limit, decay = copysign(1, a), step("decay", pieces.exp(-abs(a)))
    one_sided = Complex(limit, 4 * sin(b) * cos(b) * decay * decay)
    return cases(
        (isnan(a) & (b == 0), z),
        (isinf(a) & ~isfinite(b), Complex(limit, copysign(0, b))),
        (~isfinite(b), z.like(UNDEFINED)),
        (abs(a) >= _LIMITS[z.format].tanh_one_sided, one_sided),
        otherwise=kahan.tanh(z),
    )
