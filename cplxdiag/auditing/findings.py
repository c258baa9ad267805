"""For each kind of fault, one short case that shows it on its own or in a short array."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cplxdiag.auditing.faults import FAILURES, Fault, Judged, judged
from cplxdiag.auditing.results import Finding
from cplxdiag.auditing.subject import Measured, Subject
from cplxdiag.diagnose.live_arrays import array_needed, simplified
from cplxdiag.formats.arrays import Array, as_arrays, same_bits, spread_rows
from cplxdiag.formats.digits import operand_text
from cplxdiag.inputs.ranges import Span
from cplxdiag.ops.setting import Setting
from cplxdiag.reference.batch import ScoreArrays
from cplxdiag.reference.oracle.exact import reference_of
from cplxdiag.reference.oracle.reference import exact_result
from cplxdiag.sweep.cases import free_rows
from cplxdiag.sweep.search.directed import SearchRegion
from cplxdiag.sweep.search.shrink import shrunk
from cplxdiag.sweep.statistics.results import Example, example

_CANDIDATES = 24
# Vector code may start only at some length. Above 1, these leave it no tail.
_LENGTHS = (1, 2, 4, 8, 16, 32, 64, 128)


class Run(NamedTuple):
    """A subject's pass over its cases."""

    subject: Subject
    operands: Sequence[Array]
    measured: Measured
    judged: Judged


def findings_of(run: Run) -> list[Finding]:
    return [
        _shortened(run, finding_at(run, _clearest(run, rows), len(rows))) for rows in _like(run)
    ]


def finding_at(run: Run, row: int, cases: int) -> Finding:
    """One of the run's cases as it stands, with its neighbours if it needs them."""
    setting, model = run.subject.setting, run.subject.model
    case = example(setting, [z[row] for z in run.operands], run.measured.scores.value[row], row)
    if model.backend.live:
        table = np.stack(run.operands, axis=1)
        case = case._replace(array=array_needed(setting, model, table, row, case.value))
    fault, exception = Fault(run.judged.fault[row]), str(run.measured.exceptions[row])
    alone = run.subject.results(as_arrays(case.operands, setting.fmt))
    is_shown = case.array or same_bits(alone, np.array(case.value))[0]
    return Finding(fault, case, reference_for(setting, case), cases, exception, not is_shown)


def reference_for(setting: Setting, case: Example) -> complex:
    return reference_of(exact_result(setting.op.name, case.operands, setting.fmt), setting.fmt)


def _like(run: Run) -> Iterator[Array]:
    """The rows of each fault. Among finite operands, each kind of failure stands apart."""
    faults, statuses = run.judged.fault, run.measured.scores.status
    for fault in np.unique(faults[faults != Fault.OK]):
        rows = np.flatnonzero(faults == fault)
        if fault in (Fault.FAILS, Fault.EXTREMES):
            yield from (rows[statuses[rows] == status] for status in np.unique(statuses[rows]))
        elif fault != Fault.IMPRECISE or Fault.FAILS not in faults:
            yield rows


def _clearest(run: Run, rows: Array) -> int:
    """The worst of the imprecise. Of others, the shortest."""
    if run.judged.fault[rows[0]] == Fault.IMPRECISE:
        return int(rows[run.judged.error[rows].argmax()])
    return shortest_first(run, rows)[0]


def shortest_first(run: Run, rows: Array) -> list[int]:
    """A few of the rows. The last are likeliest to be short."""
    fmt = run.subject.setting.fmt

    def length(row: int) -> int:
        return sum(len(operand_text(complex(z[row]), fmt)) for z in run.operands)

    candidates = [*rows[-_CANDIDATES:], *rows[spread_rows(len(rows), _CANDIDATES)]]
    return sorted(dict.fromkeys(map(int, candidates)), key=length)


def _shortened(run: Run, finding: Finding) -> Finding:
    """With shorter operands, if an array of just those gives the same value again."""
    subject, setting, fault = run.subject, run.subject.setting, finding.fault
    if fault not in (*FAILURES, Fault.IMPRECISE):
        return finding

    def is_alike(operands: Sequence[Array], references: Array, scores: ScoreArrays) -> Array:
        measured = subject.with_exceptions(operands, references, scores)
        is_as_bad = fault is not Fault.IMPRECISE or scores.rel_u >= finding.case.score.rel_u / 2
        return np.asarray((judged(setting, operands, measured).fault == fault) & is_as_bad)

    anywhere = SearchRegion(dict.fromkeys(free_rows(subject.domain), Span()), may_be_zero=True)
    short = shrunk(subject, subject.formulas, finding.case, anywhere, stays=is_alike)
    if short.operands == finding.case.operands:
        return finding

    for length in _LENGTHS:
        copies = [np.repeat(z, length) for z in as_arrays(short.operands, setting.fmt)]
        if same_bits(subject.results(copies), np.array(short.value))[0]:
            table = np.stack(copies, axis=1)
            array = simplified(setting, subject.model, table, [0]) if length > 1 else None
            return finding._replace(
                case=short._replace(array=array),
                reference=reference_for(setting, short),
                needs_long_array=False,
                exception=str(subject.exceptions(copies)[0]),
            )
    return finding
