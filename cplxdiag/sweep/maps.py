"""The worst error and failure in each cell of a grid over two exponents."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cplxdiag.errors import InputError, unknown
from cplxdiag.formats.arrays import Array
from cplxdiag.sweep.cases import constrained, free_rows
from cplxdiag.sweep.domain import Domain
from cplxdiag.sweep.plan import Plan, default_effort


class Axis(NamedTuple):
    """An operand or one part of it, and the range of its binary exponent."""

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

    def coarser(self, rows: int, columns: int) -> "ErrorMap":
        def pooled(cells: Array) -> Array:
            return np.asarray(cells.reshape(rows, len(cells) // rows, columns, -1).max(axis=(1, 3)))

        return self._replace(status=pooled(self.status), rel_u=pooled(self.rel_u))


def choose_axes(domain: Domain, names: Sequence[str]) -> dict[str, list[int]]:
    """Each axis's rows in a table of parts. By default two operands, or the only one's parts."""
    free = free_rows(domain)
    whole = {
        operand.name: [row for row in free if row // 2 == place]
        for place, operand in enumerate(domain)
    }
    whole = {name: rows for name, rows in whole.items() if rows}
    parts = {f"{domain[row // 2].name}.{('re', 'im')[row % 2]}": [row] for row in free}
    known = whole | parts
    names = names or list(whole if len(whole) > 1 else parts)[:2]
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
        size = 2 ** np.minimum(low + share * (high - low), 1024 - 1e-9)
        for row in rows:
            magnitudes[row] = np.where(leader == row, 1, magnitudes[row]) * size
        drawn.append(Axis(name, low, high))
    operands = constrained(magnitudes.reshape(len(magnitudes), -1), plan.domain, random)
    cells = {}
    for formula in plan.formulas:  # one at a time, to keep memory small
        (scored,) = plan.scores([formula], operands)
        finite = np.where(np.isfinite(scored.rel_u), scored.rel_u, 0)
        cells[formula] = [values.reshape(shape).max(axis=2) for values in (scored.status, finite)]
    return [
        ErrorMap(model.name, drawn[0], drawn[1], *cells[model.formula]) for model in plan.models
    ]
