"""The backends command."""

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
from cplxdiag.cli.output import check_detail, write_result


@click.command(
    cls=Command,
    epilog=Command.examples(
        "backends --op div", "backends zarch --op div", "backends accurate --emit c"
    ),
)
@click.argument("name", required=False, shell_complete=completing("backends.registry", "BACKENDS"))
@op_option(None)
@click.option("--detail", is_flag=True, help="Say what each backend is, and how it is known.")
@mode_options
@format_options
@emit_option
def backends(
    name: str | None,
    detail: bool,
    form: str | None,
    as_json: bool,
    emit: str | None,
    **options: Any,
) -> None:
    """The catalogue, or one backend's formulas, source and evidence."""
    from cplxdiag.api.backends import describe_backend, list_backends

    form = chosen_format(form, as_json, emit)
    if emit and name is None:
        raise click.UsageError(f"--emit {emit} needs a backend's name.")
    check_detail(detail, form)
    result = list_backends(**options) if name is None else describe_backend(name, **options)
    write_result(result, form, detail=detail)
