"""A file of cases, for people."""

from cplxdiag.reference.status import Status
from cplxdiag.report.text.cells import footnotes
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
from cplxdiag.report.text.findings import findings_document
from cplxdiag.report.text.fusions import fusions_document, near_document
from cplxdiag.report.text.live import match_grid
from cplxdiag.report.text.standings import ill_conditioned_note, legend, name_cell, twins_note
from cplxdiag.report.wording.phrases import brief_figure, some_of, title
from cplxdiag.report.wording.remarks import remark_sentences
from cplxdiag.report.wording.verdict import verdict_sentences
from cplxdiag.sweep.statistics.results import Example, Result
from cplxdiag.sweep.table import TableSummary
from cplxdiag.sweep.verdict.verdict import Verdict, table_verdict


def table_document(summary: TableSummary) -> Document:
    table, setting, verdict = summary.table, summary.table.setting, table_verdict(summary)
    document: Document = [
        Heading(f"{title(setting)}: {_row_count(table.rows)}"),
        Paragraph(" ".join(verdict_sentences(verdict, "rows") + _origin(summary))),
        *map(Paragraph, remark_sentences(table.remarks)),
        _grid(summary, verdict),
        *twins_note(verdict),
        *legend(verdict),
        *footnotes(setting, table.models),
        *ill_conditioned_note(verdict, "rows"),
    ]
    if summary.observed and summary.matches[0].rows:
        document += [
            Heading("Which formula gave the observed results"),
            match_grid(setting, summary.matches, table.rows),
        ]
    if summary.observed:
        document += near_document(summary.near, summary.matches[0].share)
    document += fusions_document(summary.fusions)
    return document + findings_document(
        verdict, place=lambda case: f"row {_place(summary, case, 'line ')}: "
    )


def _origin(summary: TableSummary) -> list[str]:
    if not summary.observed:
        return []
    nearest, rows = summary.matches[0], summary.table.rows
    if nearest.rows < rows and summary.near and summary.near[0].share == 1:
        return [f"The observed results are near those of {some_of(summary.near[0].names)}."]
    if nearest.rows < rows:
        return [
            f"No formula here gives {'all' if nearest.rows else 'any'} of the observed results."
        ]
    return [f"Every observed result is that of {some_of(nearest.names, longest=60)}."]


def _grid(summary: TableSummary, verdict: Verdict) -> Grid:
    observed = [verdict.subject] if summary.observed else []
    rows = []
    for standing in (*observed, *verdict.standings):
        result = standing.typical
        worst, failures = _worst_example(result), result.avoidable_failures
        cells: list[Words] = [name_cell(verdict, standing), f"{result.status[Status.CORRECT]:,}"]
        cells.append(Styled(f"{failures:,}", "red" if failures else ""))
        cells += [brief_figure(error, verdict.setting.fmt) for error in standing.worst_errors]
        cells += [_place(summary, worst), _status(worst)] if worst else ["", ""]
        rows.append(Row(cells))
    place = f"worst {BREAK}row" + " (line)" * (summary.table.lines is not None)
    errors = f"worst {BREAK}ulp", f"worst {BREAK}rel_u"
    return Grid(("backend", "correct", "failed", *errors, place, "its status"), "<>>>>><", rows)


def _row_count(rows: int) -> str:
    return "1 row" if rows == 1 else f"{rows:,} rows, counted from 1"


def _worst_example(result: Result) -> Example | None:
    cases = result.worst.values()
    return max(
        cases, key=lambda case: (case.is_avoidable_failure, case.score.badness), default=None
    )


def _status(case: Example) -> str:
    return "ill-conditioned" if case.ill_conditioned else case.score.status.label


def _place(summary: TableSummary, case: Example, unit: str = "") -> str:
    assert case.row is not None
    row, *line = summary.table.place(case.row).values()
    return f"{row} ({unit}{line[0]})" if line else str(row)
