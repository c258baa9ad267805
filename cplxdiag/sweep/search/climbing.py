"""A directed search. It sees only errors and bit patterns, so it suits any formula."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import cycle, islice
from threading import Event
from typing import NamedTuple

import numpy as np

from cplxdiag.formats.arrays import Array, parts
from cplxdiag.inputs.ranges import Span
from cplxdiag.ops.setting import Graph
from cplxdiag.reference.batch import ScoreArrays
from cplxdiag.reference.status import FAILURES
from cplxdiag.sweep.cases import free_rows
from cplxdiag.sweep.chunks import scoring_loop
from cplxdiag.sweep.plan import Plan, Throughput
from cplxdiag.sweep.sampling.distributions import samples_at, unit_span
from cplxdiag.sweep.statistics.results import Example, example

DEFAULT_BUDGET = {
    Throughput.ORACLE: 4_000,
    Throughput.LIBRARY: 100_000,
    Throughput.ARITHMETIC: 100_000_000,
}

_CLIMBERS = 512
_ROUNDS = 5
_BATCH = 16_384

# How good each case is, from the scores of the formulas that the search runs.
Objective = Callable[[list[ScoreArrays]], Array]


def largest_rel_u(scored: list[ScoreArrays]) -> Array:
    return np.where(np.isfinite(scored[0].rel_u), scored[0].rel_u, -1)


def largest_ulp(scored: list[ScoreArrays]) -> Array:
    return np.where(np.isfinite(scored[0].rel_u) & ~scored[0].nonzero_part, scored[0].ulp, -1)


def first_fails_alone(scored: list[ScoreArrays]) -> Array:
    """A failure ranks above any error, and higher for each other formula that survives it."""
    survivors = sum((~other.failed).astype(np.float64) for other in scored[1:])
    return np.where(scored[0].failed, 1 + survivors, -1 / (2 + largest_rel_u(scored)))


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


class Search:
    """Climbers that step at random, keep what is no worse, and are thinned to the best quarter.

    A step moves one part, so that the lucky rounding errors of the others are kept.
    """

    def __init__(
        self, plan: Plan, distribution: str, formulas: Sequence[Graph], stop: Event
    ) -> None:
        self._plan, self._distribution, self._formulas = plan, distribution, formulas
        self._stop = stop
        self._spans = search_region(plan, distribution).spans
        self._failures: dict[int, Example] = {}

    def run(self, objective: Objective, budget: int) -> list[Example]:
        """The best case, then the first of each failure of the first formula met on the way."""
        random = self._plan.random("search", self._distribution, objective.__name__)
        batch = min(_BATCH, max(budget // 32, 1))
        cases = self._starting_cases(batch)
        heights, values = self._evaluate(cases, objective)
        climbers, rows = min(_CLIMBERS, max(batch // 4, 1)), cycle(self._spans)
        for _ in range(_ROUNDS):
            best = np.argsort(-heights, kind="stable")[:climbers]
            cases, heights, values = cases[:, best], heights[best], values[best]
            tries = batch // climbers
            for row in islice(rows, max(budget // batch - 1, 0) // _ROUNDS):
                if self._stop.is_set():
                    break
                moved = np.repeat(cases, tries, axis=1)
                self._step(parts(moved)[row // 2, :, row % 2], row, random)
                new_heights, new_values = self._evaluate(moved, objective)
                chosen = new_heights.reshape(-1, tries).argmax(axis=1) + np.arange(climbers) * tries
                better = new_heights[chosen] >= heights
                chosen = chosen[better]
                cases[:, better] = moved[:, chosen]
                heights[better], values[better] = new_heights[chosen], new_values[chosen]
            climbers = max(climbers // 4, 1)
        winner = heights.argmax()
        return [
            example(self._plan.setting, cases[:, winner], values[winner]),
            *self._failures.values(),
        ]

    def _starting_cases(self, count: int) -> Array:
        """A row for each operand: the samples that follow the sweep's, moved into the region."""
        plan = self._plan
        rows = np.arange(count) + plan.samples
        cases = np.stack(
            samples_at(scoring_loop(plan).operands, self._distribution, plan.seed, rows)
        )
        for row, span in self._spans.items():
            part = parts(cases)[row // 2, :, row % 2]
            part[:] = np.copysign(np.clip(np.nan_to_num(abs(part), nan=1), *span), part)
        return cases

    def _evaluate(self, cases: Array, objective: Objective) -> tuple[Array, Array]:
        scored = self._plan.scores(self._formulas, list(cases))
        first = scored[0]
        if first.failed.any():
            for status in FAILURES:
                if status not in self._failures and (found := first.status == status).any():
                    at = found.argmax()
                    self._failures[status] = example(
                        self._plan.setting, cases[:, at], first.value[at]
                    )
        return objective(scored), first.value

    def _step(self, part: Array, row: int, random: np.random.Generator) -> None:
        """Move each value by a log-uniform number of floats, in place."""
        fmt = self._plan.domain[row // 2].fmt
        real = np.dtype(fmt.part_dtype)
        integer = np.dtype(f"i{real.itemsize}")
        low, high = np.array(self._spans[row], real).view(integer).tolist()
        noise = random.bit_generator.random_raw(len(part)).view(np.int64)
        step = noise >> _shifts(fmt.precision, (high - low).bit_length()).take(noise & 0xFF)
        pattern = abs(part).astype(real, copy=False).view(integer)
        moved = pattern + np.minimum(np.maximum(step, low - pattern), high - pattern)
        np.copysign(moved.astype(integer, copy=False).view(real), part, out=part)


@cache
def _shifts(precision: int, span_bits: int) -> Array:
    """Right shifts that cut a random word to a step, 256 to choose from.

    Most steps fall in the significand's leading bits: smaller ones only draw the rounding errors
    anew, while these also move towards where such errors count most.
    """
    leading = np.linspace(max(precision - 11, 1), precision - 1, 224, endpoint=False)
    anywhere = np.linspace(1, span_bits + 1, 32, endpoint=False)
    return np.asarray(63 - np.minimum(np.concatenate([leading, anywhere]), span_bits), np.int64)
