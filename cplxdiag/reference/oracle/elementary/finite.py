"""Unary ops at a finite a + bi, with a and b exact.

By symmetry b >= 0, and for odd and even functions a >= 0 too. Zeros count as +0.
"""

import math

from cplxdiag.reference.oracle.elementary import real
from cplxdiag.reference.oracle.elementary.ball import Ball, trailing_zeros
from cplxdiag.reference.oracle.elementary.enclosure import (
    Enclosure,
    negated,
    quotient,
    signed_product,
)


def norm(a: Ball, b: Ball) -> Ball:
    return a * a + b * b


def square_root(a: Ball, b: Ball) -> tuple[Ball, Ball]:
    """The principal root, which comes out exact if it is rational."""
    larger = (norm(a, b).sqrt() + abs(a)).scaled(-1).sqrt()
    smaller = b if b.is_zero else b.scaled(-1) / larger
    return (larger, smaller) if a.sign >= 0 else (smaller, larger)


def modulus(a: Ball, b: Ball) -> Enclosure:
    return Enclosure(norm(a, b).sqrt(), 0.0)


def angle(a: Ball, b: Ball) -> Enclosure:
    return Enclosure(real.atan2(b, a), 0.0)


def sgn(a: Ball, b: Ball) -> Enclosure:
    length = norm(a, b).sqrt()
    if not length.rad:
        return Enclosure(quotient(a, length), quotient(b, length))
    if (a - b).sign < 0:
        return sgn(b, a).swapped()
    # Written as a distance from 1, which may be minute.
    return Enclosure(1 - b * b / (length * (length + a)), b / length)


def sqrt(a: Ball, b: Ball) -> Enclosure:
    return Enclosure(*square_root(a, b))


def rsqrt(a: Ball, b: Ball) -> Enclosure:
    re, im = square_root(a, b)
    length = norm(a, b).sqrt()
    return Enclosure(quotient(re, length), negated(quotient(im, length)))


def log(a: Ball, b: Ball) -> Enclosure:
    return Enclosure(real.log(norm(a, b)).scaled(-1), real.atan2(b, a))


def log1p(a: Ball, b: Ball) -> Enclosure:
    a += 1
    return Enclosure(-math.inf, 0.0) if a.is_zero and b.is_zero else log(a, b)


def log2(a: Ball, b: Ball) -> Enclosure:
    return _log_to_base(a, b, 1, real.ln2(a.bits))


def log10(a: Ball, b: Ball) -> Enclosure:
    return _log_to_base(a, b, 5, real.ln10(a.bits))


def _log_to_base(a: Ball, b: Ball, half_base: int, ln_base: Ball) -> Enclosure:
    square = norm(a, b)
    zeros = trailing_zeros(square.mid)
    twos = square.exp + zeros
    is_power_of_base = not square.rad and square.mid >> zeros == half_base**twos
    doubled = Ball.of(twos, a.bits) if is_power_of_base else real.log(square) / ln_base
    return Enclosure(doubled.scaled(-1), real.atan2(b, a) / ln_base)


def exp(a: Ball, b: Ball) -> Enclosure:
    return Enclosure(*_polar(real.exp(a), b))


def exp2(a: Ball, b: Ball) -> Enclosure:
    return Enclosure(*_polar(real.exp2(a), real.times_ln2(b)))


def expm1(a: Ball, b: Ball) -> Enclosure:
    re, im = _polar(real.exp(a), b)
    return Enclosure(re - 1, im)


def _polar(length: Ball, phase: Ball) -> tuple[Ball, Ball]:
    cos, sin = real.cos_sin(phase)
    return length * cos, length * sin


def sinh(a: Ball, b: Ball) -> Enclosure:
    (cosh_a, sinh_a), (cos_b, sin_b) = real.cosh_sinh(a), real.cos_sin(b)
    return Enclosure(signed_product(sinh_a, cos_b), cosh_a * sin_b)


def cosh(a: Ball, b: Ball) -> Enclosure:
    (cosh_a, sinh_a), (cos_b, sin_b) = real.cosh_sinh(a), real.cos_sin(b)
    return Enclosure(cosh_a * cos_b, signed_product(sinh_a, sin_b))


def tanh(a: Ball, b: Ball) -> Enclosure:
    (cosh_a, sinh_a), (cos_b, sin_b) = real.cosh_sinh(a), real.cos_sin(b)
    cos_squared = cos_b * cos_b
    divisor = sinh_a * sinh_a + cos_squared
    if a.magnitude > 3:
        # Written as a distance from 1, which may be minute.
        re = 1 - (cos_squared - sinh_a / (sinh_a + cosh_a)) / divisor
    else:
        re = sinh_a * cosh_a / divisor
    return Enclosure(re, sin_b * cos_b / divisor)


def atanh(a: Ball, b: Ball) -> Enclosure:
    gap = 1 - a
    to_pole = norm(gap, b)
    if to_pole.is_zero:
        return Enclosure(math.inf, 0.0)
    re = real.log(1 + a.scaled(2) / to_pole).scaled(-2)
    return Enclosure(re, real.atan2(b.scaled(1), 1 - norm(a, b)).scaled(-1))


# asin and acos follow W. Kahan, "Branch Cuts for Complex Elementary Functions" (1987),
# with sqrt(1 - z) = p - qi and sqrt(1 + z) = r + si. None of the four is negative.


def asin(a: Ball, b: Ball) -> Enclosure:
    (p, q), (r, s) = square_root(1 - a, b), square_root(1 + a, b)
    return Enclosure(real.atan2(a, p * r + q * s), real.asinh(p * s + q * r))


def acos(a: Ball, b: Ball) -> Enclosure:
    (p, q), (r, s) = square_root(1 - a, b), square_root(1 + a, b)
    return Enclosure(real.atan2(p, r).scaled(1), negated(real.asinh(p * s + q * r)))


def acosh(a: Ball, b: Ball) -> Enclosure:
    return acos(a, b).reflected(False, True).swapped()


def sigmoid(a: Ball, b: Ball) -> Enclosure:
    (_, sinh_half), (cos_half, _) = real.cosh_sinh(abs(a).scaled(-1)), real.cos_sin(b.scaled(-1))
    cos, sin = real.cos_sin(b)
    divisor = (sinh_half * sinh_half + cos_half * cos_half).scaled(2)
    if a.is_zero:
        return Enclosure(Ball.of(0.5, a.bits), sin / divisor)
    smaller = (real.exp(-abs(a)) + cos) / divisor
    return Enclosure(smaller if a.sign < 0 else 1 - smaller, sin / divisor)
