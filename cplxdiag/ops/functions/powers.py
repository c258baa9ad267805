"""Roots and powers, by their principal values."""

from math import inf, isfinite, isnan, nan

from cplxdiag.ops.functions.definition import CONJUGATE, OPEN_BOTH, OPEN_IM, Function, Special
from cplxdiag.ops.functions.logarithms import LOGARITHM_LANDMARKS
from cplxdiag.ops.functions.polar import ORIGIN, norm, norm_minus_one, split_angle
from cplxdiag.ops.functions.reals import N, Reals
from cplxdiag.ops.landmarks import Landmarks


def square_root(n: Reals[N], a: N, b: N) -> tuple[N, N]:
    """For b ≥ 0. It comes out exact if it is rational."""
    larger = (norm(a, b).sqrt() + n.abs(a)).scaled(-1).sqrt()
    smaller = b.scaled(-1) / n.where(b.is_zero, 1, larger)
    return n.where(a.is_negative, smaller, larger), n.where(a.is_negative, larger, smaller)


def _special_sqrt(n: Reals[N], a: float, b: float) -> Special:
    if b == inf:
        return Special(inf, inf)
    if a == inf:
        return Special(inf, nan if isnan(b) else 0.0)
    if a == -inf:
        return Special(nan, inf, OPEN_IM) if isnan(b) else Special(0.0, inf)
    return Special(nan, nan)


def _rsqrt(n: Reals[N], a: N, b: N) -> tuple[N, N]:
    (re, im), modulus = square_root(n, a, b), norm(a, b).sqrt()
    return re / modulus, -im / modulus


def _pow(n: Reals[N], a: N, b: N, c: N, d: N) -> tuple[N, N]:
    excess = norm_minus_one(n, a, b)
    re, im = n.rational_power(a, b, c, d) or _exp_of_log(n, a, b, c, d, excess)
    # GNU MPC mostly gives a zero the sign of a term of Im(y·ln x) = c·arg x + d·ln|x|.
    is_real_power = b.is_zero & d.is_zero & c.exceeds(0)
    term = n.where(is_real_power | excess.is_zero, c, d * excess)
    zero = n.where(term.is_negative, -n.constant(0), 0)
    return n.where(re.is_zero, 0, re), n.where(im.is_zero, zero, im)


def _exp_of_log(n: Reals[N], a: N, b: N, c: N, d: N, excess: N) -> tuple[N, N]:
    log_modulus, right_angle = n.log(norm(a, b), excess).scaled(-1), n.pi.scaled(-1)
    # On the axes and diagonals the rest is zero, so that a part of the power can be zero too.
    right_angles, rest = split_angle(n, a, b)
    on_diagonal = (n.abs(a) - b).is_zero
    right_angles = n.where(on_diagonal, n.where(a.is_negative, 1.5, 0.5), right_angles)
    rest = n.where(on_diagonal, 0, rest)

    modulus = n.exp(c * log_modulus - d * (right_angles * right_angle + rest))
    quadrant, fraction = n.whole_and_fraction(c * right_angles)
    cos, sin = n.cos_sin(fraction * right_angle + c * rest + d * log_modulus)
    by_quarter_turn, by_half_turn = quadrant & 1 != 0, quadrant & 2 != 0
    cos, sin = n.where(by_quarter_turn, -sin, cos), n.where(by_quarter_turn, cos, sin)
    modulus = n.where(by_half_turn, -modulus, modulus)
    return modulus * cos, modulus * sin


def _special_pow(n: Reals[N], a: float, b: float, c: float, d: float) -> Special | None:
    vanishes = a == b == 0 and 0 < c < inf and isfinite(d)
    return Special(0.0, 0.0, OPEN_BOTH) if vanishes else None


POWERS = (
    Function(
        "rsqrt",
        "1 / sqrt(z)",
        landmarks={"z": ORIGIN},
        formula=_rsqrt,
        symmetry=CONJUGATE,
        special=lambda n, a, b: None,
        singularities=(0,),
    ),
    Function(
        "pow",
        "x ^ y",
        ("x", "y"),
        landmarks={"x": LOGARITHM_LANDMARKS, "y": Landmarks(base="x")},
        aliases=("power",),
        formula=_pow,
        symmetry=CONJUGATE,
        special=_special_pow,
        singularities=(0,),
        cancels=True,
        zero_signs_are_open=True,
    ),
    Function(
        "sqrt",
        "sqrt(z)",
        landmarks={"z": ORIGIN},
        formula=square_root,
        symmetry=CONJUGATE,
        special=_special_sqrt,
    ),
)
