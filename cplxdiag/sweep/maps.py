"""The worst error and failure in each cell of a grid over two magnitudes."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cplxdiag.errors import InputError, unknown
from cplxdiag.formats.arrays import Array
from cplxdiag.formats.portable import exp2
from cplxdiag.ops.definition import Op
from cplxdiag.reference.conditioning import ill_conditioned_rows
from cplxdiag.reference.status import Status
from cplxdiag.sweep.cases import constrained, free_rows
from cplxdiag.sweep.domain import Domain
from cplxdiag.sweep.plan import Plan, default_effort


class Axis(NamedTuple):
    """An operand or one of its parts, with its range of exponents or, in a plane, of values."""

    name: str
    low: float
    high: float


class ErrorMap(NamedTuple):
    backend: str
    across: Axis
    up: Axis
    # For each cell, lowest exponents first: the worst status, and the largest finite rel_u.
    status: Array
    rel_u: Array
    # The worst status of the samples that are not ill-conditioned.
    avoidable: Array
    # The share of samples whose exact result overflows.
    overflows: Array

    def coarser(self, rows: int, columns: int) -> "ErrorMap":
        def blocks(cells: Array) -> Array:
            return cells.reshape(rows, len(cells) // rows, columns, -1)

        worst = (
            blocks(cells).max(axis=(1, 3)) for cells in (self.status, self.rel_u, self.avoidable)
        )
        status, rel_u, avoidable = worst
        overflows = blocks(self.overflows).mean(axis=(1, 3))
        return self._replace(status=status, rel_u=rel_u, avoidable=avoidable, overflows=overflows)


def choose_axes(op: Op, domain: Domain, names: Sequence[str]) -> dict[str, list[int]]:
    """Each axis's rows in a table of parts. By default two operands, or the only one's parts."""
    free = free_rows(domain)
    whole = {
        operand.name: [row for row in free if row // 2 == place]
        for place, operand in enumerate(domain)
    }
    whole = {name: rows for name, rows in whole.items() if rows}
    parts = {f"{domain[row // 2].name}.{('re', 'im')[row % 2]}": [row] for row in free}
    known = whole | parts
    # Beside a weight or an alpha of the order of 1, hardly anything goes wrong.
    usual = list(whole)[-2:] if op.scalar_operand else list(whole)[:2]
    names = names or (usual if len(whole) > 1 else list(parts))
    for name in names:
        if name not in known:
            raise unknown("axis", name, known)
    if len(names) != 2 or set(known[names[0]]) & set(known[names[1]]):
        raise InputError("a map needs two different free operands or parts, as in --axes x,y.re")
    return {name: known[name] for name in names}


def error_maps(plan: Plan, axes: dict[str, list[int]]) -> list[ErrorMap]:
    shape = default_effort(plan.setting, plan.models).grid
    random = plan.random("map")
    # An operand's parts are of like size, and what is on no axis is of the order of 1.
    magnitudes = 1 - random.random((2 * len(plan.domain), *shape))
    drawn = []
    for (name, rows), dimension in zip(axes.items(), (1, 0), strict=True):
        operand = plan.domain[rows[0] // 2]
        low, high = map(math.log2, operand.span.finite(operand.fmt))
        share = (np.indices(shape)[dimension] + random.random(shape)) / shape[dimension]
        leader = random.choice(rows, shape)
        size = exp2(np.minimum(low + share * (high - low), 1024 - 1e-9))
        for row in rows:
            magnitudes[row] = np.where(leader == row, 1, magnitudes[row]) * size
        drawn.append(Axis(name, low, high))
    operands = constrained(magnitudes.reshape(len(magnitudes), -1), plan.domain, random)
    return maps_of(plan, drawn, operands, shape)


def maps_of(
    plan: Plan, axes: Sequence[Axis], operands: Sequence[Array], shape: tuple[int, int, int]
) -> list[ErrorMap]:
    """For each backend. `shape` is that of the operands: rows, columns, and samples in a cell."""
    reference = plan.reference(operands)
    overflows = np.isinf(reference.values).reshape(shape).mean(axis=2)
    cells = {}
    for formula in plan.formulas:  # one at a time, to keep memory small
        scored = plan.scores_against(reference, formula)
        finite = np.where(np.isfinite(scored.rel_u), scored.rel_u, 0)
        excused = ill_conditioned_rows(plan.setting, operands, scored, reference.values)
        figures = scored.status, finite, np.where(excused, Status.INEXACT, scored.status)
        cells[formula] = [values.reshape(shape).max(axis=2) for values in figures] + [overflows]
    across, up = axes
    return [ErrorMap(m.name, across, up, *cells[m.formula]) for m in plan.models]
