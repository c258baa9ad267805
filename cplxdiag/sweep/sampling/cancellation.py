"""Operands for which a part of the result nearly cancels. All is computed in binary64."""

import math
from collections.abc import Callable, Sequence
from functools import reduce
from operator import add, mul

from cplxdiag.formats.floats import Format
from cplxdiag.graph.functions import copysign, where
from cplxdiag.graph.machine import rint
from cplxdiag.graph.values import Complex, Real
from cplxdiag.ops.definition import Op
from cplxdiag.reference.rational import RATIONAL, monomials
from cplxdiag.sweep.domain import Domain
from cplxdiag.sweep.sampling.draws import Draws


def cancelling(op: Op, domain: Domain, base: Sequence[Complex], draws: Draws) -> list[Complex]:
    """Move one free operand of `base` to where the result cancels."""
    operands = list(base)
    free = [place for place, operand in enumerate(domain) if operand.free_parts]
    if not free:
        return operands
    fmt = domain[free[0]].fmt
    if op.name == "lerp" and 2 in free:
        operands[2] = _telling_weight(operands[2], draws, fmt)
    if op.arithmetic and len(operands) > 1:
        operands[free[0]] = _near_root(op, operands, free[0], draws, fmt)
    else:
        operands[free[0]] = _LOCI.get(op.name, _near_an_axis)(operands[free[0]], draws, fmt)
    return operands


def _near_root(
    op: Op, operands: Sequence[Complex], free: int, draws: Draws, fmt: Format
) -> Complex:
    """Each part's numerator is linear in the free operand p + qi, so solve for a zero."""
    p, q = operands[free]
    parts = [part for z in operands for part in z]

    def coefficients(polynomial: str) -> list[Real]:
        """Of p, of q, and of 1."""
        sums: list[list[Real]] = [[p.like(0)], [p.like(0)], [p.like(0)]]
        for subtracted, places in monomials(polynomial, range(len(parts))):
            unknown = next((place % 2 for place in places if place // 2 == free), 2)
            known = [parts[place] for place in places if place // 2 != free]
            sums[unknown].append(reduce(mul, known, p.like(-1 if subtracted else 1)))
        return [reduce(add, terms) for terms in sums]

    (a, b, c), (d, e, f) = map(coefficients, RATIONAL[op.name][:2])
    near_p, near_q = 1 + draws.slight(fmt), 1 + draws.slight(fmt)
    real_part = Complex(-(b * q + c) / a * near_p, q)
    imaginary_part = Complex(p, -(d * p + f) / e * near_q)
    if not op.scale:
        return where(draws.below(2) == 0, real_part, imaginary_part)
    whole = Complex((b * f - c * e) * near_p, (c * d - a * f) * near_q).over(a * e - b * d)
    choice = draws.below(3)
    return where(choice == 0, real_part, where(choice == 1, imaginary_part, whole))


def _telling_weight(weight: Complex, draws: Draws, fmt: Format) -> Complex:
    """A fifth each: as it was, |w| near ½, |w| near 1, w at or near 0, and at or near 1."""
    choice = draws.below(5)
    circle = _on_circle(weight, draws, fmt)
    nudge = weight.times(where(draws.below(4) == 0, 0, draws.slight(fmt)))
    for place, special in enumerate((circle.times(0.5), circle, nudge, weight.like(1) + nudge)):
        weight = where(choice == place, special, weight)
    return weight


def _on_circle(z: Complex, draws: Draws, fmt: Format) -> Complex:
    slope = draws.signed_unit(fmt).to(z.format)
    point = Complex(copysign(1 - slope * slope, z.re), 2 * slope)
    return point.times((1 + draws.slight(fmt)) / (1 + slope * slope))


def _near_an_axis(z: Complex, draws: Draws, fmt: Format) -> Complex:
    """For ops in which nothing cancels: one part is lost beside the other."""
    slight = draws.slight(fmt)
    return where(draws.below(2) == 0, Complex(z.re, slight * z.re), Complex(slight * z.im, z.im))


def _near_one(z: Complex, draws: Draws, fmt: Format) -> Complex:
    return Complex(copysign(1, z.re) + draws.slight(fmt), draws.slight(fmt))


def _at_right_angles(z: Complex, draws: Draws, fmt: Format, unit: float = 1) -> Complex:
    """The imaginary part near a multiple of π/2, where its sine or cosine vanishes."""
    turns = rint(draws.signed_unit(fmt).to(z.format) * 8)
    return Complex(z.re, (turns + draws.slight(fmt)) * (math.pi / 2 / unit))


def _where_expm1_vanishes(z: Complex, draws: Draws, fmt: Format) -> Complex:
    """a near −log cos b, by the first terms of its series."""
    b = z.im / 4
    square = b * b
    return Complex(square * (0.5 + square * (1 / 12 + square / 45)) * (1 + draws.slight(fmt)), b)


Locus = Callable[[Complex, Draws, Format], Complex]


def _swapped(locus: Locus) -> Locus:
    def swapped(z: Complex, draws: Draws, fmt: Format) -> Complex:
        im, re = locus(z, draws, fmt)
        return Complex(re, im)

    return swapped


_LOCI: dict[str, Locus] = {
    **dict.fromkeys(("log", "log2", "log10", "pow"), _on_circle),
    **dict.fromkeys(("asin", "acos", "atanh"), _near_one),
    **dict.fromkeys(("exp", "sinh", "cosh", "tanh"), _at_right_angles),
    **dict.fromkeys(("sin", "cos", "tan"), _swapped(_at_right_angles)),
    "atan": _swapped(_near_one),
    "log1p": lambda z, draws, fmt: _on_circle(z, draws, fmt) - z.like(1),
    "exp2": lambda z, draws, fmt: _at_right_angles(z, draws, fmt, math.log(2)),
    "expm1": _where_expm1_vanishes,
}
