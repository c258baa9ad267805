"""A quick pass over a long sweep's later rows, which leaves few of them for the scoring loop.

It settles a row if every result has a kind of status that the head has seen, and errors that are
below the tails. Such a row is the first of nothing and beats no record, so it need only be counted.
Its errors are estimates with a margin where those serve nearly all rows, and else the loop's own.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache, reduce
from operator import and_
from typing import NamedTuple

import numpy as np

from cplxdiag.engines.protocol import DTYPES, Program, Results
from cplxdiag.engines.selection import BUILDING, new_program
from cplxdiag.formats.arrays import Array
from cplxdiag.formats.floats import Format
from cplxdiag.graph.functions import sqrt, where
from cplxdiag.graph.machine import BITS, Int, from_bits, integer, parameter, truth
from cplxdiag.graph.nodes import Kind
from cplxdiag.graph.sinks import count, store, tally
from cplxdiag.graph.values import Bool
from cplxdiag.ops.arithmetic import Arithmetic
from cplxdiag.reference.fast.estimate import MARGIN, MOST_ULPS, Estimate
from cplxdiag.reference.status import FAILURES, Status, accuracy_limit
from cplxdiag.sweep.sampling.distributions import operands_of
from cplxdiag.sweep.statistics.ranks import RankedScore, bin_count, bin_of, error_of, rank_of
from cplxdiag.sweep.statistics.scoring_loop import ScoringLoop
from cplxdiag.sweep.statistics.summary import METRICS, Summary
from cplxdiag.sweep.statistics.tails import EVERY_BIN, tails_of
from cplxdiag.sweep.statistics.trial import RARE, on_common_path, shares

# Estimates are used if they serve this share of the trial rows.
_ENOUGH_ESTIMATED = 0.75

# The kind of a result is its status, plus these where they apply.
_ILL_CONDITIONED, _NO_FINITE_ERROR = len(Status), 2 * len(Status)
_KINDS = 4 * len(Status)


class Screen(NamedTuple):
    """Plain data, like the loop, which must draw from one distribution."""

    loop: ScoringLoop
    # The formulas, by number, and their metrics for which the screen itself fills a histogram.
    binned: frozenset[tuple[int, str]]
    # What the head has shown. These are parameters, so that other seeds get the same program.
    limits: dict[str, int]

    def program(self) -> Program:
        with BUILDING:
            return _program(self.loop, self.binned)

    def run(self, start: int, rows: int, inputs: Mapping[str, int]) -> tuple[list[Summary], Array]:
        """For each formula, the summary of the settled rows; and the rows that are left open."""
        results = self.program()(rows, {**inputs, **self.limits}, start)
        left_open = start + np.flatnonzero(results["open"])
        owners, bins = range(len(self.loop.graphs)), bin_count(self.loop.setting.fmt)
        return [_read(results, owner, rows - len(left_open), bins) for owner in owners], left_open


def screen_after(heads: Sequence[Summary], loop: ScoringLoop) -> Screen:
    binned, limits, fmt = set(), {}, loop.setting.fmt
    for owner, head in enumerate(heads):
        seen = [status for status in Status if status not in FAILURES or status in head.first]
        seen_kinds = [*seen, *(status + _ILL_CONDITIONED for status in head.first_ill_conditioned)]
        limits[f"kinds {owner}"] = sum(1 << kind for kind in seen_kinds)
        for metric, tail in tails_of(head, fmt).items():
            limits[f"{metric} {owner}"] = tail.first_rank
            limits[f"squared {metric} {owner}"] = _squared_limit(metric, tail.first_rank, fmt)
            if tail.first_bin == EVERY_BIN:
                binned.add((owner, metric))
    return Screen(loop, frozenset(binned), limits)


def _squared_limit(metric: str, rank: int, fmt: Format) -> int:
    """The bits of a squared estimate, below which an error is sure to be modest and rank lower."""
    modest = MOST_ULPS[fmt.carrier] if metric == "ulp" else accuracy_limit(fmt)
    limit = max(min(error_of(rank, fmt), modest) * (1 - MARGIN) - MARGIN, 0)
    return int(np.array(limit**2, DTYPES[fmt.carrier]).view(DTYPES[BITS[fmt.carrier]]))


class _Screened(NamedTuple):
    """One formula's result."""

    is_settled: Bool
    is_correct: Bool
    # None if all that are settled are correct or inexact.
    kind: Int | None
    ranks: Sequence[Int]


