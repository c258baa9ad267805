"""Options that several commands share."""

from collections import Counter
from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Any, TypeVar

import click

from cplxdiag.cli.output import stdout_reserved
from cplxdiag.emit.languages import LANGUAGES

F = TypeVar("F", bound=Callable[..., Any])

FORMATS = ("table", "json", "jsonl", "csv", "markdown")


class Command(click.Command):
    """Takes -1+2j for a number, and still reports a mistyped option as one."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if any(word.startswith("-") and not word.startswith("--") for word in args):
            from cplxdiag.inputs.literals import looks_like_number

            args = [f" {word}" if looks_like_number(word) else word for word in args]
        if not ctx.resilient_parsing:
            self._refuse_repeats(ctx, args)
        return super().parse_args(ctx, args)

    def _refuse_repeats(self, ctx: click.Context, args: list[str]) -> None:
        """click would keep the last value of an option, and drop the others in silence."""
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for option, count in Counter(given).items():
            is_switch = getattr(option, "is_flag", False) and not option.secondary_opts
            if count > 1 and not (option.multiple or is_switch):
                name = " or ".join([option.opts[-1], *option.secondary_opts])
                raise click.UsageError(f"{name} is given {count} times, but takes one value.")

    def invoke(self, ctx: click.Context) -> Any:
        from cplxdiag.formats.environment import default_environment

        with default_environment(), stdout_reserved():
            return super().invoke(ctx)

    @staticmethod
    def examples(*commands: str) -> str:
        return "\n".join(["\b", "Examples:", *(f"  cplxdiag {command}" for command in commands)])


def completing(module: str, table: str, *more: str) -> Callable[..., list[str]]:
    """Shell completion from one of the package's tables of names."""

    def complete(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
        names: Iterable[str] = getattr(import_module(f"cplxdiag.{module}"), table)
        done, comma, start = typed.rpartition(",")
        return [done + comma + name for name in (*names, *more) if name.startswith(start)]

    return complete


complete_backend = completing("backends.registry", "BACKENDS", "all")


def together(*decorators: Callable[[F], F]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def op_option(default: str | None) -> Callable[[F], F]:
    return click.option(
        "--op",
        default=default,
        show_default=True,
        metavar="OP",
        shell_complete=completing("ops.registry", "OPS"),
        help="div, mul, lerp, add, reciprocal, sqrt, log, asin and more.",
    )


mode_options = together(
    click.option(
        "--dtype",
        metavar="DTYPE",
        shell_complete=completing("formats.floats", "DTYPES"),
        help="complex128 (the default), complex64 or complex32.",
    ),
    click.option("--ftz", is_flag=True, help="Flush subnormals to zero at every step."),
    click.option("--opmath", is_flag=True, help="Compute in the next wider format; round once."),
    click.option(
        "--formula",
        "formulas",
        multiple=True,
        metavar="FILE:NAME",
        help="Add a function of your own, in C, C++, CUDA, Metal, LLVM IR or Python. "
        "A Python file is run.",
    ),
    click.option(
        "--target",
        metavar="MACHINE",
        shell_complete=completing("kernels.targets", "TARGETS"),
        help="Read source for x86-64, x86-64-v3, arm64, arm64-macos, ppc64le or s390x. "
        "The default is this machine.",
    ),
    click.option("--cflags", metavar="FLAGS", help="Flags for the compiler, such as '-I include'."),
)

backend_options = together(
    click.option(
        "-b",
        "--backend",
        "backends",
        multiple=True,
        metavar="NAMES",
        shell_complete=complete_backend,
        help="Names, a comma list, a pattern such as 'torch-*', or all.",
    ),
    mode_options,
    click.option("--scalar", is_flag=True, help="Keep a complex32 weight or alpha in complex64."),
    click.option(
        "--live",
        multiple=True,
        metavar="LIBRARY",
        help="Add a real library: numpy, torch, torch:cuda, jax.numpy or another array module, "
        "cmath, FILE.py, or FILE:NAME (.py, .cpp, .so). Files are run. May be repeated.",
    ),
)

limit_options = together(
    click.option("--max-ulp", type=float, metavar="N", help="Exit 1 if a part is more ulps off."),
    click.option("--max-rel-u", type=float, metavar="N", help="Exit 1 if a rel_u is larger."),
)

format_options = together(
    click.option("--format", "form", type=click.Choice(FORMATS), help="The default is table."),
    click.option("--json", "as_json", is_flag=True, help="Short for --format json."),
)

emit_option = click.option(
    "--emit", type=click.Choice(LANGUAGES), help="Print source code instead."
)


def chosen_format(form: str | None, as_json: bool, emit: str | None = None) -> str:
    choices = {choice for choice in (form, "json" if as_json else None, emit) if choice}
    if len(choices) > 1:
        raise click.UsageError(f"choose one output, not {' and '.join(sorted(choices))}.")
    return choices.pop() if choices else "table"
