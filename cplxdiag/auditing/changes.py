"""What has become worse or better since a baseline, case by case."""

from collections.abc import Iterator

import numpy as np

from cplxdiag.auditing.cases import Cases
from cplxdiag.auditing.faults import FAILURES, Fault, Judged
from cplxdiag.auditing.findings import Run, finding_at
from cplxdiag.auditing.results import Change, Environment, OpResult, Outcomes
from cplxdiag.auditing.stored import Saved
from cplxdiag.formats.arrays import Array

# A case's grade, worst last. Any other case has grade 0. Baselines hold these numbers.
_GRADES = {"c11": (1, [Fault.C11]), "signs": (2, [Fault.SIGNS]), "failures": (3, list(FAILURES))}

# Level k stands for a rel_u of at most 2^(k/4), and the last level for any.
_LEVELS_A_DOUBLING, _LAST_LEVEL = 4, 255
# An error has grown if it has more than doubled.
_MARGIN = _LEVELS_A_DOUBLING
# Luck rounds some cases well. Each is granted the op's usual error, up to a rel_u of 8.
_MOST_GRANTED = 3 * _LEVELS_A_DOUBLING


def outcomes_of(cases: Cases, judged: Judged) -> Outcomes:
    grades = np.zeros(len(judged.fault), np.uint8)
    for grade, faults in _GRADES.values():
        grades[np.isin(judged.fault, faults)] = grade
    levels = np.ceil(_LEVELS_A_DOUBLING * np.log2(np.maximum(judged.error, 1)))
    return Outcomes(cases, grades, np.minimum(levels, _LAST_LEVEL).astype(np.uint8))


def regressions(saved: Saved, result: OpResult, run: Run | None) -> Iterator[Change]:
    before, after = saved.outcomes, result.outcomes
    if before and not after:
        yield Change(result, "checked")
    if before and after and run:
        for kind, rows in _worse(before, after):
            row = int(rows[_most_telling(run, before, after, rows)])
            bound = 2 ** (int(before.error_levels[row]) / _LEVELS_A_DOUBLING)
            finding = finding_at(run, row, len(rows))
            yield Change(result, kind, len(rows), finding, bound if kind == "error" else None)
        if result.varies and not saved.varies:
            shown = next((each for each in result.findings if each.dependence), None)
            yield Change(result, "varies", finding=shown)


def improvements(saved: Saved, result: OpResult) -> Iterator[Change]:
    before, after = saved.outcomes, result.outcomes
    if after and not before:
        yield Change(result, "checked")
    if before and after:
        yield from (Change(result, kind, len(rows)) for kind, rows in _worse(after, before))
        if saved.varies and not result.varies:
            yield Change(result, "varies")


def changed_facts(
    before: Environment, after: Environment
) -> dict[str, tuple[str | None, str | None]]:
    """A library's facts are named after its row, as in `live version`."""
    groups = [("", before.host, after.host)]
    groups += [
        (f"{name} ", before.libraries.get(name, {}), now) for name, now in after.libraries.items()
    ]
    return {
        prefix + name: (old.get(name), new.get(name))
        for prefix, old, new in groups
        for name in {**old, **new}
        if old.get(name) != new.get(name)
    }


def _worse(before: Outcomes, after: Outcomes) -> Iterator[tuple[str, Array]]:
    """The cases that are worse in each way. A case is counted once."""
    downgraded = after.grades > before.grades
    found = {kind: downgraded & (after.grades == grade) for kind, (grade, _) in _GRADES.items()}
    usual = min(before.error_levels[: before.cases.unit_rows].max(), _MOST_GRANTED)
    allowed = np.maximum(before.error_levels, usual).astype(int) + _MARGIN
    found["error"] = (after.error_levels > allowed) & ~downgraded
    for kind in ("failures", "error", "signs", "c11"):
        if found[kind].any():
            yield kind, np.flatnonzero(found[kind])


def _most_telling(run: Run, before: Outcomes, after: Outcomes, rows: Array) -> int:
    """Among the rows: an ordinary case if there is one, and that whose error grew most."""
    growth = after.error_levels[rows].astype(int) - before.error_levels[rows]
    return int(np.lexsort((growth, run.judged.ordinary[rows]))[-1])
