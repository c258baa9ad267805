"""The cases in which a formula falls furthest behind another: searched for, then shrunk."""

from typing import NamedTuple

import numpy as np

from cplxdiag.backends.models import Model
from cplxdiag.diagnose.explain import Cause
from cplxdiag.diagnose.results import emulated, results_of
from cplxdiag.formats.arrays import Array
from cplxdiag.reference.batch import ScoreArrays
from cplxdiag.sweep.against.counts import WorstSample
from cplxdiag.sweep.against.pairs import scored_pairs
from cplxdiag.sweep.plan import Plan
from cplxdiag.sweep.search.climbing import Summit, climb
from cplxdiag.sweep.search.directed import search_region, starting_cases
from cplxdiag.sweep.search.shrink import shrunk
from cplxdiag.sweep.statistics.results import Example, example
from cplxdiag.sweep.verdict.findings import Finding, with_cause

# Shorter operands must keep this share of an error's growth.
_KEPT_GROWTH = 0.9


class Regression(NamedTuple):
    """The two results for one case."""

    new: Example
    old: Example
    cause: Cause | None = None

    @property
    def is_new_failure(self) -> bool:
        return self.new.is_avoidable_failure and not self.old.is_avoidable_failure

    @property
    def growth(self) -> float:
        """Of rel_u, where neither fails."""
        fails = self.new.score.status.is_failure or self.old.score.status.is_failure
        return 0 if fails else self.new.score.rel_u - self.old.score.rel_u

    @property
    def is_real(self) -> bool:
        return self.is_new_failure or self.growth > 0

    @property
    def severity(self) -> tuple[bool, float]:
        return self.is_new_failure, self.new.score.status if self.is_new_failure else self.growth


def worst_regressions(
    plan: Plan, new: Model, old: Model, distribution: str, sample: WorstSample | None, budget: int
) -> list[Regression]:
    """The worst of the samples and the worst of a search, if they differ in kind. Worst first."""
    summit = _searched(plan, new, old, distribution, budget)
    finds = [_alone(plan, new, old, tuple(summit.operands))] if summit.height > 0 else []
    if sample:
        finds.append(_scored(plan, sample.operands, sample.new, sample.old))
    ascending = sorted((find for find in finds if find.is_real), key=lambda find: find.severity)
    by_kind = {find.is_new_failure and find.new.score.status: find for find in ascending}
    short = [_shortened(plan, new, old, distribution, find) for find in by_kind.values()]
    return [_explained(plan, new, distribution, find) for find in reversed(short)]


def _searched(plan: Plan, new: Model, old: Model, distribution: str, budget: int) -> Summit:
    def evaluate(cases: Array) -> tuple[Array, Array]:
        of_new, of_old = emulated(plan.setting, [new, old], list(cases), plan.engine)
        return scored_pairs(plan, list(cases), of_new, of_old).regressions(), of_new

    cases, region = starting_cases(plan, distribution, budget), search_region(plan, distribution)
    random = plan.random("regressions", distribution)
    return climb(evaluate, cases, plan.domain, region.spans, budget, random)


def _alone(plan: Plan, new: Model, old: Model, operands: tuple[complex, ...]) -> Regression:
    """As a replay will show it: a real library's result may depend on its neighbours."""
    of_new, of_old = results_of(plan.setting, [new, old], operands)
    return _scored(plan, operands, of_new, of_old)


def _scored(plan: Plan, operands: tuple[complex, ...], new: complex, old: complex) -> Regression:
    return Regression(example(plan.setting, operands, new), example(plan.setting, operands, old))


def _shortened(
    plan: Plan, new: Model, old: Model, distribution: str, found: Regression
) -> Regression:
    @np.errstate(invalid="ignore")
    def is_as_bad(scored: list[ScoreArrays]) -> Array:
        growth = scored[0].rel_u - scored[1].rel_u
        keeps_growth = found.is_new_failure or growth >= _KEPT_GROWTH * found.growth
        return np.asarray(~scored[1].failed & keeps_growth)

    region = search_region(plan, distribution)
    case = shrunk(plan, [new.formula, old.formula], found.new, region, is_as_bad)
    short = _alone(plan, new, old, case.operands)
    return short if short.is_real and short.is_new_failure == found.is_new_failure else found


def _explained(plan: Plan, new: Model, distribution: str, found: Regression) -> Regression:
    finding = with_cause(plan.setting, Finding(new, distribution, found.new), None)
    return found._replace(cause=finding.cause)
