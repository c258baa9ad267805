"""A function's special values, tabulated for every class of operands."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from cplxdiag.formats.floats import BINARY64
from cplxdiag.graph.functions import copysign, isinf, isnan, where
from cplxdiag.graph.machine import Int, bits, gather, integer, rarely, truth
from cplxdiag.graph.nodes import Kind
from cplxdiag.graph.values import Bool, Real
from cplxdiag.ops.functions.definition import Function, SignedByFormula, SpecialPart
from cplxdiag.reference.fast.functions.tables import BALLS, in_words
from cplxdiag.reference.fast.numbers.double_double import DoubleDouble
from cplxdiag.reference.fast.numbers.extended import Extended
from cplxdiag.reference.fast.numbers.words import U, word
from cplxdiag.reference.oracle.ball import Ball

# What stands for each class of a part.
_STAND_INS = (0.0, -0.0, 1.0, -1.0, math.inf, -math.inf, math.nan)


class ResultPart(NamedTuple):
    # A zero with the part's sign, if the part is not finite.
    number: Extended
    # ∞ or NaN, and 0 if the part is finite.
    not_finite: Real
    open_sign: Bool


class _Entry(NamedTuple):
    """One part of one special value."""

    high: float = 0.0
    low: float = 0.0
    not_finite: float = 0.0
    signed_by_formula: bool = False
    open_sign: bool = False
    unspecified: bool = False


def with_special_values(
    function: Function, parts: Sequence[Real], is_special: Bool, by_formula: Sequence[Extended]
) -> tuple[Bool, ResultPart, ResultPart]:
    """Where the result is unspecified, and its two parts."""
    case = integer(0)
    for part in parts:
        case = case * len(_STAND_INS) + _class_of(part)
    (unspecified, re), (_, im) = (
        _part(entries, case, is_special, usual)
        for entries, usual in zip(_entries(function), by_formula, strict=True)
    )
    return unspecified, re, im


def _class_of(part: Real) -> Int:
    positive = where(part == 0, 0, where(isinf(part), 4, integer(2)))
    return where(isnan(part), 6, where(bits(part) < 0, positive + 1, positive))


def _part(
    entries: Sequence[_Entry], case: Int, is_special: Bool, usual: Extended
) -> tuple[Bool, ResultPart]:
    places: dict[str, int] = {}  # by their text, which tells −0 from 0
    index = gather([places.setdefault(repr(e), len(places)) for e in entries], case, Kind.INT64)
    distinct = {repr(entry): entry for entry in entries}.values()
    high, low, not_finite, by_formula, open_sign, unspecified = (
        gather(field, index, BINARY64) for field in zip(*distinct, strict=True)
    )
    # The formula's part has a sure sign here: it is a product of well-known factors.
    high = where(by_formula == 1, copysign(0, usual.significand.high), high)
    number = Extended.normalised(DoubleDouble(high, low, U * abs(low)))
    chosen = rarely(
        is_special,
        (not_finite, open_sign == 1, unspecified == 1),
        (word(0), truth(False), truth(False)),
    )
    return chosen[2], ResultPart(Extended.rarely(is_special, number, usual), chosen[0], chosen[1])


@cache
def _entries(function: Function) -> tuple[list[_Entry], list[_Entry]]:
    res, ims = [], []
    for parts in product(_STAND_INS, repeat=2 * len(function.operands)):
        special = function.special(BALLS, *parts)
        res.append(_entry(special.re, special.open_sign[0]) if special else _UNSPECIFIED)
        ims.append(_entry(special.im, special.open_sign[1]) if special else _UNSPECIFIED)
    return res, ims


_UNSPECIFIED = _Entry(unspecified=True)


def _entry(part: SpecialPart, open_sign: bool) -> _Entry:
    if isinstance(part, SignedByFormula):
        return _Entry(not_finite=part.size, signed_by_formula=True, open_sign=open_sign)
    if isinstance(part, Ball):
        high, low = in_words(part.mid, part.exp, 2)
        return _Entry(high, low, open_sign=open_sign)
    assert isinstance(part, float)
    if math.isfinite(part):
        return _Entry(part, open_sign=open_sign)
    return _Entry(math.copysign(0, part), not_finite=abs(part), open_sign=open_sign)
