"""The sampling pass, in chunks that may run anywhere and finish in any order."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from cplxdiag.diagnose.live_arrays import array_needed
from cplxdiag.engines.protocol import BLOCK
from cplxdiag.sweep.executors import local_pool
from cplxdiag.sweep.plan import Plan
from cplxdiag.sweep.sampling.distributions import sampler_inputs, samples_at
from cplxdiag.sweep.statistics.results import Example, Result
from cplxdiag.sweep.statistics.scoring_loop import ScoringLoop
from cplxdiag.sweep.statistics.summary import Summary

# Told what is being done, how much of it is done, and how much there is.
Progress = Callable[[str, int, int], None]


def scoring_loop(plan: Plan) -> ScoringLoop:
    return ScoringLoop(plan.setting, plan.formulas, plan.sampler, plan.engine)


def block_around(plan: Plan, row: int) -> range:
    """The rows that a real library was given in one array with this one."""
    start = row - row % BLOCK
    return range(start, min(start + BLOCK, plan.samples))


def with_live_arrays(plan: Plan, result: Result) -> Result:
    """Give each of a real library's worst samples the array that it needs, if it needs one."""

    def with_array(case: Example) -> Example:
        if case.row is None or not result.model.backend.live:
            return case
        rows = block_around(plan, case.row)
        block = samples_at(plan.sampler, result.dist, plan.seed, np.array(rows))
        cases, element = np.stack(block, axis=1), rows.index(case.row)
        needed = array_needed(plan.setting, result.model, cases, element, case.value)
        return case._replace(array=needed)

    return result._replace(examples={name: with_array(c) for name, c in result.examples.items()})


def sample(
    plan: Plan,
    summaries: dict[str, list[Summary]],
    jobs: int | None,
    scheduler: str | None,
    progress: Progress,
) -> None:
    """Fill in each distribution's summaries, one for each formula. They are whole at any time."""
    loop = scoring_loop(plan)
    program = loop.program()
    # A cluster pays a round trip for each chunk.
    size = program.chunk_rows * (
        16 if scheduler and plan.samples > 1024 * program.chunk_rows else 1
    )

    def tasks() -> Iterator[tuple[str, tuple[Any, ...]]]:
        for start in range(0, plan.samples, size):
            for name in plan.distributions:
                yield name, (loop, name, plan.seed, start, min(size, plan.samples - start))

    if scheduler:
        from cplxdiag.sweep.cluster import cluster_pool

        opened = cluster_pool(scheduler)
    else:
        chunks = -(-plan.samples // size) * len(plan.distributions)
        workers = min(plan.workers(jobs), chunks)
        opened = local_pool(workers, program.holds_gil)
    done = 0
    with opened as pool:
        for name, chunk in pool.completed(_run_chunk, tasks()):
            earlier = summaries.get(name)
            summaries[name] = list(map(Summary.merged, earlier, chunk)) if earlier else chunk
            done += chunk[0].rows
            progress("sampling", done, plan.samples * len(plan.distributions))


def _run_chunk(
    loop: ScoringLoop, distribution: str, seed: int, start: int, rows: int
) -> list[Summary]:
    operands_at = partial(samples_at, loop.operands, distribution, seed)
    return loop.run(start, rows, sampler_inputs(distribution, seed), operands_at)
