"""What is advised for one formula."""

from enum import Enum
from typing import NamedTuple

from cplxdiag.inputs.ranges import Span
from cplxdiag.sweep.statistics.results import Example


class Yardstick(Enum):
    """What an error is divided by."""

    # The result's modulus.
    RELATIVE = "relative"
    # The same, but at least 1: for a formula that keeps only absolute accuracy near a zero.
    ABSOLUTE = "absolute"
    # The size of the op's terms: for an op whose whole result can cancel.
    SCALED = "scaled"


class Obstacle(Enum):
    """Why there is no safe range. Only the first two are the formula's fault."""

    FAILURE = "failure"
    # The same, but only where a part of an operand is exactly zero.
    AXES = "axes"
    # Exact results, or the op's scale, are infinite or within a binade of overflow.
    OVERFLOW = "overflow"
    # Every case is at a pole, or has no specified result.
    UNDEFINED = "undefined"
    # The op's scale is so small that a tolerance made from it would underflow.
    UNDERFLOW = "underflow"


class Tolerance(NamedTuple):
    """|actual − expected| ≤ rtol·|expected| + atol, with atol times the op's scale if SCALED."""

    yardstick: Yardstick
    rtol: float
    atol: float
    # The formula is not exact at a pole in the range, so an assertion must leave poles out.
    skips_poles: bool = False


class Advice(NamedTuple):
    """Either a tolerance that held in the ranges, or the obstacle that was met in them."""

    # The magnitudes of each free operand's parts.
    ranges: dict[str, Span]
    # The operands in which one of the two parts may also be zero.
    zero_parts: tuple[str, ...]
    samples: int
    # In u, by the tolerance's yardstick.
    largest_error: float
    tolerance: Tolerance | None
    obstacle: Obstacle | None = None
    # Where the obstacle is a failure: a case with moderate operands that shows it.
    counterexample: Example | None = None
