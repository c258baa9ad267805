"""The sampling pass, in chunks that may run anywhere and finish in any order."""

from collections.abc import Callable, Mapping
from functools import partial
from operator import call

import numpy as np

from cplxdiag.diagnose.live_arrays import array_needed
from cplxdiag.engines.protocol import BLOCK
from cplxdiag.formats.arrays import Array
from cplxdiag.sweep.executors import Pool, local_pool
from cplxdiag.sweep.plan import Plan
from cplxdiag.sweep.sampling.distributions import (
    EXHAUSTIVE,
    ROWS,
    by_row,
    sampler,
    sampler_inputs,
    samples_at,
)
from cplxdiag.sweep.statistics.results import Example, Result
from cplxdiag.sweep.statistics.scoring_loop import ScoringLoop, is_short
from cplxdiag.sweep.statistics.screen import Screen, screen_after
from cplxdiag.sweep.statistics.summary import Summary
from cplxdiag.sweep.statistics.tails import with_later_rows

# Told what is being done, how much of it is done, and how much there is.
Progress = Callable[[str, int, int], None]

# A sweep this long repays the compiling of a screen, which takes over after the head's rows.
FEWEST_SCREENED, HEAD = 1 << 24, 1 << 20
# Without a screen, this many rows in all repay the slower compiling of wide vectors.
_FEWEST_FOR_WIDE_VECTORS = 1 << 24
# A short sweep's chunks are quick, but each worker holds megabytes of arrays between its programs.
_CHUNKS_WORTH_A_WORKER = 4

# For each distribution, a summary of each formula.
_Summaries = dict[str, list[Summary]]
# From a distribution, a seed, a first row and a number of rows.
_Work = Callable[[str, int, int, int], list[Summary]]


def scoring_loop(plan: Plan) -> ScoringLoop:
    rows, engine = plan.samples * len(plan.distributions), plan.sampling_engine
    runs_long = rows >= _FEWEST_FOR_WIDE_VECTORS and not _is_screened(plan)
    return ScoringLoop(plan.setting, plan.formulas, plan.sampler, engine, is_short(rows), runs_long)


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
    summaries: _Summaries,
    jobs: int | None,
    scheduler: str | None,
    progress: Progress,
) -> None:
    """Fill in each distribution's summaries, one for each formula. They are whole at any time."""
    is_screened = _is_screened(plan)
    loop = scoring_loop(plan)
    if is_screened:
        loop = loop._replace(operands=by_row(loop.operands))
    program = loop.program()
    # A cluster pays a round trip for each chunk.
    size = program.chunk_rows * (
        16 if scheduler and plan.samples > 1024 * program.chunk_rows else 1
    )
    if scheduler:
        from cplxdiag.sweep.cluster import cluster_pool

        opened = cluster_pool(scheduler)
    else:
        chunks = -(-plan.samples // size) * len(plan.distributions)
        least_share = _CHUNKS_WORTH_A_WORKER if jobs is None and loop.pipelined else 1
        workers = min(plan.workers(jobs), max(chunks // least_share, 1))
        opened = local_pool(workers, program.holds_gil)
    done = 0

    def add_up(pool: Pool, rows: range, work: Mapping[str, _Work], totals: _Summaries) -> None:
        nonlocal done
        tasks = (
            (name, (work[name], name, plan.seed, start, min(size, rows.stop - start)))
            for start in rows[::size]
            for name in plan.distributions
        )
        for name, chunk in pool.completed(call, tasks):
            earlier = totals.get(name)
            totals[name] = list(map(Summary.merged, earlier, chunk)) if earlier else chunk
            done += chunk[0].rows
            progress("sampling", done, plan.samples * len(plan.distributions))

    head = range(HEAD if is_screened else plan.samples)
    in_full = partial(_score_head if is_screened else _score_chunk, loop)
    later: _Summaries = {}
    with opened as pool:
        add_up(pool, head, dict.fromkeys(plan.distributions, in_full), summaries)
        if not is_screened:
            return
        screened = {
            name: partial(_screen_chunk, _screen(plan, name, summaries[name]), loop)
            for name in plan.distributions
        }
        try:
            add_up(pool, range(HEAD, plan.samples), screened, later)
        finally:
            for name, rest in later.items():
                summaries[name] = list(map(with_later_rows, summaries[name], rest))


def _is_screened(plan: Plan) -> bool:
    """The head must be a fair sample, and a real library must get whole blocks of rows."""
    is_live = any(model.backend.live for model in plan.models)
    return plan.samples >= FEWEST_SCREENED and EXHAUSTIVE not in plan.distributions and not is_live


def _screen(plan: Plan, distribution: str, heads: list[Summary]) -> Screen:
    operands = sampler(plan.setting.op, plan.domain, [distribution])
    return screen_after(heads, scoring_loop(plan)._replace(operands=operands))


def _score_chunk(
    loop: ScoringLoop, distribution: str, seed: int, start: int, rows: int
) -> list[Summary]:
    operands_at = partial(samples_at, loop.operands, distribution, seed)
    return loop.run(start, rows, sampler_inputs(distribution, seed), operands_at)


def _score_head(
    loop: ScoringLoop, distribution: str, seed: int, start: int, rows: int
) -> list[Summary]:
    return _score_rows(loop, distribution, seed, np.arange(start, start + rows))


def _screen_chunk(
    screen: Screen, loop: ScoringLoop, distribution: str, seed: int, start: int, rows: int
) -> list[Summary]:
    settled, left_open = screen.run(start, rows, sampler_inputs(distribution, seed))
    return list(map(Summary.merged, settled, _score_rows(loop, distribution, seed, left_open)))


def _score_rows(loop: ScoringLoop, distribution: str, seed: int, rows: Array) -> list[Summary]:
    """The loop draws its operands by row."""

    def operands_at(places: Array) -> list[Array]:
        return samples_at(loop.operands, distribution, seed, rows[places])

    inputs = {**sampler_inputs(distribution, seed), ROWS: rows}
    return [summary.renumbered(rows) for summary in loop.run(0, len(rows), inputs, operands_at)]
