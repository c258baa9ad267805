"""Results, references and scores for arrays of cases: fast, with the oracle where it is needed."""

from collections.abc import Sequence
from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from cplxdiag.engines.protocol import Results
from cplxdiag.engines.selection import run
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

# The oracle does this many rows of a function before NumPy has been through its reference.
_FEW_ROWS = 100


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


def observed_graph(setting: Setting, name: str = OBSERVED) -> Graph:
    """Stands for results that are given, not computed."""
    return operand(name, setting.fmt).nodes


def references(setting: Setting, operands: Sequence[Array], engine: str = "auto") -> Array:
    """Correctly rounded results; NaN where they are unspecified."""
    if _oracle_is_quicker(setting, operands, engine):
        return _exact_references(setting, operands)
    results = _run(reference_sinks(setting), setting, operands, engine)
    return completed_references(results, setting, operands)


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
    cases, places = _distinct_rows([*operands, *results])
    table = np.empty((len(results), len(Score._fields), len(cases)))
    for row, values in enumerate(cases):
        exact = exact_result(setting.op.name, values[: len(operands)], setting.fmt)
        scored = {got: score(got, exact, setting.fmt) for got in set(values[len(operands) :])}
        table[:, :, row] = [scored[got] for got in values[len(operands) :]]
    return [
        ScoreArrays(value, status.astype(np.int32), re, im, rel_u, nonzero.astype(bool))
        for value, (status, re, im, rel_u, nonzero) in zip(results, table[..., places], strict=True)
    ]


def _exact_references(setting: Setting, operands: Sequence[Array]) -> Array:
    cases, places = _distinct_rows(operands)
    name, fmt = setting.op.name, setting.fmt
    values = [reference_of(exact_result(name, case, fmt), fmt) for case in cases]
    return np.array(values, fmt.carrier.dtype)[places]


def _distinct_rows(columns: Sequence[Array]) -> tuple[list[list[complex]], Array]:
    """The rows that differ in their bits, and each row's place among them. Hard cases recur."""
    rows = np.stack(columns, axis=1)
    as_bytes = rows.view(f"V{rows.itemsize * len(columns)}")[:, 0]
    _, firsts, places = np.unique(as_bytes, return_index=True, return_inverse=True)
    return rows[firsts].tolist(), places


def _oracle_is_quicker(setting: Setting, operands: Sequence[Array], engine: str) -> bool:
    return engine == "auto" and not setting.op.arithmetic and len(operands[0]) <= _FEW_ROWS


def _scored(
    setting: Setting,
    graphs: tuple[Graph, ...],
    fields: tuple[str, ...],
    operands: Sequence[Array],
    engine: str,
    observed: Array | None,
) -> list[list[Array]]:
    if _oracle_is_quicker(setting, operands, engine):
        sinks = tuple(store(place, Complex(*map(Real, g))) for place, g in enumerate(graphs))
        values = _run(sinks, setting, operands, engine, observed)
        scored = exact_scores(setting, operands, [values[place] for place in range(len(graphs))])
        return [[getattr(arrays, field) for field in fields] for arrays in scored]
    results = _run(score_sinks(setting, graphs, fields), setting, operands, engine, observed)
    return completed_scores(results, len(graphs), fields, setting, operands)


def completed_references(results: Results, setting: Setting, operands: Sequence[Array]) -> Array:
    values: Array = results["value"]
    (rows,) = results["undecided"]
    if len(rows):
        values[rows] = _exact_references(setting, [z[rows] for z in operands])
    return values


def completed_scores(
    results: Results,
    count: int,
    fields: tuple[str, ...],
    setting: Setting,
    operands: Sequence[Array],
) -> list[list[Array]]:
    for place in range(count):
        rows, re, im = results[place, "undecided"]
        if len(rows):
            (exact,) = exact_scores(setting, [z[rows] for z in operands], [joined(re, im)])
            for field in fields:
                results[place, field][rows] = getattr(exact, field)
    return [[results[place, field] for field in fields] for place in range(count)]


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
    return run(sinks, engine, len(operands[0]), inputs)


@lru_cache
def reference_sinks(setting: Setting) -> tuple[Node, ...]:
    reference = fast_reference(setting.op.name, setting.operands, setting.fmt)
    doubts = [doubt for doubt in (reference.undecided, reference.near_tie) if doubt is not None]
    undecided = reduce(or_, doubts, truth(False))
    return store("value", reference.value), only(undecided, collect("undecided", row_index()))


@lru_cache
def score_sinks(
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
