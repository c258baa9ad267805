"""All the checks of one op of one library, in one dtype."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cplxdiag.auditing.cases import Cases
from cplxdiag.auditing.causes import likeliest_formulas, with_cause
from cplxdiag.auditing.changes import outcomes_of
from cplxdiag.auditing.dependence import dependence_findings, varying_rows
from cplxdiag.auditing.faults import Fault, judged
from cplxdiag.auditing.findings import Run, findings_of
from cplxdiag.auditing.results import OpResult
from cplxdiag.auditing.subject import Subject
from cplxdiag.errors import printable
from cplxdiag.sweep.maps import choose_axes, error_maps


class Checked(NamedTuple):
    result: OpResult
    # None if the op could not be run.
    run: Run | None = None


def checked(subject: Subject, cases: Cases, with_map: bool) -> Checked:
    setting, model, operands = subject.setting, subject.model, cases.operands
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        measured = subject.measured(operands)
    verdicts = judged(setting, operands, measured, cases.unit_rows)
    run = Run(subject, operands, measured, verdicts)

    findings = findings_of(run)
    varying = varying_rows(run)
    formulas = likeliest_formulas(run) if findings or len(varying) else []
    findings = [with_cause(subject, finding, formulas) for finding in findings]
    notes = _notes(run, warned)
    faults = [finding.fault for finding in findings]
    if len(varying):
        dependences = dependence_findings(run, varying, formulas)
        findings += dependences
        faults += [finding.fault for finding in dependences] or [Fault.POSITION]
        if not dependences:
            notes.append(
                f"{len(varying):,} results changed when the array was shuffled or cut up, "
                "and no short array shows it."
            )

    has_spelling = subject.library and not setting.op.is_expression
    result = OpResult(
        model.name,
        setting,
        min(faults, default=Fault.OK).label,
        notes,
        model,
        outcomes_of(cases, verdicts),
        int(verdicts.failed.sum()),
        int(verdicts.ill_conditioned.sum()),
        float(verdicts.error[verdicts.ordinary].max(initial=0)),
        sorted(findings, key=lambda finding: (finding.fault, -finding.cases)),
        bool(len(varying)),
        subject.library.spelling(setting) if subject.library and has_spelling else None,
        error_maps(subject, choose_axes(setting.op, subject.domain, ()))[0] if with_map else None,
    )
    return Checked(result, run)


def _notes(run: Run, warned: Sequence[warnings.WarningMessage]) -> list[str]:
    raised = filter(None, np.unique(run.measured.exceptions))
    notes = [f"It raises {name} on some operands." for name in raised]
    texts = (f"{each.category.__name__}: {each.message}".partition("\n")[0] for each in warned)
    return notes + [printable(f"It warns: {text}") for text in dict.fromkeys(texts)]
