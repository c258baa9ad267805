"""Where an op is hard. The axes always count, and every branch cut lies on one."""

from collections.abc import Callable
from typing import NamedTuple

from cplxdiag.graph.values import Complex, Real


class Circle(NamedTuple):
    centre: complex = 0
    radius: float = 1


class Landmarks(NamedTuple):
    """Places in the plane of one operand."""

    # Zeros, poles and branch points.
    points: tuple[complex, ...] = ()
    # At each whole multiple of this step, and along the line across it, a part vanishes.
    period: complex = 0
    # Along these a part cancels, or formulas change their branch.
    circles: tuple[Circle, ...] = ()
    # The same, for a parameter from −1 to 1.
    curves: tuple[Callable[[Real], Complex], ...] = ()
    # If the operand is an exponent that soon takes results out of range: its base, which is a
    # number or another operand's name.
    base: float | str | None = None
