"""sweep."""

from collections.abc import Sequence
from typing import Any

import click

from cplxdiag.cli.cases import fusions_option
from cplxdiag.cli.options import (
    Command,
    backend_options,
    chosen_format,
    complete_backend,
    completing,
    format_options,
    limit_options,
    op_option,
)
from cplxdiag.cli.output import LimitExceeded, check_detail, progress_bar, write_result
from cplxdiag.errors import InputError, quoted


@click.command(
    cls=Command,
    epilog=Command.examples(
        "sweep --op lerp",
        "sweep --dtype complex64 --only-fails zarch --map",
        "sweep --formula old.cpp:f --formula new.cpp:f --against old.cpp",
        "sweep --op mul --range 1e-9:1e9 -n 1e7 --search --max-rel-u 3",
    ),
)
@op_option("div")
@backend_options
@click.option(
    "-n", "--samples", metavar="N", help="For each distribution: 1e6, or fewer for slow ops."
)
@click.option("--seed", type=int, help="The same seed gives the same results. 0 by default.")
@click.option(
    "--dist",
    multiple=True,
    metavar="NAMES",
    shell_complete=completing("sweep.sampling.distributions", "DISTRIBUTIONS"),
    help="Any of unit, wide, cancel and edge. All by default.",
)
@click.option(
    "--range",
    "ranges",
    multiple=True,
    metavar="[NAME=]LO:HI",
    help="Limit the magnitude of operands' parts.",
)
@click.option("--fix", multiple=True, metavar="NAME=VALUE", help="Hold an operand at one value.")
@click.option("--exhaustive", is_flag=True, help="Try all 2^32 values of one complex32 operand.")
@click.option("--search", is_flag=True, help="Follow the sampling with a directed search.")
@click.option(
    "--only-fails",
    metavar="BACKEND",
    shell_complete=complete_backend,
    help="Find cases that this backend alone fails.",
)
@click.option(
    "--against",
    metavar="NAME",
    shell_complete=complete_backend,
    help="Judge the other rows against this one.",
)
@click.option(
    "--save-cases",
    type=click.Path(readable=False),
    help="Write hard inputs and their exact results as .csv or .npz.",
)
@click.option(
    "--budget", metavar="N", help="Evaluations of a search, for each backend and distribution."
)
@click.option("--advice/--no-advice", default=True, help="Find a safe range and a tolerance.")
@click.option(
    "--detail", is_flag=True, help="Add each distribution's figures and every worst case."
)
@click.option(
    "--map", "maps", is_flag=True, help="Draw errors by magnitude, and in a function's plane."
)
@click.option(
    "--axes", multiple=True, metavar="A,B", help="What a map is drawn over, as in x,y or z.re,z.im."
)
@click.option(
    "--plot",
    type=click.Path(readable=False),
    help="Write maps and distributions as .png, .svg or .pdf.",
)
@click.option(
    "--engine",
    default="auto",
    metavar="ENGINE",
    shell_complete=completing("engines.selection", "ENGINES"),
    help="auto, numpy or compiled. Their results are the same.",
)
@click.option("--jobs", metavar="N", help="Threads or processes. One a core by default.")
@click.option("--scheduler", metavar="ADDRESS", help="Run the samples on a Dask cluster.")
@fusions_option
@limit_options
@format_options
def sweep(
    ranges: Sequence[str],
    fix: Sequence[str],
    detail: bool,
    maps: bool,
    plot: str | None,
    max_ulp: float | None,
    max_rel_u: float | None,
    form: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Which backend to trust, on what range and to what tolerance."""
    from pathlib import Path

    from cplxdiag.api.sweeps import EVERY_OPERAND, run_sweep
    from cplxdiag.reference.limits import Limits
    from cplxdiag.report.plot import check_plot_path, write_plot
    from cplxdiag.report.wording.gate import results_offence

    limits, form = Limits(max_ulp, max_rel_u).checked(), chosen_format(form, as_json)
    if form == "csv" and (maps or options["only_fails"] or (options["axes"] and not plot)):
        raise InputError("CSV has no place for a map or for the cases of --only-fails. Use --json.")
    check_detail(detail, form)
    if plot:
        check_plot_path(Path(plot))
    bounds = {
        name: _bounds(text) for name, text in _by_name("--range", ranges, EVERY_OPERAND).items()
    }
    with progress_bar() as progress:
        result = run_sweep(
            ranges=bounds,
            fix=_by_name("--fix", fix),
            maps=maps or bool(plot),
            progress=progress,
            **options,
        )

    write_result(
        result if maps or not plot else result._replace(maps=[], plane=None), form, detail=detail
    )
    if result.partial:
        raise KeyboardInterrupt
    if plot:
        write_plot(result, Path(plot))
    if offence := results_offence(
        result.plan.setting, result.results, limits, bool(options["backends"])
    ):
        raise LimitExceeded(offence)


def _by_name(option: str, texts: Sequence[str], default: str = "") -> dict[str, str]:
    values = {}
    for text in texts:
        name, _, value = text.partition("=") if "=" in text else (default, "", text)
        if not name.strip():
            raise InputError(
                f"{option} takes an operand's name, then = and a value, not {quoted(text.strip())}."
            )
        if name.strip() in values:
            raise InputError(f"{option} is given twice for the same operand.")
        values[name.strip()] = value
    return values


def _bounds(text: str) -> tuple[str, str]:
    if text.count(":") != 1:
        raise InputError(f"--range takes LO:HI, as in 1e-3:1e3, not {quoted(text.strip())}.")
    low, high = text.split(":")
    return low.strip(), high.strip()
