"""An audit's findings, and its changes since a baseline, for people."""

from cplxdiag.auditing.faults import Fault
from cplxdiag.auditing.results import Audit, Change, Comparison, Finding, OpResult
from cplxdiag.errors import printable
from cplxdiag.report.text.document import Document, Grid, Heading, Paragraph, Row, code
from cplxdiag.report.wording.audit import library_name
from cplxdiag.report.wording.audit_findings import (
    call_text,
    fault_phrase,
    finding_command,
    finding_sentence,
    reproducer,
)
from cplxdiag.report.wording.changes import change_sentence, regressed_ops
from cplxdiag.report.wording.phrases import listed

# Unless all are asked for, so many are printed with their code.
_IN_FULL = 4
_SECTIONS = {
    Fault.FAILS: "Failures on ordinary operands",
    Fault.IMPRECISE: "Large errors on ordinary operands",
    Fault.NEIGHBOURS: "Results that depend on other elements",
    Fault.EXTREMES: "Failures at huge or tiny magnitudes",
    Fault.SPECIALS: "Failures at infinities, NaN and poles",
    Fault.SIGNS: "Zeros with the wrong sign",
    Fault.POSITION: "Results that depend on the place in the array",
    Fault.C11: "Special values of C11, which C23 changed",
}
_WHERE = {
    Fault.FAILS: " on ordinary operands",
    Fault.IMPRECISE: " on ordinary operands",
    Fault.EXTREMES: " at extreme magnitudes",
    Fault.SPECIALS: " at special values",
}

Found = tuple[OpResult, Finding]


def findings_document(audit: Audit, in_full: bool) -> Document:
    findings = audit.findings
    if not findings:
        return [Paragraph("No findings.")] * any(result.samples for result in audit.results)
    shown = findings
    if not in_full and len(findings) > _IN_FULL:
        findings = _in_one_dtype(findings)
        shown = _one_an_op(findings)[:_IN_FULL]
    others = [found for found in findings if not any(found is each for each in shown)]
    document: Document = []
    for number, (result, finding) in enumerate(shown, start=1):
        title = f"{_library(audit, result)}{result.op} in {result.dtype} {_phrase(result, finding)}"
        document.append(Heading(f"{number}. {title}{_WHERE.get(finding.fault, '')}"))
        share = f" {finding.cases:,} of {result.samples:,} cases are like it."
        document += _evidence(result, finding, share * (not finding.dependence))
    for fault, title in _SECTIONS.items():
        if rest := [found for found in others if found[1].fault is fault]:
            document += [Heading(title), _brief(audit, rest)]
    if (total := len(audit.findings)) > len(shown):
        hint = f"--detail prints all {total} findings, each with its cause and code that shows it."
        document.append(Paragraph(hint, "dim"))
    return document


def changes_document(audit: Audit, comparison: Comparison, in_full: bool) -> Document:
    checked = sum(bool(result.samples) for result in audit.results)
    verdict = f"Nothing is worse than in the baseline, in {checked} checks of an op in a dtype."
    if comparison.regressions:
        verdict = f"Worse than in the baseline: {regressed_ops(audit)}."
    document: Document = [Paragraph(verdict, "bold red" if comparison.regressions else "bold")]
    if differences := [
        f"{name} was {before or 'not recorded'} and is {after or 'not recorded'}"
        for name, (before, after) in comparison.environment.items()
    ]:
        document.append(Paragraph(printable(f"The environment differs: {'; '.join(differences)}.")))

    def sentence(change: Change, is_regression: bool) -> str:
        return _library(audit, change.result) + change_sentence(change, is_regression)

    for number, change in enumerate(comparison.regressions, start=1):
        document.append(Heading(f"{number}. {sentence(change, True)}"))
        if change.finding and (in_full or number <= _IN_FULL):
            document += _evidence(change.result, change.finding)
    if better := [Row([sentence(change, False)]) for change in comparison.improvements]:
        hint = "To hold on to them, save this audit with --json as the new baseline."
        document += [Heading("Improvements"), Grid((), "~", better)]
        document += [Paragraph(hint, "dim")] * (not comparison.regressions)
    return document


def _library(audit: Audit, result: OpResult) -> str:
    return f"{library_name(audit, result.backend)}: " * (len(audit.environment.libraries) > 1)


def _phrase(result: OpResult, finding: Finding) -> str:
    return fault_phrase(finding, result.setting.fmt)


def _evidence(result: OpResult, finding: Finding, remark: str = "") -> Document:
    lines = reproducer(result, finding) or [finding_command(result, finding)]
    return [Paragraph(finding_sentence(result.setting, finding) + remark), code(*lines)]


def _in_one_dtype(findings: list[Found]) -> list[Found]:
    """A fault that an op has in several dtypes, in the narrowest, where operands are shortest."""

    def key(result: OpResult, finding: Finding) -> tuple[object, ...]:
        return result.backend, result.op, finding.fault, finding.case.score.status

    widest_first = sorted(findings, key=lambda found: -found[0].setting.fmt.bits)
    narrowest = {key(*found): found for found in widest_first}
    return [narrowest[each] for each in dict.fromkeys(key(*found) for found in findings)]


def _one_an_op(findings: list[Found]) -> list[Found]:
    firsts: dict[tuple[str, str], Found] = {}
    for found in findings:
        firsts.setdefault((found[0].backend, found[0].op), found)
    return list(firsts.values())


def _brief(audit: Audit, findings: list[Found]) -> Grid | Paragraph:
    """A line for each op if the operands are finite. Of lesser faults, only the ops are named."""
    if findings[0][1].fault > Fault.EXTREMES:
        ops: dict[str, dict[str, None]] = {}
        for result, _ in findings:
            ops.setdefault(_library(audit, result), {})[result.op] = None
        return Paragraph(" ".join(f"{name}{listed(list(each))}." for name, each in ops.items()))
    rows = [
        Row(
            [
                _library(audit, result) + result.dtype,
                f"{call_text(result.setting, finding.case.operands)} {_phrase(result, finding)}",
            ]
        )
        for result, finding in _one_an_op(findings)
    ]
    return Grid((), "<~", rows)
