"""Exponentials, and the logistic function."""

import math
from math import inf, isfinite, isinf, nan

from cplxdiag.graph.values import Complex, Real
from cplxdiag.ops.functions.definition import (
    CONJUGATE,
    OPEN_BOTH,
    OPEN_IM,
    OPEN_RE,
    Function,
    SignedByFormula,
    Special,
)
from cplxdiag.ops.functions.reals import N, Reals
from cplxdiag.ops.landmarks import Landmarks

RIGHT_ANGLES = Landmarks(period=math.pi / 2 * 1j)


def _exp(n: Reals[N], a: N, b: N) -> tuple[N, N]:
    modulus, (cos, sin) = n.exp(a), n.cos_sin(b)
    return modulus * cos, modulus * sin


def special_exp(n: Reals[N], a: float, b: float) -> Special:
    if isinf(a) and isfinite(b):
        part = SignedByFormula(inf if a > 0 else 0.0)
        return Special(part, part if b else 0.0)
    if isinf(a):
        return Special(inf, nan, OPEN_RE) if a > 0 else Special(0.0, 0.0, OPEN_BOTH)
    return Special(nan, 0.0 if b == 0 else nan)


def _exp2(n: Reals[N], a: N, b: N) -> tuple[N, N]:
    whole, fraction = n.whole_and_fraction(a)
    modulus, (cos, sin) = n.exp(fraction * n.ln(2)).scaled(whole), n.cos_sin(b, base=2)
    return modulus * cos, modulus * sin


def _one_plus(n: Reals[N], cos: N, sin: N) -> N:
    """1 + cos, which near zero is sin² / (1 − cos)."""
    away = 1 + n.abs(cos)
    return n.where(cos.is_negative, sin * sin / away, away)


def _expm1(n: Reals[N], a: N, b: N) -> tuple[N, N]:
    modulus, (cos, sin) = n.exp(a), n.cos_sin(b)
    # eᵃ·cos b − 1 = (eᵃ − 1)·cos b − (1 − cos b). The first form keeps a minute distance from −1.
    is_far = a.exceeds(1)
    growth = n.where(is_far, modulus, n.expm1(a))
    return growth * cos - n.where(is_far, 1, _one_plus(n, -cos, sin)), modulus * sin


def _special_expm1(n: Reals[N], a: float, b: float) -> Special:
    power = special_exp(n, a, b)
    return Special(-1.0, power.im, (False, power.open_sign[1])) if a == -inf else power


def _where_expm1_vanishes(parameter: Real) -> Complex:
    """a = −log cos b, by the first terms of its series."""
    b = parameter / 4
    square = b * b
    return Complex(square * (0.5 + square * (1 / 12 + square / 45)), b)


def _sigmoid(n: Reals[N], a: N, b: N) -> tuple[N, N]:
    """It is (eᵃ + cos b + i·sin b) / 2(cosh a + cos b), and the real parts at ±a add up to 1."""
    half = n.abs(a).scaled(-1)
    (cosh, sinh), root, (cos, sin) = n.cosh_sinh(half), n.exp(half), n.cos_sin(b)
    divisor = (sinh * sinh).scaled(2) + _one_plus(n, cos, sin).scaled(1)
    # The real part at −|a|, as its distance from 0 or, near a = 0, from ½.
    is_far = a.exceeds(0.5)
    decay = n.constant(1) / (root * root)
    offset = n.where(is_far, decay + cos, -(sinh * cosh).scaled(1)) / divisor
    level = n.where(is_far, n.where(a.is_negative, 0, 1), 0.5)
    return level + n.where(a.is_negative, offset, -offset), sin / divisor


def _special_sigmoid(n: Reals[N], a: float, b: float) -> Special | None:
    """Where exp(−z) is a zero or an infinity, the rules of division give the result."""
    return {inf: Special(1.0, 0.0, OPEN_IM), -inf: Special(0.0, 0.0, OPEN_BOTH)}.get(a)


EXPONENTIALS = (
    Function(
        "exp",
        "exp(z)",
        landmarks={"z": RIGHT_ANGLES},
        formula=_exp,
        symmetry=CONJUGATE,
        special=special_exp,
    ),
    Function(
        "exp2",
        "exp2(z)",
        landmarks={"z": Landmarks(period=RIGHT_ANGLES.period / math.log(2), base=2)},
        formula=_exp2,
        symmetry=CONJUGATE,
        special=special_exp,
    ),
    Function(
        "expm1",
        "expm1(z)",
        landmarks={"z": RIGHT_ANGLES._replace(curves=(_where_expm1_vanishes,))},
        formula=_expm1,
        symmetry=CONJUGATE,
        special=_special_expm1,
        cancels=True,
    ),
    Function(
        "sigmoid",
        "1 / (1 + exp(-z))",
        landmarks={"z": RIGHT_ANGLES},
        aliases=("expit",),
        formula=_sigmoid,
        symmetry=CONJUGATE,
        special=_special_sigmoid,
        cancels=True,
    ),
)
