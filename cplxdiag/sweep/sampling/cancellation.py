"""Operands for which a part of the result nearly cancels. All is computed in binary64."""

from collections.abc import Sequence
from functools import reduce
from operator import add, mul

from cplxdiag.formats.floats import Format
from cplxdiag.graph.functions import where
from cplxdiag.graph.values import Complex, Real
from cplxdiag.ops.definition import Op
from cplxdiag.reference.rational import RATIONAL, monomials
from cplxdiag.sweep.domain import Domain
from cplxdiag.sweep.sampling.draws import Draws
from cplxdiag.sweep.sampling.landmarks import near_landmark


def cancelling(op: Op, domain: Domain, base: Sequence[Complex], draws: Draws) -> list[Complex]:
    """Move free operands of `base` to landmarks, and one to where the result cancels."""
    operands = list(base)
    free = [place for place, operand in enumerate(domain) if operand.free_parts]
    if not free:
        return operands
    for place in free:
        if landmarks := op.landmarks.get(domain[place].name):
            near = near_landmark(landmarks, domain[place], draws, extreme=False)
            # Beside other operands, ordinary values matter too.
            operands[place] = where(draws.below(5) == 0, base[place], near) if base[1:] else near
    first, fmt = free[0], domain[free[0]].fmt
    if op.arithmetic and len(operands) > 1:
        operands[first] = _near_root(op, operands, first, draws, fmt)
    elif not op.landmarks:
        operands[first] = _near_an_axis(operands[first], draws, fmt)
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


def _near_an_axis(z: Complex, draws: Draws, fmt: Format) -> Complex:
    """For ops in which nothing cancels: one part is lost beside the other."""
    slight = draws.slight(fmt)
    return where(draws.below(2) == 0, Complex(z.re, slight * z.re), Complex(slight * z.im, z.im))
