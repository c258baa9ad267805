"""The error and status of one result, in exact arithmetic."""

import cmath
import math
from collections.abc import Sequence
from fractions import Fraction

from cplxdiag.formats.floats import BINARY64, Format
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
    gaps = [_gap(*triple) for triple in zip(parts, wanted, truths, strict=True)]
    ulps = [_in_ulps(gap, truth, fmt) for gap, truth in zip(gaps, truths, strict=True)]
    squared_rel_u = _squared_rel_u(gaps, truths, fmt)

    if all(map(_same, parts, wanted)):
        status = Status.CORRECT
    elif squared_rel_u is None:
        status = max(map(_mismatch, parts, wanted))
    elif got == 0 and any(gap and gap > fmt.smallest for gap in gaps):
        status = Status.FALSE_ZERO
    else:
        status = Status.INACCURATE if squared_rel_u > 2**fmt.precision else Status.INEXACT
    rel_u = math.inf if squared_rel_u is None else _root(squared_rel_u)
    nonzero_part = any(truth == 0 and gap for truth, gap in zip(truths, gaps, strict=True))
    return Score(status, ulps[0], ulps[1], rel_u, nonzero_part and squared_rel_u is not None)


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
    return truth if isinstance(truth, Fraction) else _ZERO


def _gap(got: float, wanted: float, truth: Part) -> Fraction | None:
    """|got − exact|, or None where they disagree about being finite."""
    if math.isfinite(got) and math.isfinite(wanted):
        return abs(Fraction(got) - _finite(truth))
    return _ZERO if _same(got, wanted) else None


def _in_ulps(gap: Fraction | None, truth: Part, fmt: Format) -> float:
    if gap is None:
        return math.inf
    exponent = fmt.ulp_exponent(_finite(truth))
    return _saturated(gap.numerator << max(-exponent, 0), gap.denominator << max(exponent, 0))


def _squared_rel_u(
    gaps: Sequence[Fraction | None], truths: Sequence[Part], fmt: Format
) -> Fraction | None:
    re_gap, im_gap = gaps
    if re_gap is None or im_gap is None:
        return None
    if any(isinstance(truth, float) and math.isinf(truth) for truth in truths):
        return _ZERO
    size = max(
        _finite(truths[0]) ** 2 + _finite(truths[1]) ** 2, Fraction(fmt.smallest_normal) ** 2
    )
    return (re_gap**2 + im_gap**2) * (1 << 2 * fmt.precision) / size


def _root(square: Fraction) -> float:
    shift = max(square.denominator.bit_length() - square.numerator.bit_length() + 130, 0) // 2
    return _saturated(math.isqrt((square.numerator << 2 * shift) // square.denominator), 1 << shift)


def _saturated(numerator: int, denominator: int) -> float:
    try:
        return numerator / denominator
    except OverflowError:
        return BINARY64.largest
