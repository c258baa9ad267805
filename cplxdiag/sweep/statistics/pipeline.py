"""The scoring loop as several small programs, which pass arrays to each other.

One program for everything runs faster. But it has a copy of the measure for each formula, and
serves nothing else. These compile in a fraction of the time, and the advice shares most of them.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from cplxdiag.diagnose.results import result_sinks
from cplxdiag.engines.protocol import BLOCK, Results
from cplxdiag.engines.selection import build
from cplxdiag.graph.nodes import Node
from cplxdiag.graph.sinks import store
from cplxdiag.graph.values import Complex
from cplxdiag.ops.setting import Graph, Setting
from cplxdiag.reference.batch import OBSERVED
from cplxdiag.reference.stored import reading_stored, stored_arrays, storing_sinks

# Few enough that the arrays stay in the cache.
_CHUNK_ROWS = 4 * BLOCK


class Pipeline:
    """A `Program`. The `scoring` sinks are those of a loop over given operands and one result."""

    def __init__(
        self,
        setting: Setting,
        graphs: Sequence[Graph],
        operands: Sequence[Complex],
        scoring: Sequence[Node],
        engine: str,
    ) -> None:
        self._setting = setting
        named = zip(setting.op.operands, operands, strict=True)
        self._operands = build(tuple(store(name, z) for name, z in named), engine)
        self._reference = build(storing_sinks(setting), engine)
        self._formulas = [build(result_sinks([graph]), engine) for graph in graphs]
        self._scoring = build(reading_stored(setting, scoring), engine)
        self.chunk_rows = min(_CHUNK_ROWS, *(formula.chunk_rows for formula in self._formulas))
        self.holds_gil = any(formula.holds_gil for formula in self._formulas)

    def __call__(self, rows: int, inputs: Mapping[str, Any], start: int = 0) -> Results:
        operands = self._operands(rows, inputs, start)
        arrays = {**inputs, **{name: operands[name] for name in self._setting.op.operands}}
        stored = stored_arrays(self._setting, self._reference(rows, arrays))
        results: Results = {}
        for owner, formula in enumerate(self._formulas):
            (values,) = formula(rows, arrays).values()
            given = arrays | stored | {OBSERVED: values}
            scored: dict[Any, Any] = self._scoring(rows, given, start)
            # A sink's label starts with the number of its formula.
            results |= {(owner, *label): result for (_, *label), result in scored.items()}
        return results
