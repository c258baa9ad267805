"""Results, references and scores for arrays of cases: fast, with the oracle where it is needed."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cplxdiag.engines.protocol import Results
from cplxdiag.engines.selection import build, choose_engine
from cplxdiag.formats.arrays import Array, joined
from cplxdiag.formats.floats import BINARY64
from cplxdiag.graph.machine import row_index, truth
from cplxdiag.graph.nodes import Node
from cplxdiag.graph.sinks import collect, only, store
from cplxdiag.graph.values import Bool, Complex, Real, Value, operand
from cplxdiag.ops.setting import Graph, Setting
from cplxdiag.reference.fast.measure import Measure, SymbolicScore, fast_reference
from cplxdiag.reference.oracle.exact import reference_of
from cplxdiag.reference.oracle.reference import exact_result
from cplxdiag.reference.oracle.scoring import score
from cplxdiag.reference.status import Score, Status

OBSERVED = "observed"


class ScoreArrays(NamedTuple):
    """One result's value and `Score` for every row."""

    value: Array
    status: Array
    ulp_re: Array
    ulp_im: Array
    rel_u: Array
    nonzero_part: Array

    @property
    def ulp(self) -> Array:
        return np.maximum(self.ulp_re, self.ulp_im)

    @property
    def failed(self) -> Array:
        return self.status >= Status.INACCURATE

    def rows(self) -> Iterator[Score]:
        statuses = map(list(Status).__getitem__, self.status.tolist())
        return map(Score, statuses, *(column.tolist() for column in self[2:]))


def observed_graph(setting: Setting, name: str = OBSERVED) -> Graph:
    """Stands for results that are given, not computed."""
    return operand(name, setting.fmt).nodes


def references(setting: Setting, operands: Sequence[Array], engine: str = "auto") -> Array:
    """Correctly rounded results; NaN where they are unspecified."""
    results = _run(_reference_sinks(setting), setting, operands, engine)
    values: Array = results["value"]
    for row in results["undecided"][0]:
        exact = exact_result(setting.op.name, [z[row] for z in operands], setting.fmt)
        values[row] = reference_of(exact, setting.fmt)
    return values


def scores(
    setting: Setting,
    graphs: Sequence[Graph],
    operands: Sequence[Array],
    engine: str = "auto",
    observed: Array | None = None,
) -> list[ScoreArrays]:
    distinct = tuple(dict.fromkeys(graphs))
    columns = _scored(setting, distinct, ScoreArrays._fields, operands, engine, observed)
    scored = {graph: ScoreArrays(*fields) for graph, fields in zip(distinct, columns, strict=True)}
    return [scored[graph] for graph in graphs]


def ulp_errors(setting: Setting, operands: Sequence[Array], observed: Array) -> Array:
    return _scored(setting, (observed_graph(setting),), ("ulp",), operands, "auto", observed)[0][0]


def exact_scores(
    setting: Setting, operands: Sequence[Array], results: Sequence[Array]
) -> list[ScoreArrays]:
    """The oracle's scores for each array of results."""
    table = np.empty((len(results), len(Score._fields), len(operands[0])))
    known: dict[bytes, int] = {}
    for row, case in enumerate(np.stack([*operands, *results], axis=1)):
        if (earlier := known.setdefault(case.tobytes(), row)) != row:
            table[:, :, row] = table[:, :, earlier]
            continue
        values = case.tolist()
        exact = exact_result(setting.op.name, values[: len(operands)], setting.fmt)
        scored = {got: score(got, exact, setting.fmt) for got in set(values[len(operands) :])}
        table[:, :, row] = [scored[got] for got in values[len(operands) :]]
    return [
        ScoreArrays(value, status.astype(np.int32), re, im, rel_u, nonzero.astype(bool))
        for value, (status, re, im, rel_u, nonzero) in zip(results, table, strict=True)
    ]


def _scored(
    setting: Setting,
    graphs: tuple[Graph, ...],
    fields: tuple[str, ...],
    operands: Sequence[Array],
    engine: str,
    observed: Array | None,
) -> list[list[Array]]:
    results = _run(_score_sinks(setting, graphs, fields), setting, operands, engine, observed)
    for place in range(len(graphs)):
        rows, re, im = results[place, "undecided"]
        if len(rows):
            (exact,) = exact_scores(setting, [z[rows] for z in operands], [joined(re, im)])
            for field in fields:
                results[place, field][rows] = getattr(exact, field)
    return [[results[place, field] for field in fields] for place in range(len(graphs))]


def _run(
    sinks: tuple[Node, ...],
    setting: Setting,
    operands: Sequence[Array],
    engine: str,
    observed: Array | None = None,
) -> Results:
    inputs = dict(zip(setting.op.operands, operands, strict=True))
    if observed is not None:
        inputs[OBSERVED] = observed
    rows = len(operands[0])
    return build(sinks, choose_engine(engine, rows))(rows, inputs)


@lru_cache
def _reference_sinks(setting: Setting) -> tuple[Node, ...]:
    reference = fast_reference(setting.op.name, setting.operands, setting.fmt)
    undecided = truth(False) if reference.undecided is None else reference.undecided
    return store("value", reference.value), only(undecided, collect("undecided", row_index()))


@lru_cache
def _score_sinks(
    setting: Setting, graphs: tuple[Graph, ...], fields: tuple[str, ...]
) -> tuple[Node, ...]:
    measure = Measure(fast_reference(setting.op.name, setting.operands, setting.fmt), setting.fmt)
    judged = [field for field in fields if field != "value"]

    def view(verdict: SymbolicScore) -> tuple[Value, ...]:
        values = (getattr(verdict, field) for field in judged)
        return *(v.to(BINARY64) if isinstance(v, Real) else v for v in values), verdict.undecided

    sinks = []
    for place, graph in enumerate(graphs):
        got = Complex(*map(Real, graph))
        (*values, undecided), _ = measure.verdict(got, view)
        columns: dict[str, Value | Complex] = {
            "value": got,
            **dict(zip(judged, values, strict=True)),
        }
        sinks += [store((place, field), columns[field]) for field in fields]
        sinks.append(for_oracle(place, Bool(undecided.node), got))
    return tuple(sinks)


def for_oracle(owner: int, undecided: Bool, got: Complex) -> Node:
    """Keeps the rows that the fast measure left undecided, with their results' parts."""
    return only(undecided, collect((owner, "undecided"), row_index(), *got))
