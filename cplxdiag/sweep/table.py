"""Cases that the user brings, summarised as a sweep's are."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import compress
from typing import NamedTuple

import numpy as np

from cplxdiag.backends.backend import GIVEN
from cplxdiag.backends.models import Model
from cplxdiag.diagnose.fusions.search import FusionSearch
from cplxdiag.diagnose.identify import identify
from cplxdiag.diagnose.matching import Match, likeliest_first
from cplxdiag.diagnose.results import computed, emulated
from cplxdiag.engines.selection import choose_engine
from cplxdiag.formats.arrays import Array
from cplxdiag.inputs.tables.remarks import Remarks
from cplxdiag.ops.setting import Graph, Setting
from cplxdiag.reference.batch import OBSERVED, ScoreArrays, observed_graph
from cplxdiag.reference.stored import StoredReference
from cplxdiag.sweep.executors import available_cores, local_pool
from cplxdiag.sweep.statistics.results import Result, cases_by_row, result_of
from cplxdiag.sweep.statistics.scoring_loop import ScoringLoop, is_short
from cplxdiag.sweep.statistics.summary import Summary

_STREAMED = 4096


class Chunk(NamedTuple):
    """Consecutive rows. Most backends agree, so a row's equal results are kept once."""

    places: dict[str, Array]  # as `Table.place` gives them
    operands: list[Array]
    reference: Array
    results: ScoreArrays
    # Where in `results` to look: for each backend and then `observed`, for each row.
    result_index: Array

    def matches(self, table: "Table") -> tuple[list[list[str]], Array]:
        """Each set of backends that reproduces an observed result, and which one each row has."""
        names = [model.name for model in likeliest_first(table.models, table.setting)]
        places = list(map([model.name for model in table.models].index, names))
        same = np.ascontiguousarray((self.result_index[places] == self.result_index[-1]).T)
        _, firsts, which = np.unique(
            same.view(f"V{len(names)}").ravel(), return_index=True, return_inverse=True
        )
        return [list(compress(names, same[row])) for row in firsts], which


class Table(NamedTuple):
    setting: Setting
    models: list[Model]
    operands: Sequence[Array]
    observed: Array | None = None
    # For a text file, the line of each row.
    lines: Array | None = None
    remarks: Remarks = Remarks()
    # Those that were asked for. Their variants are among the models.
    fusions: Sequence[FusionSearch] = ()

    @property
    def rows(self) -> int:
        return len(self.operands[0])

    @property
    def columns(self) -> list[Model]:
        given = [] if self.observed is None else [Model(GIVEN, observed_graph(self.setting))]
        return [*self.models, *given]

    def place(self, row: int) -> dict[str, int]:
        """As people count: the row from 1, and in a text file its line."""
        return {"row": row + 1} | ({} if self.lines is None else {"line": int(self.lines[row])})

    def chunks(self) -> Iterator[Chunk]:
        graphs, engine = [model.formula for model in self.models], _engine_for(self)
        for start in range(0, self.rows, _STREAMED):
            window = slice(start, start + _STREAMED)
            operands = [z[window] for z in self.operands]
            reference = StoredReference(self.setting, operands, engine)
            results = computed(self.setting, graphs, operands, engine)
            results += [] if self.observed is None else [self.observed[window]]
            rows = np.arange(start, start + len(operands[0]))
            lines = {} if self.lines is None else {"line": self.lines[window]}
            scored = _distinct(reference, results)
            yield Chunk({"row": rows + 1, **lines}, operands, reference.values, *scored)


def _engine_for(table: Table) -> str:
    nodes = [node for model in table.models for node in model.formula]
    return choose_engine("auto", table.rows, nodes)


