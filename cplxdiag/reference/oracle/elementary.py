"""The exact result of a function: its formula over balls, at a precision that settles it."""

import math
from collections.abc import Sequence
from fractions import Fraction

from cplxdiag.errors import InputError, unknown
from cplxdiag.formats.floats import Format, floor_log2
from cplxdiag.ops.functions import FUNCTIONS
from cplxdiag.ops.functions.definition import LARGE, Function, SignedByFormula
from cplxdiag.reference.oracle.ball import Ball, Undecided
from cplxdiag.reference.oracle.exact import Exact, Part
from cplxdiag.reference.oracle.real import Balls
from cplxdiag.reference.oracle.settle import settle

_BY_NAME = {function.name: function for function in FUNCTIONS}

# What Exact promises beyond the format's precision.
_EXTRA_BITS = 40
# Enough for an error's digits, and for radii to grow through a formula, with no second attempt.
# A formula that can cancel gets them twice.
_GUARD_BITS = 40
# The hardest doubles known take five attempts. The bound only rules out an endless loop.
_ATTEMPTS = 7


def elementary(name: str, operands: Sequence[complex], fmt: Format) -> Exact | None:
    """The result for operands that `fmt` holds exactly, or None if it is unspecified."""
    parts = [float(part) for z in operands for part in (z.real, z.imag)]
    return _refined(_named(name), parts, fmt.precision + _EXTRA_BITS, fmt)


def approximate(name: str, operands: Sequence[tuple[Part, Part]], bits: int) -> Exact | None:
    """A function of one rational operand, each part to about `bits` bits; None if unspecified."""
    function = _named(name)
    if len(function.operands) > 1:
        raise InputError(f"{name} is not a function of one operand.")
    ((a, b),) = operands
    # Long operands can lie closer to a zero or a pole, so they are rounded more finely.
    length = bits + _GUARD_BITS + 2 * (_length(a) + _length(b))
    rounded = [_dyadic(a, length), _dyadic(b, length)]
    result = _refined(function, rounded, bits, None)
    if result is None or rounded == [a, b] or not _is_on_a_circle(function, a, b):
        return result
    # Rounding moves a point such as 3/5 + 4i/5 off the circle on which a part is zero.
    noise = Fraction(2) ** (_GUARD_BITS - length)
    re, im = (0.0 if -noise < part < noise else part for part in (result.re, result.im))
    return result._replace(re=re, im=im)


def _named(name: str) -> Function:
    if name not in _BY_NAME:
        raise unknown("op", name, _BY_NAME)
    return _BY_NAME[name]


def _refined(
    function: Function, parts: Sequence[Part], accuracy: int, fmt: Format | None
) -> Exact | None:
    parts, negations = function.symmetry.reduced(
        parts, _is_negative, lambda negate, part: -part if negate else part
    )
    bits = accuracy + _GUARD_BITS * (2 if function.cancels else 1)
    for attempt in range(_ATTEMPTS):
        try:
            enclosed = _enclosed(function, parts, Balls(bits * 3**attempt))
            if enclosed is None:
                return None
            values, open_sign = enclosed
            (re, re_excess), (im, im_excess) = (
                settle(-value if sum(conditions) % 2 else value, accuracy, fmt)
                for value, conditions in zip(values, negations, strict=True)
            )
        except Undecided:
            continue
        if function.zero_signs_are_open:
            open_sign = re == 0, im == 0
        return Exact(re, im, open_sign=open_sign, excess=(re_excess, im_excess))
    raise ArithmeticError(f"{function.name} of {parts} is not settled at any precision")


def _enclosed(
    function: Function, parts: Sequence[Part], balls: Balls
) -> tuple[Sequence[Ball | float], tuple[bool, bool]] | None:
    """Both parts of the result, and whether each has an open sign."""

    def by_formula() -> tuple[Ball, Ball]:
        finite = (part if _is_finite(part) else math.copysign(LARGE, part) for part in parts)
        return function.formula(balls, *(Ball.of(part, balls.bits) for part in finite))

    is_singular = any(parts[0] == z.real and parts[1] == z.imag for z in function.singularities)
    if all(map(_is_finite, parts)) and not is_singular:
        return by_formula(), (False, False)
    special = function.special(balls, *map(_stand_in, parts))
    if special is None:
        return None
    values: list[Ball | float] = []
    for place, part in enumerate((special.re, special.im)):
        if isinstance(part, SignedByFormula):
            model = by_formula()[place]
            is_negative = model.is_negative if model.is_zero else model.sign < 0
            part = -part.size if is_negative else part.size
        if isinstance(part, float) and math.isfinite(part):
            part = balls.constant(part)
        assert isinstance(part, Ball | float)
        values.append(part)
    return values, special.open_sign


def _is_negative(part: Part) -> bool:
    """Whether the sign bit is set, as it is for −0."""
    return math.copysign(1, _stand_in(part)) < 0


def _is_finite(part: Part) -> bool:
    return not isinstance(part, float) or math.isfinite(part)


def _stand_in(part: Part) -> float:
    """A zero, an infinity or NaN as it is, and ±1 for any other, even out of a double's range."""
    if part and _is_finite(part):
        return 1.0 if part > 0 else -1.0
    return float(part)


def _length(part: Part) -> int:
    return sum(term.bit_length() for term in part.as_integer_ratio()) if _is_finite(part) else 0


def _dyadic(part: Part, length: int) -> Part:
    """The part, rounded to `length` bits unless its denominator is a power of two already."""
    if isinstance(part, float) or part.denominator.bit_count() == 1:
        return part or float(part)
    unit = Fraction(2) ** (floor_log2(part) - length)
    return round(part / unit) * unit


def _is_on_a_circle(function: Function, a: Part, b: Part) -> bool:
    if not (_is_finite(a) and _is_finite(b)):
        return False
    return any(
        (Fraction(a) - Fraction(centre.real)) ** 2 + (Fraction(b) - Fraction(centre.imag)) ** 2
        == Fraction(radius) ** 2
        for centre, radius in function.landmarks["z"].circles
    )
