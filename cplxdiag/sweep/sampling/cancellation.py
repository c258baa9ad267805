"""Operands for which a part of the result nearly cancels. All is computed in binary64."""

from collections.abc import Sequence

from cplxdiag.formats.floats import Format
from cplxdiag.graph.functions import where
from cplxdiag.graph.values import Complex
from cplxdiag.ops.arithmetic import Arithmetic
from cplxdiag.ops.definition import Op
from cplxdiag.sweep.domain import Domain
from cplxdiag.sweep.sampling.draws import Draws
from cplxdiag.sweep.sampling.landmarks import near_landmark
from cplxdiag.sweep.sampling.roots import near_root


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
    if isinstance(op, Arithmetic) and op.cancels:
        return near_root(op, operands, free, draws, fmt)
    if not op.landmarks:
        operands[first] = _near_an_axis(operands[first], draws, fmt)
    return operands


def _near_an_axis(z: Complex, draws: Draws, fmt: Format) -> Complex:
    """For ops in which nothing cancels: one part is lost beside the other."""
    slight = draws.slight(fmt)
    return where(draws.below(2) == 0, Complex(z.re, slight * z.re), Complex(slight * z.im, z.im))
