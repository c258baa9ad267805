"""How each formula fares within one range of magnitudes."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cplxdiag.formats.arrays import Array
from cplxdiag.ops.setting import Graph
from cplxdiag.sweep.advice.errors import ScoredCases
from cplxdiag.sweep.advice.hard_cases import HardCases
from cplxdiag.sweep.advice.results import Yardstick
from cplxdiag.sweep.cases import free_rows
from cplxdiag.sweep.domain import Domain
from cplxdiag.sweep.plan import Plan
from cplxdiag.sweep.search.climbing import climb
from cplxdiag.sweep.statistics.results import Example

_ROWS = 4096  # of each distribution
_SEARCH_BATCH = 1024
_SEARCH_BUDGET = 21 * _SEARCH_BATCH  # the start, and four steps in each of five rounds


class WorstCase(NamedTuple):
    """Of one formula in one trial. The error is in u, and infinite for an unsafe case."""

    error: float
    operands: Array
    value: complex
    samples: int


class Trials:
    """Formulas mostly try the same ranges, so recent cases are kept with their scores."""

    def __init__(self, plan: Plan, core: Domain, known: Sequence[Example]) -> None:
        self._plan = plan
        self.cases = HardCases(plan, core, _ROWS)
        operands = np.array([case.operands for case in known], plan.setting.fmt.carrier.dtype)
        self._known = operands.reshape(-1, len(plan.domain)).T
        self.quick = lru_cache(64)(self._quick)
        self.thorough = lru_cache(4)(self._thorough)

    def _quick(self, domain: Domain) -> ScoredCases:
        return ScoredCases(self._plan, self.cases.few(domain))

    def _thorough(self, domain: Domain) -> ScoredCases:
        batches = self.cases.many(domain), self.cases.among(self._known, domain)
        return ScoredCases(self._plan, np.concatenate(batches, axis=1))

    def searched(self, domain: Domain, formula: Graph, yardstick: Yardstick) -> WorstCase:
        """A thorough trial, and a directed search from its worst cases."""

        def evaluate(cases: Array) -> tuple[Array, Array]:
            scored = ScoredCases(self._plan, cases)
            return scored.errors(formula, yardstick), scored.values(formula)

        trial = self.thorough(domain)
        errors = trial.errors(formula, yardstick)
        row = errors.argmax()
        worst = WorstCase(errors[row], trial.cases[:, row], trial.values(formula)[row], len(errors))
        if np.isinf(worst.error):
            return worst
        starts = trial.cases.take(np.argpartition(-errors, _SEARCH_BATCH)[:_SEARCH_BATCH], axis=1)
        spans = {row: domain[row // 2].span for row in free_rows(domain)}
        top = climb(evaluate, starts, domain, spans, _SEARCH_BUDGET, np.random.default_rng(0))
        if top.height > worst.error:
            worst = WorstCase(*top, worst.samples)
        return worst._replace(error=float(worst.error), samples=worst.samples + _SEARCH_BUDGET)
