"""One loop from operands to summaries: every formula, the reference, the errors, the counts."""

from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from cplxdiag.engines.protocol import Program
from cplxdiag.engines.selection import BUILDING, new_program
from cplxdiag.formats.arrays import Array, joined
from cplxdiag.graph.machine import truth
from cplxdiag.graph.nodes import Node
from cplxdiag.graph.sinks import only
from cplxdiag.graph.values import Bool, Complex
from cplxdiag.ops.setting import Graph, Setting
from cplxdiag.reference.batch import exact_scores, for_oracle, observed_graph
from cplxdiag.reference.conditioning import (
    can_be_ill_conditioned,
    ill_conditioned_rows,
    is_small_against_scale,
)
from cplxdiag.reference.fast.measure import Measure, fast_reference
from cplxdiag.sweep.sampling.distributions import Sampler, operands_of
from cplxdiag.sweep.statistics.pipeline import Pipeline
from cplxdiag.sweep.statistics.ranks import RankedScore, ranked
from cplxdiag.sweep.statistics.summary import (
    Summary,
    read_summary,
    summarize,
    summary_sinks,
)

# From this many rows on, one program for everything repays its compiling.
FEWEST_FOR_ONE_PROGRAM = 2_000_000


def is_short(rows: int) -> bool:
    return rows < FEWEST_FOR_ONE_PROGRAM


class ScoredRow(NamedTuple):
    """One formula's result, and all that statistics need to know of it."""

    got: Complex
    score: RankedScore
    # All other rows are correct or inexact.
    unusual: Bool
    # Whether a failure is.
    ill_conditioned: Bool


class ScoringLoop(NamedTuple):
    """Plain data, so that it can be sent to another process or machine."""

    setting: Setting
    graphs: tuple[Graph, ...]
    operands: Sampler
    engine: str
    pipelined: bool
    runs_long: bool = False

    def program(self) -> Program:
        with BUILDING:
            return _program(self)

    def scored_rows(self, many_are_unusual: bool = False) -> list[ScoredRow]:
        setting, operands = self.setting, operands_of(self.operands)
        reference = fast_reference(setting.op.name, operands, setting.fmt)
        measure, rows = Measure(reference, setting.fmt), []
        verdict = measure.full_verdict if many_are_unusual else measure.verdict
        for graph in self.graphs:
            got = setting.apply(graph, operands)
            score, unusual = verdict(got, partial(ranked, setting.fmt))
            ill_conditioned = truth(False)
            if can_be_ill_conditioned(setting.op):
                ill_conditioned = is_small_against_scale(setting, operands, reference.value, got)
            rows.append(ScoredRow(got, score, unusual, ill_conditioned))
        return rows

    def run(
        self,
        start: int,
        rows: int,
        inputs: Mapping[str, Any],
        operands_at: Callable[[Array], list[Array]],
    ) -> list[Summary]:
        """A summary for each graph. `operands_at` gives the rows that need the oracle."""
        results = self.program()(rows, inputs, start)
        summaries = []
        for owner in range(len(self.graphs)):
            undecided, re, im = results[owner, "undecided"]
            summary = read_summary(results, owner, rows - len(undecided))
            if len(undecided):
                exact = self._by_oracle(undecided, operands_at(undecided), joined(re, im))
                summary = summary.merged(exact)
            summaries.append(summary)
        return summaries

    def _by_oracle(self, rows: Array, operands: list[Array], values: Array) -> Summary:
        (scores,) = exact_scores(self.setting, operands, [values])
        ill_conditioned = ill_conditioned_rows(self.setting, operands, scores)
        return summarize(scores, ill_conditioned, rows, self.setting.fmt)


# A program takes megabytes, and each fixed operand or range makes another. So only the last few
# are kept, and those that a running sweep holds.
_HELD: WeakValueDictionary[ScoringLoop, Program] = WeakValueDictionary()


@lru_cache(maxsize=8)
def _program(loop: ScoringLoop) -> Program:
    return _HELD.get(loop) or _HELD.setdefault(loop, _new_program(loop))


def _new_program(loop: ScoringLoop) -> Program:
    if not loop.pipelined:
        return new_program(_sinks(loop), loop.engine, loop.runs_long)
    setting = loop.setting
    given = loop._replace(graphs=(observed_graph(setting),), operands=setting.operand_nodes)
    return Pipeline(setting, loop.graphs, operands_of(loop.operands), _sinks(given), loop.engine)


def _sinks(loop: ScoringLoop) -> tuple[Node, ...]:
    sinks = []
    for owner, row in enumerate(loop.scored_rows()):
        ill_conditioned = row.ill_conditioned if can_be_ill_conditioned(loop.setting.op) else None
        usual, rare = summary_sinks(owner, row.score, loop.setting.fmt, ill_conditioned)
        sinks += [*usual, only(row.unusual, rare, for_oracle(owner, row.score.undecided, row.got))]
    return tuple(sinks)
