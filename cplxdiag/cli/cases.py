"""div, lerp and compare."""

from typing import Any

import click

from cplxdiag.cli.files import many_cases
from cplxdiag.cli.options import (
    Command,
    backend_options,
    chosen_format,
    emit_option,
    format_options,
    limit_options,
    op_option,
    together,
)
from cplxdiag.cli.output import LimitExceeded, write_result

fusions_option = click.option(
    "--fusions", is_flag=True, help="Try the ways in which a compiler may fuse products."
)

_case_options = together(
    backend_options,
    click.option("--explain", is_flag=True, help="Show each step, and which one did the damage."),
    click.option("--observed", metavar="VALUE", help="Score a result, and name what gives it."),
    fusions_option,
    limit_options,
    format_options,
    emit_option,
)


@click.command(
    cls=Command,
    epilog=Command.examples(
        "div 1e300+1j 1e-300j", "div --dtype complex64 2e38 0.5+0.5j --explain"
    ),
)
@click.argument("operands", nargs=-1, metavar="X Y")
@_case_options
def div(**options: Any) -> None:
    """One quotient under each backend."""
    _one_case("div", grouped=False, **options)


@click.command(cls=Command, epilog=Command.examples("lerp 1e8 1+2j 0.7 --dtype complex64"))
@click.argument("operands", nargs=-1, metavar="START END WEIGHT")
@_case_options
def lerp(**options: Any) -> None:
    """One interpolation under each backend."""
    _one_case("lerp", grouped=False, **options)


@click.command(
    cls=Command,
    epilog=Command.examples(
        "compare --op asin --dtype complex64 1e4j",
        "compare 1+3j 1+3j --observed '(1,-1.66533e-17)'",
        "compare --op mul --input cases.csv",
    ),
)
@click.argument("operands", nargs=-1)
@op_option("div")
@click.option(
    "--input",
    "path",
    type=click.Path(readable=False),
    help="Many cases: CSV, TSV, .npy, .npz, or - for stdin.",
)
@_case_options
def compare(op: str, path: str | None, **options: Any) -> None:
    """Any op under every known backend, grouped by equal bits."""
    if path is None:
        _one_case(op, grouped=True, **options)
        return
    for name in ("operands", "explain", "observed", "emit"):
        if options.pop(name) not in (None, False, ()):
            what = "an operand" if name == "operands" else f"--{name}"
            raise click.UsageError(f"{what} is for a single case, and does not go with --input.")
    many_cases(op, path, **options)


def _one_case(
    op: str,
    grouped: bool,
    operands: tuple[str, ...],
    backends: tuple[str, ...],
    max_ulp: float | None,
    max_rel_u: float | None,
    form: str | None,
    as_json: bool,
    emit: str | None,
    **options: Any,
) -> None:
    from cplxdiag.api.cases import compare
    from cplxdiag.backends.registry import DEFAULT_NAMES
    from cplxdiag.reference.limits import Limits
    from cplxdiag.report.wording.gate import case_offence

    limits, form = Limits(max_ulp, max_rel_u).checked(), chosen_format(form, as_json, emit)
    if emit and (options["explain"] or options["observed"] is not None):
        raise click.UsageError("--emit prints only code, so --explain and --observed do not apply.")
    unasked = ("all",) if grouped else DEFAULT_NAMES
    case = compare(op, *operands, backends=backends or unasked, **options)
    write_result(case, form, grouped=grouped)
    if offence := case_offence(case, limits, backends_named=bool(backends)):
        raise LimitExceeded(offence)
