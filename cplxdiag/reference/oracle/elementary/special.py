"""Unary ops where a part of a + bi is not finite, or at a singular zero: C23's Annex G.

By symmetry b >= +0, and for odd and even functions a >= +0 too. Only the class and sign of a and
b are read. `y` is b as a ball (zero if b is not finite), and gives the working precision.
"""

from math import copysign, inf, isfinite, isinf, isnan, nan

from cplxdiag.reference.oracle.elementary import real
from cplxdiag.reference.oracle.elementary.ball import Ball
from cplxdiag.reference.oracle.elementary.enclosure import Enclosure, Value

_OPEN_RE, _OPEN_IM, _OPEN_BOTH = (True, False), (False, True), (True, True)
_INVALID = Enclosure(nan, nan)


def modulus(a: float, b: float, y: Ball) -> Enclosure:
    return Enclosure(_length(a, b), 0.0)


def angle(a: float, b: float, y: Ball) -> Enclosure:
    return Enclosure(_direction(a, b, y.bits), 0.0)


def sqrt(a: float, b: float, y: Ball) -> Enclosure:
    if b == inf:
        return Enclosure(inf, inf)
    if a == inf:
        return Enclosure(inf, nan if isnan(b) else 0.0)
    if a == -inf:
        return Enclosure(nan, inf, _OPEN_IM) if isnan(b) else Enclosure(0.0, inf)
    return _INVALID


def log(a: float, b: float, y: Ball) -> Enclosure:
    return Enclosure(-inf if a == b == 0 else _length(a, b), _direction(a, b, y.bits))


def log2(a: float, b: float, y: Ball) -> Enclosure:
    return _rebased(log(a, b, y), real.ln2(y.bits))


def log10(a: float, b: float, y: Ball) -> Enclosure:
    return _rebased(log(a, b, y), real.ln10(y.bits))


def exp(a: float, b: float, y: Ball) -> Enclosure:
    if isinf(a) and isfinite(b):
        return _polar(inf if a > 0 else 0.0, y)
    if isinf(a):
        return Enclosure(inf, nan, _OPEN_RE) if a > 0 else Enclosure(0.0, 0.0, _OPEN_BOTH)
    return Enclosure(nan, 0.0) if b == 0 else _INVALID


def exp2(a: float, b: float, y: Ball) -> Enclosure:
    return exp(a, b, real.times_ln2(y))


def expm1(a: float, b: float, y: Ball) -> Enclosure:
    power = exp(a, b, y)
    if a == -inf:
        return Enclosure(Ball.of(-1, y.bits), power.im, (False, power.open_sign[1]))
    return power


def sinh(a: float, b: float, y: Ball) -> Enclosure:
    return Enclosure(0.0, nan, _OPEN_RE) if a == 0 else exp(a, b, y)


def cosh(a: float, b: float, y: Ball) -> Enclosure:
    if a == 0 or (isnan(a) and b == 0):
        return Enclosure(nan, 0.0, _OPEN_IM)
    return Enclosure(inf, nan) if a == inf and isnan(b) else exp(a, b, y)


def tanh(a: float, b: float, y: Ball) -> Enclosure:
    if a == inf:
        one = Ball.of(1, y.bits)
        return Enclosure(one, _polar(0.0, y.scaled(1)).im, (False, not isfinite(b)))
    return Enclosure(0.0 if a == 0 else nan, 0.0 if b == 0 else nan)


def atanh(a: float, b: float, y: Ball) -> Enclosure:
    if isnan(b):
        return Enclosure(0.0 if a in (0, inf) else nan, nan)
    if inf in (a, b):
        return Enclosure(0.0, real.eighth_turns(2, y.bits), (isnan(a), False))
    return _INVALID


def asin(a: float, b: float, y: Ball) -> Enclosure:
    if a == 0 and isnan(b):
        return Enclosure(0.0, nan)
    return Enclosure(_direction(b, a, y.bits), _length(a, b), (False, a == inf and isnan(b)))


def acos(a: float, b: float, y: Ball) -> Enclosure:
    if a == 0 and isnan(b):
        return Enclosure(real.eighth_turns(2, y.bits), nan)
    return Enclosure(_direction(a, b, y.bits), -_length(a, b), (False, isinf(a) and isnan(b)))


def acosh(a: float, b: float, y: Ball) -> Enclosure:
    re, im, _ = acos(a, b, y).reflected(False, True).swapped()
    return Enclosure(re, im, (False, a == 0 and isnan(b)))


def sigmoid(a: float, b: float, y: Ball) -> Enclosure | None:
    return Enclosure(Ball.of(int(a > 0), y.bits), 0.0, (a < 0, True)) if isinf(a) else None


def _length(a: float, b: float) -> float:
    return inf if isinf(a) or isinf(b) else nan


def _direction(a: float, b: float, bits: int) -> Value:
    if isnan(a) or isnan(b):
        return nan
    leftward = copysign(1, a) < 0
    if b != inf:
        return real.eighth_turns(4 if leftward else 0, bits)
    return real.eighth_turns(2 if isfinite(a) else 3 if leftward else 1, bits)


def _rebased(logarithm: Enclosure, ln_base: Ball) -> Enclosure:
    re, im, _ = logarithm
    return Enclosure(re, im / ln_base if isinstance(im, Ball) else im)


def _polar(length: float, phase: Ball) -> Enclosure:
    cos, sin = real.cos_sin(phase)
    return Enclosure(length * cos.sign, 0.0 if phase.is_zero else length * sin.sign)
