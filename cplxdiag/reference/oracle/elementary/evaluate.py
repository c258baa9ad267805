"""Raises the working precision until both parts are settled."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial

from cplxdiag.errors import unknown
from cplxdiag.formats.floats import Format, floor_log2
from cplxdiag.reference.oracle.elementary.ball import Undecided
from cplxdiag.reference.oracle.elementary.enclosure import Enclosure
from cplxdiag.reference.oracle.elementary.power import enclose_power
from cplxdiag.reference.oracle.elementary.settle import settle
from cplxdiag.reference.oracle.elementary.unary import UNARY_OPS, enclose_unary, is_finite
from cplxdiag.reference.oracle.exact import Exact, Part

OPS = UNARY_OPS | {"pow"}

# What Exact promises beyond the format's precision.
_EXTRA_BITS = 40
# Enough for the radii to grow through a formula with no second attempt.
_GUARD_BITS = 26
# The hardest doubles known take five attempts. The bound only rules out an endless loop.
_ATTEMPTS = 7
# For each logarithm, the centre of the unit circle on which its real part is zero.
_ZERO_CIRCLES = {"log": 0, "log2": 0, "log10": 0, "log1p": -1}


def elementary(op: str, operands: Sequence[complex], fmt: Format) -> Exact | None:
    """The result for operands that `fmt` holds exactly, or None if it is unspecified."""
    if op not in OPS:
        raise unknown("op", op, sorted(OPS))
    if op == "pow":
        x, y = operands
        enclose = partial(enclose_power, complex(x), complex(y))
    else:
        (z,) = operands
        enclose = partial(enclose_unary, op, float(z.real), float(z.imag))
    return _refine(enclose, fmt.precision + _EXTRA_BITS, fmt)


def approximate(
    op: str, operands: Sequence[tuple[Part, Part]], bits: int
) -> tuple[Part, Part] | None:
    """A unary op of any rational operand, each part to about `bits` bits; None if unspecified.

    A part beyond 2**±EXPONENT_LIMIT is scaled back to that.
    """
    if op not in UNARY_OPS:
        raise unknown("op", op, sorted(UNARY_OPS))
    ((a, b),) = operands
    # Long operands can lie closer to a zero or a pole, so they are rounded more finely.
    length = bits + _GUARD_BITS + 2 * (_length(a) + _length(b))
    result = _refine(partial(enclose_unary, op, _dyadic(a, length), _dyadic(b, length)), bits, None)
    if result is None:
        return None
    return 0.0 if _is_on_zero_circle(op, a, b) else result.re, result.im


def _refine(
    enclose: Callable[[int], Enclosure | None], accuracy: int, fmt: Format | None
) -> Exact | None:
    bits = accuracy + _GUARD_BITS
    for _ in range(_ATTEMPTS):
        try:
            enclosure = enclose(bits)
            if enclosure is None:
                return None
            re, re_excess = settle(enclosure.re, accuracy, fmt)
            im, im_excess = settle(enclosure.im, accuracy, fmt)
        except Undecided:
            bits *= 3
        else:
            return Exact(re, im, open_sign=enclosure.open_sign, excess=(re_excess, im_excess))
    raise ArithmeticError(f"{enclose} is not settled by {bits // 3} bits")


def _length(part: Part) -> int:
    return sum(term.bit_length() for term in part.as_integer_ratio()) if is_finite(part) else 0


def _dyadic(part: Part, length: int) -> Part:
    """The part, rounded to `length` bits unless its denominator is a power of two already."""
    if isinstance(part, float) or part.denominator.bit_count() == 1:
        return part or float(part)
    unit = Fraction(2) ** (floor_log2(part) - length)
    return round(part / unit) * unit


def _is_on_zero_circle(op: str, a: Part, b: Part) -> bool:
    """Rounding would move a point such as 3/5 + 4i/5 off the circle."""
    if op not in _ZERO_CIRCLES or not (is_finite(a) and is_finite(b)):
        return False
    return (Fraction(a) - _ZERO_CIRCLES[op]) ** 2 + Fraction(b) ** 2 == 1
