"""A file of cases, for people."""

from collections.abc import Sequence

from cplxdiag.backends.backend import Role
from cplxdiag.ops.setting import Setting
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
    Verbatim,
    Words,
)
from cplxdiag.report.text.live import match_grid
from cplxdiag.report.wording.commands import replay
from cplxdiag.report.wording.phrases import figure, marked, title
from cplxdiag.report.wording.remarks import remark_sentences
from cplxdiag.sweep.statistics.results import Example, Result
from cplxdiag.sweep.table import TableSummary


def table_document(summary: TableSummary) -> Document:
    table, setting = summary.table, summary.table.setting
    rows = []
    results = sorted(
        summary.results, key=lambda result: (result.failures, -result.status[Status.CORRECT])
    )
    results = [summary.observed, *results] if summary.observed else results
    for result in results:
        worst = _worst_example(result)
        cells: list[Words] = [
            marked(result.model.backend, setting.op.name),
            f"{result.status[Status.CORRECT]:,}",
        ]
        cells += [Styled(f"{result.failures:,}", "bold red" if result.failures else "")]
        cells += [figure(result.ulp.max), figure(result.rel_u.max)]
        cells += [_place(summary, worst), worst.score.status.label] if worst else ["", ""]
        rows.append(Row(cells))
    place = "worst row" if table.lines is None else f"worst row {BREAK}(line)"
    header = (
        "backend",
        "correct",
        "failed",
        f"ulp {BREAK}max",
        f"rel_u {BREAK}max",
        place,
        "its status",
    )
    document: Document = [
        Heading(f"{title(setting)}: {_row_count(table.rows)}"),
        Grid(header, "<>>>>><", rows),
    ]
    document += footnotes(setting, table.models)
    document += map(Paragraph, remark_sentences(table.remarks))
    if summary.observed:
        document += [
            Heading("Which formula gave the observed results"),
            match_grid(setting, summary.matches, table.rows),
        ]
    return document + _worst_rows(summary, setting, results)


def _row_count(rows: int) -> str:
    return "1 row" if rows == 1 else f"{rows:,} rows, counted from 1"


def _worst_example(result: Result) -> Example | None:
    return max(result.worst.values(), key=lambda case: case.score.badness, default=None)


def _place(summary: TableSummary, case: Example) -> str:
    assert case.row is not None
    row, *line = summary.table.place(case.row).values()
    return f"{row} ({line[0]})" if line else str(row)


def _worst_rows(summary: TableSummary, setting: Setting, results: Sequence[Result]) -> Document:
    places: dict[str, str] = {}
    for result in results:
        if case := _worst_example(result):
            # The whole catalogue is replayed anyway, but nothing that is the user's own.
            backend = result.model.backend
            own = [backend] if backend.role is Role.YOURS else []
            places.setdefault(
                replay(setting, case.operands, own, case.value), _place(summary, case)
            )
    lines: list[list[Words]] = [
        [command, Styled(f"  # row {place}", "dim")] for command, place in places.items()
    ]
    return [Heading("Replay the worst rows"), Verbatim(lines)] if lines else []
