"""An audit, for people: a row an op, and then the findings, most serious first."""

from collections.abc import Sequence

from cplxdiag.auditing.cases import ordinary_span
from cplxdiag.auditing.faults import Fault
from cplxdiag.auditing.results import MISSING, OTHER_DTYPE, Audit, OpResult
from cplxdiag.report.text.audit_findings import changes_document, findings_document
from cplxdiag.report.text.cells import STARRED
from cplxdiag.report.text.document import (
    BREAK,
    Document,
    Grid,
    Heading,
    Paragraph,
    Row,
    Styled,
    Words,
)
from cplxdiag.report.wording.audit import audited_text, host_text, library_name
from cplxdiag.report.wording.audit_findings import VERDICT_MEANINGS
from cplxdiag.report.wording.phrases import brief_figure, listed, percent, short_number

_STYLES = {
    Fault.FAILS.label: "bold red",
    Fault.IMPRECISE.label: "bold yellow",
    Fault.NEIGHBOURS.label: "bold yellow",
    Fault.EXTREMES.label: "yellow",
    Fault.OK.label: "green",
    MISSING: "dim",
}
_WORST, _SHARE = f"worst {BREAK}rel_u", "fails"
# How many verdicts fit 80 columns beside each figure, and beside none.
_FIGURES, _ACROSS = {_WORST: 2, _SHARE: 3}, 5


def audit_document(audit: Audit, detail: bool = False, in_full: bool = False) -> Document:
    """Against a baseline, only the changes are news. `in_full` is for every finding."""
    interrupted = "PARTIAL, as it was interrupted. " * audit.partial
    document: Document = [
        Heading(f"{interrupted}Audit of {audited_text(audit)}"),
        Paragraph(host_text(audit), "dim"),
    ]
    if audit.comparison:
        document += changes_document(audit, audit.comparison, in_full)
        if not detail:
            return document
    return [*document, *_tables(audit), *_legend(audit), *findings_document(audit, in_full)]


def _tables(audit: Audit) -> Document:
    """One library has its dtypes side by side. Several have a table for each dtype."""
    backends = list(audit.environment.libraries)
    dtypes = list(dict.fromkeys(result.dtype for result in audit.results))
    if len(backends) == 1:
        return [_grid(audit, "op", {dtype: (backends[0], dtype) for dtype in dtypes})]
    groups = [backends[start : start + _ACROSS] for start in range(0, len(backends), _ACROSS)]
    return [
        _grid(audit, dtype, {library_name(audit, name): (name, dtype) for name in group})
        for dtype in dtypes
        for group in groups
    ]


def _grid(audit: Audit, corner: str, columns: dict[str, tuple[str, str]]) -> Grid:
    """`columns` has the backend and dtype under each title."""
    found = {(result.op, result.backend, result.dtype): result for result in audit.results}
    ops = list(dict.fromkeys(result.op for result in audit.results))
    header, align = [corner], "<"
    rows: list[list[Words]] = [[op] for op in ops]
    for title, column in columns.items():
        results = [found.get((op, *column)) for op in ops]
        is_checked = any(result and result.samples for result in results)
        figures = [name for name, most in _FIGURES.items() if is_checked and len(columns) <= most]
        header += [title, *figures]
        align += "<" + ">" * len(figures)
        for row, result in zip(rows, results, strict=True):
            row += _cells(result, figures)
    return Grid(header, align, list(map(Row, rows)))


def _cells(result: OpResult | None, figures: Sequence[str]) -> list[Words]:
    """An interrupted audit may lack a result."""
    blank = [""] * len(figures)
    if not result:
        return ["", *blank]
    verdict = Styled(result.verdict + "*" * _is_unchecked(result), _STYLES.get(result.verdict, ""))
    if not result.samples:
        return [verdict, *blank]
    cells = {
        _WORST: brief_figure(result.worst_rel_u, result.setting.fmt),
        _SHARE: percent(result.failures, result.samples) if result.failures else "0",
    }
    return [verdict, *(cells[name] for name in figures)]


def _is_unchecked(result: OpResult) -> bool:
    return bool(result.model and result.model.backend.evidence_of(result.op).is_unchecked)


def _legend(audit: Audit) -> Document:
    verdicts = {result.verdict for result in audit.results}
    meanings = [f"{word}: {text}" for word, text in VERDICT_MEANINGS.items() if word in verdicts]
    lines = [f"A verdict is the op's most serious fault. {'; '.join(meanings)}."] * bool(meanings)
    if samples := [result.samples for result in audit.results if result.samples]:
        widest = max((result.setting.fmt for result in audit.results), key=lambda fmt: fmt.bits)
        low, high = (short_number(end, 2) for end in ordinary_span(widest))
        lines.append(
            f"Ordinary operands have parts that are 0 or of size {low} to {high}, and the worst "
            "rel_u is on those. "
            f"The share that fails is of about {round(min(samples), -3) or min(samples):,} cases "
            "an op, most of them hard. Observed, not proven."
        )
    lines += [STARRED] * any(map(_is_unchecked, audit.results))
    return [Paragraph(line, "dim") for line in [*lines, *_notes(audit)]]


def _notes(audit: Audit) -> list[str]:
    """Each note once, with the ops that it is about."""
    ops: dict[tuple[str, str], dict[str, None]] = {}
    for result in audit.results:
        for note in result.notes if result.verdict not in (MISSING, OTHER_DTYPE) else ():
            ops.setdefault((library_name(audit, result.backend), note), {})[result.op] = None
    several = len(audit.environment.libraries) > 1
    return [
        f"{f'{name}, ' * several}{listed(list(names))}: {note}"
        for (name, note), names in ops.items()
    ]
