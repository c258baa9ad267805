"""The exact result of an arithmetic op."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from cplxdiag.engines.protocol import Program
from cplxdiag.engines.selection import build
from cplxdiag.formats.floats import Format
from cplxdiag.graph.sinks import store
from cplxdiag.graph.values import operand
from cplxdiag.ops.arithmetic import Arithmetic, SpecialValues
from cplxdiag.ops.expression import Expression
from cplxdiag.ops.rational import Pair, Quotient, largest
from cplxdiag.reference.annex_g import result_class
from cplxdiag.reference.oracle.ball import Ball, Ratio, Undecided
from cplxdiag.reference.oracle.exact import Exact, Part
from cplxdiag.reference.oracle.settle import settle
from cplxdiag.reference.zero_signs import has_positive_term

Operands = Mapping[str, Pair[float]]

# Products are first cut to this many bits, which holds any polynomial of degree 3 in full.
_FIRST_BITS = 8192
# Beyond this degree a part is shortened, since long fractions are slow to score.
_HIGHEST_EXACT_DEGREE = 2
# What is then lost is too small for a double to show, even in ulps.
_STAND_IN_BITS = 1200


class _Cut:
    """A ball whose products are cut short, since z**1024 can have two million bits."""

    __slots__ = ("ball",)

    def __init__(self, ball: Ball) -> None:
        self.ball = ball

    def __add__(self, other: "_Cut") -> "_Cut":
        return _Cut(self.ball + other.ball)

    def __mul__(self, other: "_Cut") -> "_Cut":
        return _Cut((self.ball * other.ball).shortened(self.ball.bits))

    def __neg__(self) -> "_Cut":
        return _Cut(-self.ball)


def rational_result(op: Arithmetic, values: Sequence[complex], fmt: Format) -> Exact | None:
    operands = {name: Pair(z.real, z.imag) for name, z in zip(op.operands, values, strict=True)}
    by_parts = op.special_values is SpecialValues.PART_BY_PART
    if op.multiplier:
        by_parts = operands[op.multiplier].im == 0
        if by_parts:
            operands[op.multiplier].im = None
    parts = (part for name, place in op.parts_read for part in operands[name].parts[place:][:1])
    if all(map(math.isfinite, parts)) and (exact := finite_result(op.expression, operands, fmt)):
        return exact
    if op.special_values is SpecialValues.CLASSES:
        return _by_class(op, values, fmt)
    return _part_by_part(op.expression, operands, fmt) if by_parts else None


def finite_result(
    tree: Expression, operands: Operands, fmt: Format, bits: int = _FIRST_BITS
) -> Exact | None:
    """None for a zero divisor. A part that is not finite counts as zero."""
    while True:  # it ends, as with enough bits nothing is cut
        try:
            return _within(bits, tree, operands, fmt)
        except Undecided:
            bits *= 4


def _within(bits: int, tree: Expression, operands: Operands, fmt: Format) -> Exact | None:
    def ball(value: float) -> _Cut:
        return _Cut(Ball.of(value if math.isfinite(value) else 0.0, bits))

    balls = {name: Pair(*map(ball, z.parts)) for name, z in operands.items()}
    value = Quotient(tree, balls, lambda number: ball(fmt.round(number)))
    if any(_is_zero(divisor) for divisor in value.divisors):
        return None
    denominator = (value.denominator or ball(1.0)).ball
    results: list[tuple[Part, int]] = [(0.0, 0), (0.0, 0)]
    for place, part in enumerate(value.numerator.parts):
        if part.ball.is_zero:
            positive = has_positive_term(tree, operands, lambda v: math.copysign(1, v), 1)[place]
            results[place] = (0.0 if positive else -0.0) * denominator.sign, 0
        else:
            shorten = largest(tree).degree > _HIGHEST_EXACT_DEGREE
            quotient = (_shortened if shorten else Ratio)(part.ball, denominator)
            results[place] = settle(quotient, _STAND_IN_BITS, fmt)
    (re, re_excess), (im, im_excess) = results
    return Exact(re, im, excess=(re_excess, im_excess))


def _is_zero(z: Pair[_Cut]) -> bool:
    if any(abs(part.ball.mid) > part.ball.rad for part in z.parts):
        return False
    if any(part.ball.rad for part in z.parts):
        raise Undecided
    return True


def _shortened(top: Ball, bottom: Ball) -> Ball:
    if top.rad or bottom.rad:
        return top / bottom
    # Rounding to odd shortens the quotient without reaching or crossing a rounding boundary.
    shift = _STAND_IN_BITS + bottom.mid.bit_length() - top.mid.bit_length()
    whole, rest = divmod(top.mid << max(shift, 0), bottom.mid << max(-shift, 0))
    return Ball(whole | (rest != 0), 0, top.exp - bottom.exp - shift, top.bits)


def _part_by_part(tree: Expression, operands: Operands, fmt: Format) -> Exact:
    def stand_in(value: float) -> float:
        """It meets an infinity as the value does, and cannot overflow."""
        return math.copysign(1, value) if value and math.isfinite(value) else value

    stand_ins = {name: Pair(*map(stand_in, z.parts)) for name, z in operands.items()}
    special = Quotient(tree, stand_ins, lambda _: 1.0).numerator
    finite = finite_result(tree, operands, fmt)
    assert finite is not None
    return Exact(
        finite.re if math.isfinite(special.re) else special.re,
        finite.im if special.im is None or math.isfinite(special.im) else special.im,
    )


def _by_class(op: Arithmetic, values: Sequence[complex], fmt: Format) -> Exact | None:
    arrays = (np.array([z], fmt.carrier.dtype) for z in values)
    results = _sample_algorithm(op, fmt)(1, dict(zip(op.operands, arrays, strict=True)))
    value = complex(results["value"][0])
    return None if results["unspecified"][0] else Exact(value.real, value.imag, class_only=True)


@lru_cache
def _sample_algorithm(op: Arithmetic, fmt: Format) -> Program:
    wanted = result_class(op, [operand(name, fmt) for name in op.operands], fmt)
    return build((store("value", wanted.value), store("unspecified", wanted.unspecified)))
