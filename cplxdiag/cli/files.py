"""compare --input."""

from typing import Any

import click

from cplxdiag.cli.options import chosen_format
from cplxdiag.cli.output import LimitExceeded, write_result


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
    from cplxdiag.report.wording.gate import results_offence
    from cplxdiag.report.wording.remarks import check_no_results_ignored, remark_sentences
    from cplxdiag.sweep.table import summarize_table

    limits, form = Limits(max_ulp, max_rel_u).checked(), chosen_format(form, as_json)
    streamed = form in ("jsonl", "csv")
    table = read_table(op, path, **options)
    if limits.given and table.observed is None:
        check_no_results_ignored(table.remarks)
    offence = None
    # The gate may refuse, so it comes before any output.
    if limits.given or not streamed:
        summary = summarize_table(table)
        results = [*summary.results, *filter(None, [summary.observed])]
        offence = results_offence(table.setting, results, limits, bool(options["backends"]))
    if streamed:
        for sentence in remark_sentences(table.remarks):
            click.echo(sentence, err=True)
    write_result(table if streamed else summary, form)
    if offence:
        raise LimitExceeded(offence)
