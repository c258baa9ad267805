"""One loop from operands to summaries: every formula, the reference, the errors, the counts."""

from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from cplxdiag.engines.protocol import Program
from cplxdiag.engines.selection import BUILDING, new_program
from cplxdiag.formats.arrays import Array, joined
from cplxdiag.graph.nodes import Node
from cplxdiag.graph.sinks import only
from cplxdiag.ops.setting import Graph, Setting
from cplxdiag.reference.batch import exact_scores, for_oracle
from cplxdiag.reference.conditioning import (
    can_be_ill_conditioned,
    ill_conditioned_rows,
    is_small_against_scale,
)
from cplxdiag.reference.fast.measure import Measure, fast_reference
from cplxdiag.sweep.sampling.distributions import Sampler, operands_of
from cplxdiag.sweep.statistics.summary import (
    Summary,
    ranked,
    read_summary,
    summarize,
    summary_sinks,
)


class ScoringLoop(NamedTuple):
    """Plain data, so that it can be sent to another process or machine."""

    setting: Setting
    graphs: tuple[Graph, ...]
    operands: Sampler
    engine: str

    def program(self) -> Program:
        with BUILDING:
            return _program(self)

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
    return _HELD.get(loop) or _HELD.setdefault(loop, new_program(_sinks(loop), loop.engine))


def _sinks(loop: ScoringLoop) -> tuple[Node, ...]:
    setting, operands = loop.setting, operands_of(loop.operands)
    reference = fast_reference(setting.op.name, operands, setting.fmt)
    measure = Measure(reference, setting.fmt)
    sinks = []
    for owner, graph in enumerate(loop.graphs):
        got = setting.apply(graph, operands)
        row, unusual = measure.verdict(got, partial(ranked, setting.fmt))
        ill_conditioned = None
        if can_be_ill_conditioned(setting.op):
            ill_conditioned = is_small_against_scale(setting, operands, reference.value, got)
        usual, rare = summary_sinks(owner, row, setting.fmt, ill_conditioned)
        sinks += [*usual, only(unusual, rare, for_oracle(owner, row.undecided, got))]
    return tuple(sinks)