def _distinct(reference: StoredReference, columns: list[Array]) -> tuple[ScoreArrays, Array]:
    """The scores of results that no earlier column has in their row, and each result's place."""
    unique = {id(column): column for column in columns}  # backends with one formula share theirs
    fields = ScoreArrays(*map(np.stack, zip(*map(reference.scores, unique.values()), strict=True)))
    re, im = (_bits(part) for part in (fields.value.real, fields.value.imag))
    earliest = np.array(
        [((re[: n + 1] == re[n]) & (im[: n + 1] == im[n])).argmax(0) for n in range(len(unique))]
    )
    is_new = earliest == np.arange(len(unique))[:, None]
    places = (np.cumsum(is_new) - 1).reshape(is_new.shape)
    index = dict(zip(unique, np.take_along_axis(places, earliest, 0), strict=True))
    results = ScoreArrays(*(field[is_new] for field in fields))
    return results, np.array([index[id(column)] for column in columns])


def _bits(part: Array) -> Array:
    """Equal for all NaNs, and not for the two zeros."""
    return np.where(np.isnan(part), np.nan, part).view(f"u{part.itemsize}")


class TableSummary(NamedTuple):
    table: Table
    results: list[Result]
    # With observed results: their own errors, and the backends by the rows that they reproduce.
    observed: Result | None
    matches: list[Match]
    near: Sequence[Match] = ()
    fusions: Sequence[FusionSearch] = ()


def summarize_table(table: Table) -> TableSummary:
    setting, columns = table.setting, table.columns
    given = {} if table.observed is None else {OBSERVED: table.observed}
    # A real library is run once, so that its worst rows are those that were scored.
    given |= {m.name: emulated(setting, [m], table.operands)[0] for m in columns if m.backend.live}
    graphs = [observed_graph(setting, m.name) if m.name in given else m.formula for m in columns]
    summaries = _summaries(table, tuple(dict.fromkeys(graphs)), given)

    rows = sorted({row for each in summaries.values() for row in each.notable_rows().values()})
    operands = [z[rows] for z in table.operands]
    others = [model for model in columns if model.name not in given]
    values = {name: results[rows] for name, results in given.items()}
    values |= zip((m.name for m in others), emulated(setting, others, operands), strict=True)
    results = [
        result_of(
            setting,
            model,
            "input",
            summaries[graph],
            cases_by_row(rows, operands, values[model.name]),
        )
        for model, graph in zip(columns, graphs, strict=True)
    ]
    if table.observed is None:
        return TableSummary(table, results, None, [], (), table.fusions)
    matches, near, fusions = identify(setting, table.models, table.operands, table.observed)
    return TableSummary(table, results[:-1], results[-1], matches, near, [*table.fusions, *fusions])


def _summaries(
    table: Table, graphs: tuple[Graph, ...], given: dict[str, Array]
) -> dict[Graph, Summary]:
    setting, engine = table.setting, _engine_for(table)
    loop = ScoringLoop(setting, graphs, setting.operand_nodes, engine, is_short(table.rows))
    program = loop.program()
    inputs = dict(zip(setting.op.operands, table.operands, strict=True)) | given
    size = min(program.chunk_rows, 1 << 17)
    starts = range(0, table.rows, size)

    def window(start: int) -> dict[str, Array]:
        return {name: values[start : start + size] for name, values in inputs.items()}

    tasks = ((start, (loop, start, window(start))) for start in starts)
    with local_pool(min(available_cores(), len(starts)), program.holds_gil) as pool:
        chunks = (chunk for _, chunk in pool.completed(_run_chunk, tasks))
        merged = reduce(lambda total, chunk: list(map(Summary.merged, total, chunk)), chunks)
    return dict(zip(graphs, merged, strict=True))


def _run_chunk(loop: ScoringLoop, start: int, inputs: dict[str, Array]) -> list[Summary]:
    operands = [inputs[name] for name in loop.setting.op.operands]

    def operands_at(rows: Array) -> list[Array]:
        return [z[rows - start] for z in operands]

    return loop.run(start, len(operands[0]), inputs, operands_at)
