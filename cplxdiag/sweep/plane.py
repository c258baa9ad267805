"""A function's errors over the complex plane around zero, with its cuts and special points."""

from typing import NamedTuple

import numpy as np

from cplxdiag.formats.arrays import Array, joined
from cplxdiag.formats.portable import exp2
from cplxdiag.inputs.ranges import Span
from cplxdiag.ops.landmarks import Landmarks
from cplxdiag.reference.batch import references
from cplxdiag.sweep.maps import Axis, ErrorMap, maps_of
from cplxdiag.sweep.plan import Plan, default_effort

_HALF_WIDTH = 4
# Cuts are looked for on this many pieces of each axis. Whole numbers are among their ends.
_PIECES = 64


class Plane(NamedTuple):
    maps: list[ErrorMap]
    # The ends of each branch cut, as far as it lies in the plane.
    cuts: list[tuple[complex, complex]]
    # Zeros, poles and branch points.
    points: tuple[complex, ...]


def plane_of(plan: Plan) -> Plane | None:
    """For a function of one free operand, unless that has a range."""
    free = [operand for operand in plan.domain if operand.free_parts]
    if plan.setting.op.arithmetic or len(free) > 1 or free[0].span != Span():
        return None
    name, shape = free[0].name, default_effort(plan.setting, plan.models).grid
    points = plan.setting.op.landmarks.get(name, Landmarks()).points
    axes = [Axis(f"{name}.{part}", -_HALF_WIDTH, _HALF_WIDTH) for part in ("re", "im")]
    operands = _operands(plan, *_samples(plan, shape, points))
    return Plane(maps_of(plan, axes, operands, shape), _cuts(plan), points)


def _samples(plan: Plan, shape: tuple[int, int, int], points: tuple[complex, ...]) -> Array:
    """Real and imaginary parts. A cell at an axis or a point has samples ever nearer to that."""
    random = plan.random("plane")
    row, column, sample = np.indices(shape)
    size = (2 * _HALF_WIDTH / np.array([shape[1], shape[0]])).reshape(2, 1, 1, 1)
    low = np.stack([column, row]) * size - _HALF_WIDTH
    parts = low + size * random.uniform(0.01, 0.99, low.shape)
    nearer = exp2(-random.uniform(0, 2 * plan.setting.fmt.precision, shape))

    def touches(place: Array | float) -> Array:
        return np.asarray(abs(low + size / 2 - place) <= size * 0.501)

    # A product with zero keeps the sign, which says on which side of a cut the sample lies.
    parts = np.where(touches(0) & (sample % 3 == 0), parts * nearer * (sample % 2), parts)
    for point in points:
        place = np.array([point.real, point.imag]).reshape(size.shape)
        moved = np.where(place == 0, parts * nearer, place + (parts - place) * nearer)
        parts = np.where(touches(place).all(axis=0) & (sample % 2 == 0), moved, parts)
    return np.asarray(parts.reshape(2, -1))


def _operands(plan: Plan, re: Array, im: Array) -> list[Array]:
    fmt = plan.setting.fmt
    free = joined(re.astype(fmt.part_dtype), im.astype(fmt.part_dtype))
    return [free if z.fixed is None else np.full_like(free, z.fixed) for z in plan.domain]


def _cuts(plan: Plan) -> list[tuple[complex, complex]]:
    """Where the reference depends on the sign of a zero part."""
    ends = np.linspace(-_HALF_WIDTH, _HALF_WIDTH, _PIECES + 1)
    along, zero = (ends[:-1] + ends[1:]) / 2, np.zeros(_PIECES)
    cuts = []
    for direction, order in ((1 + 0j, 1), (1j, -1)):
        sides = (_operands(plan, *(along, side)[::order]) for side in (zero, -zero))
        first, second = (references(plan.setting, operands) for operands in sides)
        jumps = (first != second) & ~np.isnan(first)
        changes = np.flatnonzero(np.diff(jumps, prepend=False, append=False))
        cuts += [
            (start * direction, stop * direction) for start, stop in ends[changes].reshape(-1, 2)
        ]
    return cuts
