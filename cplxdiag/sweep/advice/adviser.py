"""For each formula, a range of operands that looks safe, and a tolerance that held there.

A range starts at a core around 1, which holds most landmarks. It grows while its corners pass, and
is then tried on many more cases and by a directed search.
"""

from collections.abc import Sequence
from decimal import ROUND_CEILING

import numpy as np

from cplxdiag.formats.floats import Format
from cplxdiag.ops.setting import Graph
from cplxdiag.reference.status import accuracy_limit
from cplxdiag.sweep.advice.ranges import BINADE, CORE, Extent, Ranges, margin, with_digits
from cplxdiag.sweep.advice.results import Advice, Obstacle, Tolerance, Yardstick
from cplxdiag.sweep.advice.trials import Trials, WorstCase
from cplxdiag.sweep.domain import Domain
from cplxdiag.sweep.plan import Plan
from cplxdiag.sweep.statistics.results import Example, example

TOLERANCE_MARGIN = 2

# Narrower ones are for a user's range that begins just short of overflow.
_CORES = (CORE, Extent(BINADE, BINADE), Extent(BINADE // 2, BINADE // 2))
# A range ends where errors reach this many times those of the core.
_GROWTH = 3
# Errors that grow steadily, as exp2's do, would then leave a tiny range. So if they grow that much
# among everyday magnitudes, 0.001 to 1000, they may reach this many u.
_EVERYDAY = Extent(10 * BINADE, 10 * BINADE)
_STEADY_ERROR = 256
# By how much an atol must lower the largest error to be advised.
_WORTH_AN_ATOL = 4


class Adviser:
    def __init__(self, plan: Plan, known: Sequence[Example]) -> None:
        """`known` are the sweep's own worst cases, which the advice must not contradict."""
        self._setting, self._ranges = plan.setting, Ranges(plan)
        self._trials = Trials(plan, self._ranges.domain(CORE), known)
        self._useful_error = accuracy_limit(plan.setting.fmt) / TOLERANCE_MARGIN

    def advise(self, formula: Graph) -> Advice:
        for core in _CORES:
            trial = self._trials.thorough(self._ranges.domain(core))
            if not (obstacle := trial.obstacle(formula)):
                break
        yardstick = self._yardstick(formula, core)
        worst = self._trials.searched(self._ranges.domain(core), formula, yardstick)
        if obstacle:
            return self._advice(core, worst, None, obstacle)
        if worst.error > self._useful_error:
            case = example(self._setting, worst.operands, worst.value)
            on_axes = trial.fails_only_on_axes(formula, yardstick, self._useful_error)
            advice = self._advice(core, worst, None, Obstacle.AXES if on_axes else Obstacle.FAILURE)
            return advice._replace(counterexample=case)

        worst = worst._replace(error=max(worst.error, 1.0))
        extent, worst = self._widest(formula, yardstick, core, worst)
        widest_trial = self._trials.thorough(self._ranges.domain(extent))
        skips_poles = trial.misses_a_pole(formula) or widest_trial.misses_a_pole(formula)
        tolerance = _tolerance(worst.error, yardstick, self._setting.fmt)
        return self._advice(extent, worst, tolerance._replace(skips_poles=skips_poles))

    def _yardstick(self, formula: Graph, core: Extent) -> Yardstick:
        op, fmt = self._setting.op, self._setting.fmt
        if op.arithmetic:
            return Yardstick.SCALED if op.scale else Yardstick.RELATIVE
        # A formula that loses a small operand against 1 has not quite lost half the digits here.
        near_the_origin = core._replace(down=(fmt.precision // 2 - 2) * BINADE)
        for extent in (core, near_the_origin):
            trial = self._trials.thorough(self._ranges.domain(extent))
            relative = trial.errors(formula, Yardstick.RELATIVE).max()
            absolute = trial.errors(formula, Yardstick.ABSOLUTE).max()
            if relative > _WORTH_AN_ATOL * max(absolute, 1):
                return Yardstick.ABSOLUTE
        return Yardstick.RELATIVE

    def _allowed_error(self, formula: Graph, yardstick: Yardstick, usual: float) -> float:
        allowed = _GROWTH * usual
        if not self._setting.op.arithmetic:
            errors = self._trials.quick(self._ranges.domain(_EVERYDAY)).errors(formula, yardstick)
            if errors[np.isfinite(errors)].max(initial=0) > allowed:
                allowed = max(allowed, _STEADY_ERROR)
        return min(allowed, self._useful_error)

    def _widest(
        self, formula: Graph, yardstick: Yardstick, core: Extent, worst: WorstCase
    ) -> tuple[Extent, WorstCase]:
        """From the core and its worst case, the safe range and its worst case."""
        allowed = self._allowed_error(formula, yardstick, worst.error)

        def is_safe(domain: Domain) -> bool:
            return bool(self._trials.quick(domain).errors(formula, yardstick).max() <= allowed)

        extent = self._ranges.grown(core, is_safe)
        gap = max(margin(min(extent)), 1)
        while extent != core:
            found = self._trials.searched(self._ranges.domain(extent), formula, yardstick)
            if found.error <= allowed:
                larger = found if found.error > worst.error else worst
                return extent, larger._replace(samples=worst.samples + found.samples)
            extent, gap = self._ranges.without(found.operands, extent, core, gap), 2 * gap
        return core, worst

    def _advice(
        self,
        extent: Extent,
        worst: WorstCase,
        tolerance: Tolerance | None,
        obstacle: Obstacle | None = None,
    ) -> Advice:
        domain, zero_parts = self._ranges.domain(extent), self._trials.cases.zero_parts
        spans = {operand.name: operand.span for operand in domain if operand.free_parts}
        return Advice(spans, zero_parts, worst.samples, worst.error, tolerance, obstacle)


def _tolerance(error: float, yardstick: Yardstick, fmt: Format) -> Tolerance:
    factor = with_digits(TOLERANCE_MARGIN * error * fmt.u, 2, ROUND_CEILING)
    if yardstick is Yardstick.SCALED:
        return Tolerance(yardstick, 0, factor)
    if yardstick is Yardstick.ABSOLUTE:
        return Tolerance(yardstick, factor, factor)
    # Below the normal range, errors are relative to its smallest number. The tenth more is so
    # that two digits do not round it down.
    subnormal = 1.1 * max(factor * fmt.smallest_normal, 2 * fmt.smallest)
    return Tolerance(yardstick, factor, float(f"{subnormal:.2g}"))
