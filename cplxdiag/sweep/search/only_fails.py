"""Cases that one formula fails and all the others survive."""

from collections.abc import Sequence
from threading import Event

import numpy as np

from cplxdiag.engines.protocol import BLOCK
from cplxdiag.formats.arrays import Array, as_arrays
from cplxdiag.ops.setting import Graph
from cplxdiag.reference.batch import ScoreArrays
from cplxdiag.sweep.plan import Plan
from cplxdiag.sweep.sampling.distributions import samples_at
from cplxdiag.sweep.search.directed import Search, largest_rel_u, search_region
from cplxdiag.sweep.search.shrink import shrunk
from cplxdiag.sweep.statistics.results import Example, Result, example


def lone_failure(plan: Plan, result: Result, budget: int, stop: Event) -> Example | None:
    """From a directed search or, if that finds none, from among all of the result's samples."""
    suspect = result.model.formula
    formulas = [suspect, *(other for other in plan.formulas if other != suspect)]
    best = Search(plan, result.dist, formulas, stop).run(first_fails_alone, budget)[0]
    scored = plan.scores(formulas, as_arrays(best.operands, plan.setting.fmt))
    found = best if _fails_alone(scored)[0] else _first_in_samples(plan, formulas, result, stop)
    return found and shrunk(plan, formulas, found, search_region(plan, result.dist), _fails_alone)


def first_fails_alone(scored: list[ScoreArrays]) -> Array:
    """A failure ranks above any error, and higher for each other formula that survives it."""
    survivors = sum((~other.failed).astype(np.float64) for other in scored[1:])
    return np.where(scored[0].failed, 1 + survivors, -1 / (2 + largest_rel_u(scored)))


def _fails_alone(scored: list[ScoreArrays]) -> Array:
    return np.asarray(scored[0].failed & ~np.any([other.failed for other in scored[1:]], axis=0))


def _first_in_samples(
    plan: Plan, formulas: Sequence[Graph], result: Result, stop: Event
) -> Example | None:
    """Score the samples again, until each of the first formula's failures has been seen."""
    unseen = result.failures
    # Whole blocks, so that a real library gets each row among the same neighbours.
    size = 4 * BLOCK
    for start in range(0, plan.samples, size):
        if unseen <= 0 or stop.is_set():
            break
        rows = np.arange(start, min(start + size, plan.samples))
        operands = samples_at(plan.sampler, result.dist, plan.seed, rows, plan.engine)
        scored = plan.scores(formulas, operands)
        if (alone := _fails_alone(scored)).any():
            at = alone.argmax()
            return example(plan.setting, [z[at] for z in operands], scored[0].value[at])
        unseen -= int(scored[0].failed.sum())
    return None
