"""For each formula, a range of operands that looks safe, and a tolerance that held there.

Failures lurk in the corners of a range, where random samples are few. So the range is grown by
bisection, on cases whose parts sit at its ends, then narrowed by a margin and tried afresh.
"""

import math
from collections.abc import Callable, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from functools import cache
from typing import NamedTuple

from cplxdiag.inputs.ranges import Span
from cplxdiag.ops.setting import Graph
from cplxdiag.reference.status import accuracy_limit
from cplxdiag.sweep.advice.trials import quick_trial, thorough_trial
from cplxdiag.sweep.domain import Domain
from cplxdiag.sweep.plan import Plan
from cplxdiag.sweep.statistics.results import Example, example

TOLERANCE_MARGIN = 2
RANGE_MARGIN = 2  # binades

_CORE = 2  # binades on each side of the centre
_GROWTH = 3  # a range ends where errors reach this many times those of the core


class Reach(NamedTuple):
    """How many binades a range reaches below and above each operand's centre."""

    down: int
    up: int


class Advice(NamedTuple):
    # The magnitudes of each free operand's parts. One of two may be zero, if the sweep allows.
    ranges: dict[str, Span]
    samples: int
    # The largest error seen there, in u, relative to the result or else to the op's scale.
    largest_error: float
    tolerance: float | None
    # Where no tolerance helps: a case with moderate operands that shows it.
    counterexample: Example | None = None


class Adviser:
    def __init__(self, plan: Plan, known: Sequence[Example]) -> None:
        """`known` are the sweep's own worst cases, which the advice must not contradict."""
        self._plan = plan
        self._wholes = [operand.span.finite(operand.fmt) for operand in plan.domain]
        self._quick = cache(lambda reach: quick_trial(plan, self._domain(reach)))
        self._thorough = cache(lambda reach: thorough_trial(plan, self._domain(reach), known))
        # The reach at which every operand has its whole span.
        ends = [[math.log2(end) - math.log2(span.centre) for end in span] for span in self._wholes]
        down, up = math.ceil(-min(map(min, ends))), math.ceil(max(map(max, ends)))
        self._limit = Reach(max(down, _CORE), max(up, _CORE))

    def advise(self, formula: Graph) -> Advice:
        setting, reach = self._plan.setting, Reach(_CORE, _CORE)
        worst = self._thorough(reach)[formula]
        if worst.error * TOLERANCE_MARGIN > accuracy_limit(setting.fmt):
            case = example(setting, worst.operands, worst.value)
            return Advice(self._ranges(reach), worst.samples, worst.error, None, case)

        usual, margin = max(worst.error, 1), RANGE_MARGIN
        reach = self._grown(lambda reach: self._quick(reach)[formula].error <= _GROWTH * usual)
        while (worst := self._thorough(reach)[formula]).error > _GROWTH * usual:
            reach, margin = self._without(worst.operands, reach, margin), 2 * margin
        largest = max(worst.error, usual)
        tolerance = _digits(TOLERANCE_MARGIN * largest * setting.fmt.u, 2, ROUND_CEILING)
        return Advice(self._ranges(reach), worst.samples, largest, tolerance)

    def _grown(self, is_safe: Callable[[Reach], bool]) -> Reach:
        both = _largest(_CORE, max(self._limit), lambda k: is_safe(Reach(k, k)))
        down = _largest(both, self._limit.down, lambda k: is_safe(Reach(k, both)))
        up = _largest(both, self._limit.up, lambda k: is_safe(Reach(down, k)))
        # An end that met no trouble needs no margin.
        ends = zip((down, up), self._limit, strict=True)
        return Reach(*(limit if k >= limit else max(k - RANGE_MARGIN, _CORE) for k, limit in ends))

    def _without(self, case: Sequence[complex], reach: Reach, margin: int) -> Reach:
        """Draw in the end that is nearer to one of the case's parts, to a margin past that part."""
        offsets = [
            math.log2(abs(part)) - math.log2(whole.centre)
            for z, whole, operand in zip(case, self._wholes, self._plan.domain, strict=True)
            for part in (z.real, z.imag)
            if part and operand.free_parts
        ]
        below = min(math.floor(-min(offsets, default=0)), reach.down)
        above = min(math.floor(max(offsets, default=0)), reach.up)
        if reach.up == _CORE or (reach.down > _CORE and reach.down - below <= reach.up - above):
            return reach._replace(down=max(below - margin, _CORE))
        return reach._replace(up=max(above - margin, _CORE))

    def _domain(self, reach: Reach) -> Domain:
        """With ends of one decimal digit, which are what users will read and type."""
        narrowed = []
        for operand, whole in zip(self._plan.domain, self._wholes, strict=True):
            low, high = whole
            if (bottom := math.log2(whole.centre) - reach.down) > math.log2(low):
                low = operand.fmt.round(_digits(2**bottom, 1, ROUND_CEILING))
            if (top := math.log2(whole.centre) + reach.up) < math.log2(high):
                high = operand.fmt.round(_digits(2**top, 1, ROUND_FLOOR))
            narrowed.append(operand._replace(span=Span(low, high)))
        return narrowed

    def _ranges(self, reach: Reach) -> dict[str, Span]:
        return {operand.name: operand.span for operand in self._domain(reach) if operand.free_parts}


def _largest(low: int, high: int, holds: Callable[[int], bool]) -> int:
    """The largest number up to `high` for which a test holds, given that it does for `low`."""
    if high <= low or holds(high):
        return max(low, high)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if holds(middle) else (low, middle)
    return low


def _digits(value: float, digits: int, rounding: str) -> float:
    return float(Context(prec=digits, rounding=rounding).create_decimal_from_float(value))
