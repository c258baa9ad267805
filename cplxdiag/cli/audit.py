"""audit."""

from typing import Any

import click

from cplxdiag.cli.options import (
    Command,
    chosen_format,
    complete_backend,
    completing,
    format_options,
)
from cplxdiag.cli.output import check_detail, progress_bar, write_result


class Regressed(Exception):
    """These ops are worse than in the baseline."""


@click.command(
    cls=Command,
    epilog=Command.examples(
        "audit --live torch",
        "audit --live numpy -b torch-mps --op log1p,acos --format markdown",
        "audit --live numpy --json > baseline.json",
        "audit --live numpy --baseline baseline.json",
    ),
)
@click.option(
    "--live",
    multiple=True,
    metavar="LIBRARY",
    help="numpy, torch, torch:cuda, jax.numpy or another array module, cmath, or FILE.py with "
    "a function for each op, which is run. May be repeated.",
)
@click.option(
    "-b",
    "--backend",
    "backends",
    multiple=True,
    metavar="NAMES",
    shell_complete=complete_backend,
    help="Backends of the catalogue, which need no hardware: names, a comma list or a pattern.",
)
@click.option(
    "--op",
    multiple=True,
    metavar="OPS",
    shell_complete=completing("ops.registry", "OPS"),
    help="A comma list. All by default.",
)
@click.option(
    "--dtype",
    multiple=True,
    metavar="DTYPES",
    shell_complete=completing("formats.floats", "DTYPES"),
    help="A comma list. complex64 and complex128 by default.",
)
@click.option("--seed", type=int, help="The same seed gives the same cases. 0 by default.")
@click.option(
    "--baseline",
    type=click.Path(readable=False),
    help="Repeat an earlier audit --json, and exit 1 if anything got worse.",
)
@click.option("--cflags", metavar="FLAGS", help="Flags for the compiler, for --live FILE.cpp:NAME.")
@click.option(
    "--plot", type=click.Path(readable=False), help="Write every op's map as .png, .svg or .pdf."
)
@click.option("--detail", is_flag=True, help="Print every finding in full, as Markdown does.")
@format_options
def audit(plot: str | None, detail: bool, form: str | None, as_json: bool, **options: Any) -> None:
    """Every op of a library, checked afresh or against a baseline."""
    from pathlib import Path

    from cplxdiag.api.audit import audit
    from cplxdiag.report.plot import check_plot_path, write_plot
    from cplxdiag.report.wording.changes import regressed_ops

    form = chosen_format(form, as_json)
    check_detail(detail, form)
    if plot:
        check_plot_path(Path(plot))
    with progress_bar() as progress:
        result = audit(maps=bool(plot), progress=progress, **options)
    write_result(result, form, detail=detail, in_full=detail or form == "markdown")
    if result.partial:
        raise KeyboardInterrupt
    if plot:
        write_plot(result, Path(plot))
    if result.regressions:
        raise Regressed(regressed_ops(result))
