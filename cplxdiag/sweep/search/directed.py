"""A directed search for the worst cases of one distribution."""

from collections.abc import Callable, Sequence
from functools import partial
from threading import Event
from typing import NamedTuple

import numpy as np

from cplxdiag.formats.arrays import Array, parts
from cplxdiag.inputs.ranges import Span
from cplxdiag.ops.setting import Graph
from cplxdiag.reference.batch import ScoreArrays, scores
from cplxdiag.reference.status import FAILURES
from cplxdiag.sweep.cases import free_rows
from cplxdiag.sweep.plan import Plan
from cplxdiag.sweep.sampling.distributions import samples_at, unit_span
from cplxdiag.sweep.search.climbing import climb
from cplxdiag.sweep.statistics.results import Example, example
from cplxdiag.sweep.statistics.scoring_loop import is_short

_BATCH = 16_384

# How good each case is, from the scores of the formulas that the search runs.
Objective = Callable[[list[ScoreArrays]], Array]


def largest_rel_u(scored: list[ScoreArrays]) -> Array:
    return np.where(np.isfinite(scored[0].rel_u), scored[0].rel_u, -1)


def largest_ulp(scored: list[ScoreArrays]) -> Array:
    return np.where(np.isfinite(scored[0].rel_u) & ~scored[0].nonzero_part, scored[0].ulp, -1)


class SearchRegion(NamedTuple):
    """Where a search may go: the span of each free row of a table of parts."""

    spans: dict[int, Span]
    may_be_zero: bool

    def holds(self, row: int, part: float) -> bool:
        return self.spans[row].holds(part) or (part == 0 and self.may_be_zero)


def search_region(plan: Plan, distribution: str) -> SearchRegion:
    spans = {}
    for row in free_rows(plan.domain):
        operand = plan.domain[row // 2]
        span = operand.span.finite(operand.fmt)
        if distribution == "unit":
            # Published bounds assume that nothing underflows.
            span = unit_span(span, operand.fmt)
            span = (
                Span(max(span.low, operand.fmt.u), span.high) if span.high > operand.fmt.u else span
            )
        spans[row] = span
    unlimited = all(operand.span.low == 0 for operand in plan.domain)
    return SearchRegion(spans, unlimited and distribution != "unit")


def starting_cases(plan: Plan, distribution: str, budget: int) -> Array:
    """A row for each operand: the samples that follow the sweep's, moved into the region."""
    rows = np.arange(min(_BATCH, max(budget // 32, 1))) + plan.samples
    cases = np.stack(samples_at(plan.sampler, distribution, plan.seed, rows))
    for row, span in search_region(plan, distribution).spans.items():
        part = parts(cases)[row // 2, :, row % 2]
        part[:] = np.copysign(np.clip(np.nan_to_num(abs(part), nan=1), *span), part)
    return cases


class Search:
    """Climbs from fresh samples, and keeps the failures that it meets on the way."""

    def __init__(
        self, plan: Plan, distribution: str, formulas: Sequence[Graph], stop: Event
    ) -> None:
        self._plan, self._distribution, self._formulas = plan, distribution, formulas
        self._stop = stop
        self._spans = search_region(plan, distribution).spans
        self._failures: dict[int, Example] = {}

    def run(self, objective: Objective, budget: int) -> list[Example]:
        """The best case, then the first of each failure of the first formula met on the way."""
        plan = self._plan
        random = plan.random("search", self._distribution, objective.__name__)
        cases = starting_cases(plan, self._distribution, budget)
        evaluate = partial(self._evaluate, objective=objective, budget=budget)
        best = climb(evaluate, cases, plan.domain, self._spans, budget, random, self._stop)
        return [example(plan.setting, best.operands, best.value), *self._failures.values()]

    def _evaluate(self, cases: Array, objective: Objective, budget: int) -> tuple[Array, Array]:
        plan, operands = self._plan, list(cases)
        if is_short(budget):
            scored = plan.scores(self._formulas, operands)
        else:
            scored = scores(plan.setting, self._formulas, operands, plan.engine)
        first = scored[0]
        if first.failed.any():
            for status in FAILURES:
                if status not in self._failures and (found := first.status == status).any():
                    at = found.argmax()
                    self._failures[status] = example(plan.setting, cases[:, at], first.value[at])
        return objective(scored), first.value
