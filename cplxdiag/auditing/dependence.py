"""Whether a library's result depends on its place in the array, or on its neighbours.

A sweep's checks make thousands of calls. Here a few dozen look for any difference, and those
checks then run on just the cases that showed one.
"""

from collections.abc import Sequence

import numpy as np

from cplxdiag.auditing.faults import Fault
from cplxdiag.auditing.findings import Run, reference_for, shortest_first
from cplxdiag.auditing.results import Finding
from cplxdiag.backends.models import Model
from cplxdiag.diagnose.live import Dependence, Trials, dependences
from cplxdiag.formats.arrays import Array, same_bits, spread_rows
from cplxdiag.ops.setting import Setting
from cplxdiag.reference.status import Status
from cplxdiag.sweep.statistics.results import example

# How many arrays of each length are tried. 7 is all tail, and 35 has a vector body and a tail.
_ARRAYS = {1: 24, 7: 32, 35: 12}
# Knuth's multiplicative hash. A baseline holds what these arrays showed, so they must be the same
# in every release: NumPy's random numbers need not be.
_SCRAMBLER = 2654435761
# A suspect is tried with the cases on either side of it.
_AROUND = (0, -1, 1)
_LENGTHS, _MIXTURES, _SUSPECTS = (2, 7, 16, 35), 8, 5


def varying_rows(run: Run) -> Array:
    """The cases whose results change when the array is shuffled, or cut into short ones.

    A result that no standard defines may be anything.
    """
    subject, values = run.subject, run.measured.scores.value
    if not (subject.library and subject.library.has_arrays):
        return np.array([], int)
    arrays = [np.argsort(np.arange(len(values), dtype=np.uint32) ** 2 * _SCRAMBLER, kind="stable")]
    for length, count in _ARRAYS.items():
        rows = spread_rows(len(values), length * count)
        arrays += np.split(rows, range(length, len(rows), length))
    changed = [
        rows[~same_bits(subject.results([z[rows] for z in run.operands]), values[rows])]
        for rows in arrays
    ]
    specified = np.flatnonzero(run.measured.scores.status != Status.UNSPECIFIED)
    return np.intersect1d(np.concatenate(changed), specified)


def dependence_findings(run: Run, rows: Array, formulas: Sequence[Model]) -> list[Finding]:
    """A dependence on neighbours, and one on the position or else on the length."""
    setting = run.subject.setting
    # Short operands come first, so that an example is easy to retype.
    ordinary = rows[run.judged.ordinary[rows]]
    plainest = shortest_first(run, ordinary if len(ordinary) else rows)[:_SUSPECTS]
    suspects = [*plainest, *rows[spread_rows(len(rows), _SUSPECTS)]]
    with_neighbours = (np.array(suspects)[:, None] + _AROUND).ravel() % len(run.operands[0])
    cases = np.stack(run.operands, axis=1)[with_neighbours]
    trials = Trials(len(_AROUND) * len(plainest), _LENGTHS, _MIXTURES)
    found = dependences(setting, run.subject.model, formulas, cases, [], trials)
    findings = [_finding(setting, dependence, len(rows)) for dependence in found]
    return list({finding.fault: finding for finding in reversed(findings)}.values())


def _finding(setting: Setting, found: Dependence, cases: int) -> Finding:
    fault = Fault.NEIGHBOURS if found.kind == "neighbours" else Fault.POSITION
    case = example(setting, found.operands, found.second.value)._replace(array=found.array)
    return Finding(fault, case, reference_for(setting, case), cases, dependence=found)
