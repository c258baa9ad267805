"""compare --input."""

from typing import Any

from cplxdiag.cli.options import (
    chosen_format,
)
from cplxdiag.cli.output import LimitExceeded, write, write_document, write_records


def many_cases(
    op: str,
    path: str,
    max_ulp: float | None,
    max_rel_u: float | None,
    form: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    from cplxdiag.api.files import read_table
    from cplxdiag.reference.limits import Limits
    from cplxdiag.report.json.streams import csv_lines, jsonl_lines
    from cplxdiag.report.json.table import table_json
    from cplxdiag.report.text.table import table_document
    from cplxdiag.report.wording.gate import results_offence
    from cplxdiag.sweep.table import summarize_table

    limits, form = Limits(max_ulp, max_rel_u).checked(), chosen_format(form, as_json)
    table = read_table(op, path, **options)
    if form in ("jsonl", "csv"):
        write(csv_lines(table) if form == "csv" else jsonl_lines(table))
        if not limits.given:
            return
    summary = summarize_table(table)
    if form == "json":
        write_records([table_json(summary)], form)
    elif form in ("table", "markdown"):
        write_document(table_document(summary), form)
    results = [*summary.results, *filter(None, [summary.observed])]
    if offence := results_offence(table.setting, results, limits):
        raise LimitExceeded(offence)