@lru_cache(maxsize=16)
def _program(loop: ScoringLoop, binned: frozenset[tuple[int, str]]) -> Program:
    results, guards = _by_estimates(loop) or _by_measure(loop)
    settled = reduce(and_, [*guards, *(result.is_settled for result in results)])
    sinks, fmt = [store("open", ~settled)], loop.setting.fmt
    for owner, result in enumerate(results):
        if result.kind is None:
            sinks.append(count((owner, "correct"), settled & result.is_correct))
        else:
            sinks.append(tally((owner, "kinds"), where(settled, result.kind, 0), _KINDS))
        sinks += [
            tally((owner, metric), where(settled, bin_of(rank, fmt), 0), bin_count(fmt))
            for metric, rank in zip(METRICS, result.ranks, strict=True)
            if (owner, metric) in binned
        ]
    return new_program(tuple(sinks), loop.engine, runs_long=True)


def _by_estimates(loop: ScoringLoop) -> tuple[list[_Screened], list[Bool]] | None:
    setting, operands, fmt = loop.setting, operands_of(loop.operands), loop.setting.fmt
    if not (isinstance(setting.op, Arithmetic) and Estimate.serves(setting.op, operands, fmt)):
        return None
    estimate = Estimate(setting.op, operands, fmt)
    values = [setting.apply(graph, operands) for graph in loop.graphs]
    rows = [(estimate.is_correct(got), *estimate.squared_errors(got)) for got in values]
    are_accurate = (rel_u < accuracy_limit(fmt) ** 2 for _, _, rel_u in rows)
    served = reduce(and_, are_accurate, estimate.valid).node
    if shares([served])[served] < _ENOUGH_ESTIMATED:
        return None
    (valid, *common), guards = on_common_path([[estimate.valid], *rows])
    results = []
    for owner, (is_correct, *squares) in enumerate(common):
        ulp_is_low, rel_u_is_low = (
            square < from_bits(parameter(f"squared {metric} {owner}").to(BITS[fmt]), fmt)
            for metric, square in zip(METRICS, squares, strict=True)
        )
        ranks = [rank_of(sqrt(square), fmt) for square in squares]
        results.append(_Screened(ulp_is_low & rel_u_is_low, is_correct, None, ranks))
    return results, [*guards, *valid]


def _by_measure(loop: ScoringLoop) -> tuple[list[_Screened], list[Bool]]:
    rows = loop.scored_rows()
    many_are_unusual = max(shares([row.unusual.node for row in rows]).values()) > RARE
    if many_are_unusual:
        rows = loop.scored_rows(many_are_unusual)
    common, guards = on_common_path(
        [(row.unusual, row.ill_conditioned, *row.score) for row in rows]
    )
    results = []
    for owner, (unusual, ill_conditioned, *fields) in enumerate(common):
        score, kind = RankedScore(*fields), None
        ranks = score.ulp_rank, score.rel_u_rank
        tests = [
            rank < parameter(f"{metric} {owner}").to(rank.kind)
            for metric, rank in zip(METRICS, ranks, strict=True)
        ]
        if unusual.node is not truth(False).node:
            is_excused = ill_conditioned & (score.status >= Status.INACCURATE)
            kind = score.status | _flag(is_excused, _ILL_CONDITIONED)
            is_seen = parameter(f"kinds {owner}").to(Kind.INT32) >> kind & 1 != 0
            tests += [is_seen, ~score.undecided, ~score.nonzero_part]
            kind |= _flag(score.rel_u_rank < 0, _NO_FINITE_ERROR)
        results.append(_Screened(reduce(and_, tests), score.status == Status.CORRECT, kind, ranks))
    return results, guards


def _flag(applies: Bool, value: int) -> Int:
    return where(applies, integer(value, Kind.INT32), 0)


def _read(results: Results, owner: int, rows: int, bins: int) -> Summary:
    # By whether the error is not finite, by whether it is ill-conditioned, and by status.
    kinds = np.zeros((2, 2, len(Status)), np.int64)
    if (owner, "kinds") in results:
        kinds = results[owner, "kinds"].reshape(kinds.shape)
    else:
        correct = (results[owner, "correct"] or (0,))[0]
        kinds[0, 0, [Status.CORRECT, Status.INEXACT]] = correct, rows - correct
    histograms = {name: results.get((owner, name), np.zeros(bins, np.int64)) for name in METRICS}
    for histogram in histograms.values():
        histogram[0] = kinds[0].sum() - histogram.sum()
    return Summary(rows, kinds.sum(axis=(0, 1)), {}, kinds[:, 1].sum(axis=0), {}, 0, histograms, {})
