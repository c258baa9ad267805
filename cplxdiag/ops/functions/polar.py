"""A number's modulus and direction."""

from math import copysign, inf, isfinite, isinf, isnan, nan

from cplxdiag.ops.functions.definition import Function, Special, Symmetry
from cplxdiag.ops.functions.reals import N, Reals
from cplxdiag.ops.landmarks import Landmarks

ORIGIN = Landmarks((0,))


def norm(a: N, b: N) -> N:
    return a * a + b * b


def norm_minus_one(n: Reals[N], a: N, b: N) -> N:
    """Near the unit circle, 1 comes off the larger square exactly."""
    steep = b.exceeds(a)
    larger, smaller = n.where(steep, b, a), n.where(steep, a, b)
    return (larger * larger - 1) + smaller * smaller


def split_angle(n: Reals[N], a: N, b: N) -> tuple[N, N]:
    """The angle of a + bi for b ≥ 0, as a number of right angles and a rest in radians."""
    steep = b.exceeds(a)
    right_angles = n.where(steep, 1, n.where(a.is_negative, 2, 0))
    return right_angles, n.atan(n.where(steep, -a, b) / n.where(steep, b, a))


def angle(n: Reals[N], a: N, b: N) -> N:
    right_angles, rest = split_angle(n, a, b)
    return right_angles * n.pi.scaled(-1) + rest


def special_modulus(a: float, b: float) -> float:
    return inf if isinf(a) or isinf(b) else nan


def special_angle(n: Reals[N], a: float, b: float) -> N | float:
    if isnan(a) or isnan(b):
        return nan
    leftward = copysign(1, a) < 0
    if b != inf:
        return n.pi if leftward else 0.0
    return n.pi * n.constant(1 / 2 if isfinite(a) else 3 / 4 if leftward else 1 / 4)


def _sgn(n: Reals[N], a: N, b: N) -> tuple[N, N]:
    steep = b.exceeds(a)
    larger, smaller = n.where(steep, b, a), n.where(steep, a, b)
    slope = smaller / n.abs(larger)
    length = (1 + slope * slope).sqrt()
    along, across = n.where(larger.is_negative, -1, 1) / length, slope / length
    return n.where(steep, across, along), n.where(steep, along, across)


POLAR = (
    Function(
        "abs",
        "|z|",
        landmarks={"z": ORIGIN},
        aliases=("absolute",),
        formula=lambda n, a, b: (norm(a, b).sqrt(), n.constant(0)),
        symmetry=Symmetry(None, None),
        special=lambda n, a, b: Special(special_modulus(a, b), 0.0),
    ),
    Function(
        "angle",
        "arg z",
        landmarks={"z": ORIGIN},
        formula=lambda n, a, b: (angle(n, a, b), n.constant(0)),
        symmetry=Symmetry(None, in_real_axis=(True, False)),
        special=lambda n, a, b: Special(special_angle(n, a, b), 0.0),
        singularities=(0,),
    ),
    Function(
        "sgn",
        "z / |z|",
        landmarks={"z": ORIGIN},
        aliases=("sign",),
        formula=_sgn,
        symmetry=Symmetry(None, None),
        special=lambda n, a, b: Special(0.0, 0.0) if a == b == 0 else None,
        singularities=(0,),
    ),
)
