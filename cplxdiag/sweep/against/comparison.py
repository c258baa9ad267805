"""Every other row of a sweep, judged against one of them."""

from collections.abc import Sequence
from enum import Enum
from functools import reduce
from typing import NamedTuple

from cplxdiag.backends.models import Model
from cplxdiag.diagnose.description import operations_of
from cplxdiag.ops.setting import Graph
from cplxdiag.sweep.advice.adviser import Adviser
from cplxdiag.sweep.advice.results import Advice
from cplxdiag.sweep.against.counts import Counts, counts_of
from cplxdiag.sweep.against.regressions import Regression, worst_regressions
from cplxdiag.sweep.chunks import Progress
from cplxdiag.sweep.plan import Analyses, Plan
from cplxdiag.sweep.statistics.results import Example

# Counts that differ by fewer standard deviations than this may differ by chance.
_DEVIATIONS = 3
# Mended failures are no gain beside this many times as many new ones.
_OUTWEIGHED = 10
_LEAST_BUDGET = 20_000


class Change(Enum):
    IDENTICAL = "identical"
    EQUIVALENT = "equivalent"
    BETTER = "better"
    WORSE = "worse"
    MIXED = "mixed"


class Judgement(NamedTuple):
    """Of one formula against the old one."""

    # By distribution.
    counts: dict[str, Counts]
    regressions: dict[str, list[Regression]]
    # For a test that compares the two with each other.
    advice: Advice | None
    # On ordinary operands. A real library's are not known.
    operations: dict[str, int] | None

    @property
    def total(self) -> Counts:
        return reduce(Counts.merged, self.counts.values())

    @property
    def cases(self) -> list[Regression]:
        return [case for cases in self.regressions.values() for case in cases]

    @property
    def change(self) -> Change:
        """A single new failure is a loss, but rounding errors count only as a trend."""
        total = self.total
        if total.identical == total.samples and not self.cases:
            return Change.IDENTICAL
        trends = set(map(rounding_trend, self.counts.values()))
        mends = total.fixed_failures * _OUTWEIGHED > total.new_failures
        gains = mends or Change.BETTER in trends
        loses = any(case.is_new_failure for case in self.cases) or Change.WORSE in trends
        if loses or total.new_failures:
            return Change.MIXED if gains else Change.WORSE
        return Change.BETTER if gains else Change.EQUIVALENT


def rounding_trend(counts: Counts) -> Change:
    """By a sign test on the samples in which no failure came or went."""
    better, worse = counts.better - counts.fixed_failures, counts.worse - counts.new_failures
    if (better - worse) ** 2 <= _DEVIATIONS**2 * (better + worse):
        return Change.EQUIVALENT
    return Change.BETTER if better > worse else Change.WORSE


class Comparison(NamedTuple):
    old: Model
    operations: dict[str, int] | None
    # By the name of each other row. Rows with the same steps share one.
    judgements: dict[str, Judgement]


def compared(
    plan: Plan,
    analyses: Analyses,
    old: Model,
    known: Sequence[Example],
    jobs: int | None,
    progress: Progress,
) -> Comparison:
    """`known` are the sweep's worst cases, which the advice must not contradict."""
    others = [model for model in plan.models if model.name != old.name]
    distinct = list({model.formula: model for model in others}.values())
    counts = counts_of(plan, distinct, old, jobs, progress)
    # Unless a search was asked for, this one takes about as long as the sampling.
    share = analyses.budget // (10 if analyses.search else 1000)
    budget = max(share, min(analyses.budget, _LEAST_BUDGET))

    judged: dict[Graph, Judgement] = {}
    for place, new in enumerate(distinct):
        progress("searching for regressions", place, len(distinct))
        own = {name: of_models[place] for name, of_models in counts.items()}
        searched = [] if new.formula == old.formula else plan.distributions
        regressions = {
            name: worst_regressions(plan, new, old, name, own[name].worst, budget)
            for name in searched
        }
        judgement = Judgement(own, regressions, None, _operations(plan, new))
        if analyses.advice:
            adviser = Adviser(plan, [*known, *(case.new for case in judgement.cases)])
            judgement = judgement._replace(advice=adviser.advise_between(new, old))
        judged[new.formula] = judgement
    return Comparison(old, _operations(plan, old), {m.name: judged[m.formula] for m in others})


def _operations(plan: Plan, model: Model) -> dict[str, int] | None:
    return None if model.backend.live else operations_of(model.formula, plan.setting)
