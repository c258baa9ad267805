"""The cases most worth replaying, and what to do about them, for people."""

from collections.abc import Callable, Sequence

from cplxdiag.ops.setting import Setting
from cplxdiag.report.text.document import Document, Paragraph, Styled, Verbatim, Words, code
from cplxdiag.report.wording.commands import array_replay, replay
from cplxdiag.report.wording.phrases import FAILURE_PHRASES, figure
from cplxdiag.report.wording.remedy import emit_command, remedy_text
from cplxdiag.sweep.statistics.results import Example
from cplxdiag.sweep.verdict.findings import Finding
from cplxdiag.sweep.verdict.verdict import Verdict


def findings_document(
    verdict: Verdict, most: int | None = None, place: Callable[[Example], str] = lambda case: ""
) -> Document:
    """`place` says where a case is, in words that start its caption."""
    failures = verdict.findings[:most]
    shown = [*failures, *filter(None, [verdict.ill_conditioned])]
    if not shown:
        return []
    lines = [
        line for found in shown for line in finding_lines(verdict.setting, found, place(found.case))
    ]
    document: Document = [Paragraph("To replay:"), Verbatim(lines)]
    if remedy := verdict.remedy:
        text = remedy_text([remedy], "both failures" if len(failures) > 1 else "that failure")
        document += [Paragraph(text), code(emit_command(verdict.setting, remedy))]
    return document


def finding_lines(setting: Setting, found: Finding, place: str = "") -> list[Sequence[Words]]:
    """A comment that says what went wrong, and the command that shows it."""
    backend, case = found.model.backend, found.case
    in_array = array_replay(setting, backend, case.array)
    command = in_array or replay(setting, case.operands, [backend], case.value)
    return [[Styled(f"# {place}{_caption(found)}", "dim")], [command]]


def _caption(found: Finding) -> str:
    name, score = found.model.name, found.case.score
    cause = f": {found.cause.short}" if found.cause else ""
    if found.case.ill_conditioned:
        return f"ill-conditioned, so no failure of {name}{cause}"
    if score.status.is_failure:
        alike = f", as {found.alike.name} does" if found.alike else ""
        return f"{name} {FAILURE_PHRASES[score.status]}{alike}{cause}"
    return f"{name} has its worst rel_u, {figure(score.rel_u)}"
