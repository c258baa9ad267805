"""How one formula fares within one range of magnitudes."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cplxdiag.formats.arrays import Array
from cplxdiag.reference.stored import StoredReference
from cplxdiag.sweep.advice.errors import ScoredCases
from cplxdiag.sweep.advice.hard_cases import HardCases
from cplxdiag.sweep.advice.results import Yardstick
from cplxdiag.sweep.cases import free_rows
from cplxdiag.sweep.domain import Domain
from cplxdiag.sweep.search.climbing import climb

_SEARCH_BATCH = 1024
_SEARCH_BUDGET = 21 * _SEARCH_BATCH  # the start, and four steps in each of five rounds


class WorstCase(NamedTuple):
    """Of one formula in one trial. The error is in u, and infinite for an unsafe case."""

    error: float
    operands: Array
    value: complex
    samples: int


class Trials:
    def __init__(self, scored: Callable[[StoredReference], ScoredCases], cases: HardCases) -> None:
        self._scored, self._cases = scored, cases
        # With no reference to `self`, so that its arrays go as soon as the formula is done.
        self.thorough = lru_cache(4)(lambda domain: scored(cases.many(domain)))

    def quick(self, domain: Domain) -> ScoredCases:
        return self._scored(self._cases.few(domain))

    def of_one(self, case: Array, domain: Domain) -> ScoredCases:
        """The case, with its parts moved into the range."""
        return self._on(self._cases.moved_into(domain, case[:, None]))

    def searched(self, domain: Domain, yardstick: Yardstick) -> WorstCase:
        """A thorough trial, and a directed search from its worst cases."""

        def evaluate(cases: Array) -> tuple[Array, Array]:
            scored = self._on(cases)
            return scored.errors(yardstick), scored.values

        trial = self.thorough(domain)
        errors = trial.errors(yardstick)
        row = errors.argmax()
        worst = WorstCase(errors[row], trial.cases[:, row], trial.values[row], len(errors))
        if np.isinf(worst.error):
            return worst
        starts = trial.cases.take(_highest_rows(errors, _SEARCH_BATCH), axis=1)
        spans = {row: domain[row // 2].span for row in free_rows(domain)}
        top = climb(evaluate, starts, domain, spans, _SEARCH_BUDGET, np.random.default_rng(0))
        if top.height > worst.error:
            worst = WorstCase(*top, worst.samples)
        return worst._replace(error=float(worst.error), samples=worst.samples + _SEARCH_BUDGET)

    def _on(self, cases: Array) -> ScoredCases:
        return self._scored(self._cases.with_reference(cases))


def _highest_rows(errors: Array, count: int) -> Array:
    """Earlier rows win ties. Which would in `np.argpartition` depends on the CPU."""
    contenders = np.flatnonzero(errors >= np.partition(errors, -count)[-count])
    return contenders[np.argsort(-errors[contenders], kind="stable")[:count]]
