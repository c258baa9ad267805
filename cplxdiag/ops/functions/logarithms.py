"""Logarithms."""

from functools import partial
from math import inf

from cplxdiag.ops.functions.definition import CONJUGATE, Function, Special
from cplxdiag.ops.functions.polar import (
    angle,
    norm,
    norm_minus_one,
    special_angle,
    special_modulus,
)
from cplxdiag.ops.functions.reals import N, Reals
from cplxdiag.ops.landmarks import Circle, Landmarks

LOGARITHM_LANDMARKS = Landmarks((0, 1), circles=(Circle(),))


def _log(n: Reals[N], a: N, b: N, base: int | None) -> tuple[N, N]:
    re, im = n.log(norm(a, b), norm_minus_one(n, a, b), base).scaled(-1), angle(n, a, b)
    return re, im / n.ln(base) if base else im


def _log1p(n: Reals[N], a: N, b: N) -> tuple[N, N]:
    # |1 + z|² − 1 is the same at a's mirror image in −1. Right of −1, its first sum is exact
    # where the second cancels.
    shifted = 1 + a
    right = n.where(shifted.is_negative, -2 - a, a)
    excess = (right.scaled(1) + b * b) + right * right
    return n.log(norm(shifted, b), excess).scaled(-1), angle(n, shifted, b)


def _special_log(n: Reals[N], a: float, b: float, base: int | None = None) -> Special:
    re, im = -inf if a == b == 0 else special_modulus(a, b), special_angle(n, a, b)
    return Special(re, im if isinstance(im, float) or not base else im / n.ln(base))


def _special_log1p(n: Reals[N], a: float, b: float) -> Special:
    return _special_log(n, a + 1, b)


def _logarithm(name: str, base: int | None) -> Function:
    return Function(
        name,
        f"{name}(z)",
        landmarks={"z": LOGARITHM_LANDMARKS},
        formula=partial(_log, base=base),
        symmetry=CONJUGATE,
        special=partial(_special_log, base=base),
        singularities=(0,),
    )


LOGARITHMS = (
    _logarithm("log", None),
    _logarithm("log2", 2),
    _logarithm("log10", 10),
    Function(
        "log1p",
        "log1p(z)",
        landmarks={"z": Landmarks((-1, 0), circles=(Circle(-1),))},
        formula=_log1p,
        symmetry=CONJUGATE,
        special=_special_log1p,
        singularities=(-1,),
    ),
)
