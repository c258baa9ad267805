"""For each formula, a range of operands that looks safe, and a tolerance that held there.

A range starts at a core around 1, which holds most landmarks. It grows while its corners pass, and
is then tried on many more cases and by a directed search.
"""

from collections.abc import Sequence
from decimal import ROUND_CEILING
from functools import partial

import numpy as np

from cplxdiag.backends.models import Model
from cplxdiag.formats.floats import Format
from cplxdiag.ops.setting import Graph
from cplxdiag.reference.status import accuracy_limit
from cplxdiag.sweep.advice.errors import ComparedCases, ScoredCases
from cplxdiag.sweep.advice.hard_cases import HardCases
from cplxdiag.sweep.advice.ranges import BINADE, CORE, Extent, Ranges, margin, with_digits
from cplxdiag.sweep.advice.results import Advice, Obstacle, Tolerance, Yardstick
from cplxdiag.sweep.advice.trials import Trials, WorstCase
from cplxdiag.sweep.domain import Domain
from cplxdiag.sweep.plan import Plan
from cplxdiag.sweep.statistics.results import Example, example

TOLERANCE_MARGIN = 2

# A narrower core is taken if exact results overflow, or if it makes errors this many times smaller,
# as by leaving out sigmoid's pole at πi. The second core still holds ±1, ±i and π/2.
_CORES = (CORE, Extent(BINADE, BINADE), Extent(BINADE // 2, BINADE // 2))
_WORTH_A_NARROWER_CORE = 64
# A range ends where errors reach this many times those of the core.
_GROWTH = 3
# Errors that grow steadily, as exp2's do, would then leave a tiny range. So if they grow by half
# among everyday magnitudes, 0.001 to 1000, they may reach this many u.
_EVERYDAY = Extent(10 * BINADE, 10 * BINADE)
_STEADY_ERROR = 160
# By how much an atol must lower the largest error to be advised.
_WORTH_AN_ATOL = 4


class Adviser:
    def __init__(self, plan: Plan, known: Sequence[Example]) -> None:
        """`known` are the sweep's own worst cases, which the advice must not contradict."""
        self._plan, self._setting, self._ranges = plan, plan.setting, Ranges(plan)
        self._cases = HardCases(plan, self._ranges.domain(CORE), known)
        self._useful_error = accuracy_limit(plan.setting.fmt) / TOLERANCE_MARGIN

    def advise(self, formula: Graph) -> Advice:
        model = next(model for model in self._plan.models if model.formula == formula)
        return self._advised(Trials(partial(ScoredCases, model), self._cases))

    def advise_between(self, actual: Model, expected: Model) -> Advice:
        """For a test that compares two formulas with each other."""

        def advised(own_errors: bool) -> Advice:
            scored = partial(ComparedCases, actual, expected, own_errors=own_errors)
            return self._advised(Trials(scored, self._cases))

        # A fault that both share, as on a branch cut, does not keep them from being compared.
        may_differ = actual.formula != expected.formula
        cautious = advised(own_errors=True) if may_differ else None
        return cautious if cautious and cautious.tolerance else advised(own_errors=False)

    def _advised(self, trials: Trials) -> Advice:
        core = self._core(trials)
        trial, yardstick = trials.thorough(self._ranges.domain(core)), self._yardstick(trials, core)
        worst = trials.searched(self._ranges.domain(core), yardstick)
        if obstacle := trial.obstacle():
            return self._advice(core, worst, None, obstacle)
        if worst.error > self._useful_error:
            case = example(self._setting, worst.operands, worst.value)
            on_axes = trial.fails_only_on_axes(yardstick, self._useful_error)
            advice = self._advice(core, worst, None, Obstacle.AXES if on_axes else Obstacle.FAILURE)
            return advice._replace(counterexample=case)

        worst = worst._replace(error=max(worst.error, 1.0))
        extent, worst = self._widest(trials, yardstick, core, worst)
        widest_trial = trials.thorough(self._ranges.domain(extent))
        skips_poles = trial.misses_a_pole() or widest_trial.misses_a_pole()
        tolerance = _tolerance(worst.error, yardstick, self._setting.fmt)
        return self._advice(extent, worst, tolerance._replace(skips_poles=skips_poles))

    def _core(self, trials: Trials) -> Extent:
        def trial(core: Extent) -> ScoredCases:
            return trials.thorough(self._ranges.domain(core))

        def error(core: Extent) -> float:
            return max(trial(core).largest_error(self._yardstick(trials, core)), 1)

        usual, narrower, narrowest = _CORES
        if trial(usual).obstacle():
            return narrowest if trial(narrower).obstacle() else narrower
        # No error counts as less than 1, so a small one here saves the second trial.
        to_beat = error(usual) / _WORTH_A_NARROWER_CORE
        return narrower if to_beat > 1 and error(narrower) < to_beat else usual

    def _yardstick(self, trials: Trials, core: Extent) -> Yardstick:
        op, fmt = self._setting.op, self._setting.fmt
        if op.arithmetic:
            return Yardstick.SCALED if op.scale else Yardstick.RELATIVE
        # A formula that loses a small operand against 1 has not quite lost half the digits here.
        near_the_origin = core._replace(down=(fmt.precision // 2 - 2) * BINADE)
        for extent in (core, near_the_origin):
            trial = trials.thorough(self._ranges.domain(extent))
            relative = trial.largest_error(Yardstick.RELATIVE)
            absolute = trial.largest_error(Yardstick.ABSOLUTE)
            if relative > _WORTH_AN_ATOL * max(absolute, 1):
                return Yardstick.ABSOLUTE
        return Yardstick.RELATIVE

    def _grows_steadily(self, trials: Trials, yardstick: Yardstick, core: Extent) -> bool:
        if self._setting.op.arithmetic:
            return False
        near, far = (
            trials.quick(self._ranges.domain(e)).errors(yardstick) for e in (core, _EVERYDAY)
        )
        return bool(far[np.isfinite(far)].max(initial=0) > 1.5 * max(near.max(), 1))

    def _widest(
        self, trials: Trials, yardstick: Yardstick, core: Extent, worst: WorstCase
    ) -> tuple[Extent, WorstCase]:
        """From the core and its worst case, the safe range and its worst case."""
        goal = allowed = _GROWTH * worst.error
        if self._grows_steadily(trials, yardstick, core) and goal < 2 * _STEADY_ERROR:
            # At the end of such a range, a search finds up to twice what a quick trial does.
            goal, allowed = _STEADY_ERROR, 2 * _STEADY_ERROR
        allowed = min(allowed, self._useful_error)

        def is_safe(domain: Domain) -> bool:
            return trials.quick(domain).largest_error(yardstick) <= min(goal, allowed)

        extent = self._ranges.grown(core, is_safe)
        gap = max(margin(min(extent)), 1)
        while extent != core:
            found = trials.searched(self._ranges.domain(extent), yardstick)
            if found.error <= allowed:
                larger = found if found.error > worst.error else worst
                return extent, larger._replace(samples=worst.samples + found.samples)
            # A part that lies near an end need not be the one that matters.
            options = self._ranges.without(found.operands, extent, core, gap)
            retried = (trials.of_one(found.operands, self._ranges.domain(o)) for o in options)
            cured = [trial.largest_error(yardstick) <= allowed for trial in retried]
            extent, gap = options[cured.index(True) if any(cured) else 0], 2 * gap
        return core, worst

    def _advice(
        self,
        extent: Extent,
        worst: WorstCase,
        tolerance: Tolerance | None,
        obstacle: Obstacle | None = None,
    ) -> Advice:
        domain, zero_parts = self._ranges.domain(extent), self._cases.zero_parts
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
