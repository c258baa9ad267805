"""The error and status of one result, in exact arithmetic."""

import cmath
import math
from collections.abc import Sequence
from fractions import Fraction

from cplxdiag.formats.floats import BINARY64, Format, over_power_of_two
from cplxdiag.reference.oracle.exact import Exact, Part
from cplxdiag.reference.status import Score, Status

_UNSPECIFIED = Score(Status.UNSPECIFIED, math.nan, math.nan, math.nan)
_ZERO = Fraction(0)


def score(got: complex, exact: Exact | None, fmt: Format) -> Score:
    if exact is None:
        return _UNSPECIFIED
    reference = exact.rounded(fmt)
    if exact.class_only:
        if _class_of(got) is _class_of(reference):
            return Score(Status.CORRECT, 0.0, 0.0, 0.0)
        return Score(_class_of(got), math.inf, math.inf, math.inf)

    truths, wanted = (exact.re, exact.im), (reference.real, reference.imag)
    parts = [
        math.copysign(part, right) if either_sign else part
        for part, right, either_sign in zip(
            (got.real, got.imag), wanted, exact.open_sign, strict=True
        )
    ]
    sizes, gaps, scale = _over_one_denominator(parts, wanted, truths)
    ulps = [_in_ulps(gap, scale, truth, fmt) for gap, truth in zip(gaps, truths, strict=True)]
    re_gap, im_gap = gaps
    if re_gap is None or im_gap is None:
        return Score(max(map(_mismatch, parts, wanted)), ulps[0], ulps[1], math.inf)

    unbounded = any(isinstance(truth, float) and math.isinf(truth) for truth in truths)
    error, size = (0, 1) if unbounded else _squared_rel_u(re_gap, im_gap, sizes, scale, fmt)
    if all(map(_same, parts, wanted)):
        status = Status.CORRECT
    elif got == 0 and max(re_gap, im_gap) << -fmt.etiny > scale:  # by more than one subnormal
        status = Status.FALSE_ZERO
    else:
        status = Status.INACCURATE if error > size << fmt.precision else Status.INEXACT
    nonzero_part = any(gap and not truth for truth, gap in zip(truths, gaps, strict=True))
    return Score(status, ulps[0], ulps[1], _root(error, size), nonzero_part)


def _class_of(value: complex) -> Status:
    """The class of a value, named by the status that it gets where that class is wrong."""
    if cmath.isinf(value):
        return Status.FALSE_INF
    if cmath.isnan(value):
        return Status.FALSE_NAN
    return Status.FALSE_FINITE if value else Status.FALSE_ZERO


def _same(got: float, wanted: float) -> bool:
    return got == wanted or (math.isnan(got) and math.isnan(wanted))


def _mismatch(got: float, wanted: float) -> Status:
    if _same(got, wanted) or (math.isfinite(got) and math.isfinite(wanted)):
        return Status.CORRECT
    return Status.FALSE_FINITE if math.isfinite(got) else _class_of(got)


def _finite(truth: Part) -> Fraction:
    return _ZERO if isinstance(truth, float) else truth


def _over_one_denominator(
    parts: Sequence[float], wanted: Sequence[float], truths: Sequence[Part]
) -> tuple[list[int], list[int | None], int]:
    """The exact parts, each |got − exact|, and their denominator. Fractions would be much slower.

    A gap is None where the result and the reference disagree about being finite.
    """
    ratios = [_finite(truth).as_integer_ratio() for truth in truths]
    ratios += [part.as_integer_ratio() if math.isfinite(part) else (0, 1) for part in parts]
    scale = math.lcm(*(denominator for _, denominator in ratios))
    numerators = [numerator * (scale // denominator) for numerator, denominator in ratios]
    gaps: list[int | None] = []
    for place, (part, right) in enumerate(zip(parts, wanted, strict=True)):
        if math.isfinite(part) and math.isfinite(right):
            gaps.append(abs(numerators[place + 2] - numerators[place]))
        else:
            gaps.append(0 if _same(part, right) else None)
    return numerators[:2], gaps, scale


def _in_ulps(gap: int | None, scale: int, truth: Part, fmt: Format) -> float:
    if gap is None:
        return math.inf
    return _saturated(*over_power_of_two(gap, scale, fmt.ulp_exponent(_finite(truth))))


def _squared_rel_u(
    re_gap: int, im_gap: int, sizes: Sequence[int], scale: int, fmt: Format
) -> tuple[int, int]:
    """Its numerator and denominator. To reduce them would take longer than all the rest."""
    error, size = (re_gap**2 + im_gap**2) << 2 * fmt.precision, sizes[0] ** 2 + sizes[1] ** 2
    is_below_normal = size << -2 * fmt.emin < scale**2
    return (error << -2 * fmt.emin, scale**2) if is_below_normal else (error, size)


def _root(numerator: int, denominator: int) -> float:
    # Scaled by 4**shift, the square has a whole root of at least 64 bits.
    shift = max(denominator.bit_length() - numerator.bit_length() + 130, 0) // 2
    root = math.isqrt((numerator << 2 * shift) // denominator)
    return _saturated(root, 1 << shift)


def _saturated(numerator: int, denominator: int) -> float:
    try:
        return numerator / denominator
    except OverflowError:
        return BINARY64.largest
