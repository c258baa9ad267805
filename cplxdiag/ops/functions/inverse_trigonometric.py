"""The inverses of the circular and hyperbolic functions."""

from math import inf, isinf, isnan, nan

from cplxdiag.ops.functions.definition import (
    CONJUGATE,
    ODD,
    OPEN_IM,
    Function,
    OlderValue,
    Special,
    quarter_turned,
)
from cplxdiag.ops.functions.polar import (
    angle,
    norm,
    norm_minus_one,
    special_angle,
    special_modulus,
)
from cplxdiag.ops.functions.powers import square_root
from cplxdiag.ops.functions.reals import N, Reals
from cplxdiag.ops.landmarks import Circle, Landmarks


def _cosine_and_height(n: Reals[N], a: N, b: N) -> tuple[N, N]:
    """If a + bi = sin(x + iy), these are p = cos x·cosh y, and y. Then tan x = a / p.

    For cos(x + iy) = √(1 − z²) = p − qi, where q = sin x·sinh y. And b = cos x·sinh y.
    """
    p, q = square_root(n, (1 - a * a) + b * b, (n.abs(a) * b).scaled(1))
    return p, n.asinh(norm(b, q).sqrt())


def _asin(n: Reals[N], a: N, b: N) -> tuple[N, N]:
    p, height = _cosine_and_height(n, a, b)
    return angle(n, p, a), height


def _special_asin(n: Reals[N], a: float, b: float) -> Special:
    if a == 0 and isnan(b):
        return Special(0.0, nan)
    return Special(special_angle(n, b, a), special_modulus(a, b), (False, a == inf and isnan(b)))


def _acosh(n: Reals[N], a: N, b: N) -> tuple[N, N]:
    p, height = _cosine_and_height(n, a, b)
    return height, angle(n, a, p)


def _special_acosh(n: Reals[N], a: float, b: float) -> Special:
    if a == 0 and isnan(b):
        return Special(nan, n.pi.scaled(-1), OPEN_IM)
    return Special(special_modulus(a, b), special_angle(n, a, b))


def _acos(n: Reals[N], a: N, b: N) -> tuple[N, N]:
    re, im = _acosh(n, a, b)
    return im, -re


def _special_acos(n: Reals[N], a: float, b: float) -> Special:
    re, im, _ = _special_acosh(n, a, b)
    return Special(im, -re, (False, isinf(a) and isnan(b)))


def _atanh(n: Reals[N], a: N, b: N) -> tuple[N, N]:
    """With g = 1 − |z|², sinh(2·re) = 2a / |g + 2bi|, and 2·im is the angle of g + 2bi."""
    gap, twice_b = -norm_minus_one(n, a, b), b.scaled(1)
    re = n.asinh(a.scaled(1) / norm(gap, twice_b).sqrt())
    return re.scaled(-1), angle(n, gap, twice_b).scaled(-1)


def _special_atanh(n: Reals[N], a: float, b: float) -> Special:
    if isnan(b):
        return Special(0.0 if a in (0, inf) else nan, nan)
    if inf in (a, b):
        return Special(0.0, n.pi.scaled(-1), (isnan(a), False))
    return Special(nan, nan) if isnan(a) else Special(inf, 0.0)


_ASIN = Function(
    "asin",
    "asin(z)",
    landmarks={"z": Landmarks((-1, 0, 1))},
    aliases=("arcsin",),
    formula=_asin,
    symmetry=ODD,
    special=_special_asin,
)
_ATANH = Function(
    "atanh",
    "atanh(z)",
    landmarks={"z": Landmarks((-1, 0, 1), circles=(Circle(),))},
    aliases=("arctanh",),
    formula=_atanh,
    symmetry=ODD,
    special=_special_atanh,
    singularities=(1,),
)

INVERSE_TRIGONOMETRIC = (
    _ASIN,
    Function(
        "acos",
        "acos(z)",
        landmarks={"z": Landmarks((-1, 1))},
        aliases=("arccos",),
        formula=_acos,
        symmetry=CONJUGATE,
        special=_special_acos,
    ),
    quarter_turned(_ATANH, "atan", "arctan"),
    quarter_turned(_ASIN, "asinh", "arcsinh"),
    Function(
        "acosh",
        "acosh(z)",
        landmarks={"z": Landmarks((-1, 1))},
        aliases=("arccosh",),
        formula=_acosh,
        symmetry=CONJUGATE,
        special=_special_acosh,
        older_values=(OlderValue(complex(0, nan), complex(nan, nan), ("C11", "CPython 3.11")),),
    ),
    _ATANH,
)
