"""The hyperbolic functions, and the circular ones as their twins."""

from math import inf, isfinite, isnan, nan

from cplxdiag.ops.functions.definition import (
    EVEN,
    ODD,
    OPEN_IM,
    OPEN_RE,
    Function,
    OlderValue,
    SignedByFormula,
    Special,
    quarter_turned,
)
from cplxdiag.ops.functions.exponentials import RIGHT_ANGLES, special_exp
from cplxdiag.ops.functions.reals import N, Reals


def _sinh(n: Reals[N], a: N, b: N) -> tuple[N, N]:
    (cosh, sinh), (cos, sin) = n.cosh_sinh(a), n.cos_sin(b)
    return sinh * cos, cosh * sin


def _special_sinh(n: Reals[N], a: float, b: float) -> Special:
    return Special(0.0, nan, OPEN_RE) if a == 0 else special_exp(n, a, b)


def _cosh(n: Reals[N], a: N, b: N) -> tuple[N, N]:
    (cosh, sinh), (cos, sin) = n.cosh_sinh(a), n.cos_sin(b)
    return cosh * cos, sinh * sin


def _special_cosh(n: Reals[N], a: float, b: float) -> Special:
    if a == 0 or (isnan(a) and b == 0):
        return Special(nan, 0.0, OPEN_IM)
    return Special(inf, nan) if a == inf and isnan(b) else special_exp(n, a, b)


def _tanh(n: Reals[N], a: N, b: N) -> tuple[N, N]:
    (cosh, sinh), (cos, sin) = n.cosh_sinh(a), n.cos_sin(b)
    divisor = sinh * sinh + cos * cos
    # For a large a, the real part is written as a distance from 1, which may be minute.
    is_large = a.exceeds(4)
    offset = n.where(is_large, sinh / n.exp(a) - cos * cos, sinh * cosh) / divisor
    return n.where(is_large, 1 + offset, offset), sin * cos / divisor


def _special_tanh(n: Reals[N], a: float, b: float) -> Special:
    if a == inf:
        return Special(1.0, SignedByFormula(0.0)) if isfinite(b) else Special(1.0, 0.0, OPEN_IM)
    return Special(0.0 if a == 0 else nan, 0.0 if b == 0 else nan)


_SINH = Function(
    "sinh",
    "sinh(z)",
    landmarks={"z": RIGHT_ANGLES},
    formula=_sinh,
    symmetry=ODD,
    special=_special_sinh,
)
_COSH = Function(
    "cosh",
    "cosh(z)",
    landmarks={"z": RIGHT_ANGLES},
    formula=_cosh,
    symmetry=EVEN,
    special=_special_cosh,
)
_TANH = Function(
    "tanh",
    "tanh(z)",
    landmarks={"z": RIGHT_ANGLES},
    formula=_tanh,
    symmetry=ODD,
    special=_special_tanh,
    older_values=tuple(
        OlderValue(complex(0, b), complex(nan, nan), ("C11", "CPython 3.13", "Go"))
        for b in (inf, nan)
    ),
)

TRIGONOMETRIC = (
    quarter_turned(_SINH, "sin"),
    quarter_turned(_COSH, "cos"),
    quarter_turned(_TANH, "tan"),
    _SINH,
    _COSH,
    _TANH,
)
