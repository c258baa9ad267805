"""backends."""

from typing import Any

import click

from cplxdiag.cli.options import (
    Command,
    chosen_format,
    completing,
    emit_option,
    format_options,
    mode_options,
    op_option,
)
from cplxdiag.cli.output import write, write_document, write_records


@click.command(
    cls=Command,
    epilog=Command.examples(
        "backends --op div", "backends zarch --op div", "backends accurate --emit c"
    ),
)
@click.argument("name", required=False, shell_complete=completing("backends.registry", "BACKENDS"))
@op_option(None)
@mode_options
@format_options
@emit_option
def backends(
    name: str | None, form: str | None, as_json: bool, emit: str | None, **options: Any
) -> None:
    """The catalogue, or one backend's formulas, source and evidence."""
    from cplxdiag.api.backends import describe_backend, list_backends
    from cplxdiag.report.c_program import c_functions
    from cplxdiag.report.csv import backend_rows
    from cplxdiag.report.json.backends import catalogue_json, description_json
    from cplxdiag.report.text.backends import catalogue_document, description_document

    form = chosen_format(form, as_json, emit)
    if name is None:
        if emit:
            raise click.UsageError("--emit c needs a backend's name.")
        catalogue = list_backends(**options)
        document, record = catalogue_document(catalogue), catalogue_json(catalogue)
    else:
        description = describe_backend(name, **options)
        if emit:
            write([c_functions(description)])
            return
        document, record = description_document(description), description_json(description)
    if form in ("table", "markdown"):
        write_document(document, form)
    else:
        entries = record.get("backends", [record])
        write_records(
            {"json": [record], "jsonl": entries, "csv": backend_rows(entries)}[form], form
        )
