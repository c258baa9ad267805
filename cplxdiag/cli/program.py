"""The command group, and the one place where errors become messages and exit statuses."""

import gc
import io
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NoReturn, TextIO

import click

from cplxdiag import __version__
from cplxdiag.cli.audit import Regressed, audit
from cplxdiag.cli.backends import backends
from cplxdiag.cli.cases import compare, div, lerp
from cplxdiag.cli.options import Command
from cplxdiag.cli.output import LimitExceeded
from cplxdiag.cli.sweep import sweep
from cplxdiag.errors import InputError, printable

# The last two are what a shell reports for SIGINT and SIGPIPE.
_EXCEEDED, _BAD_INPUT, _OWN_FAULT, _INTERRUPTED, _CLOSED_PIPE = 1, 2, 3, 130, 141


class _Group(click.Group):
    """Lets no error reach click or Python, which answer with status 1. That means a limit here."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _exiting_on_error(ctx):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _exiting_on_error(ctx):
            return super().invoke(ctx)


@click.group(
    cls=_Group,
    commands=[div, lerp, compare, sweep, audit, backends],
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog=Command.examples("div 1e300+1j 1e-300j", "sweep --op lerp", "audit --live numpy"),
)
@click.version_option(__version__, prog_name="cplxdiag")
def program() -> None:
    """Evaluate complex arithmetic under every backend's formula, bit for bit."""


def run(arguments: Sequence[str] | None = None) -> int:
    return int(program.main(arguments, "cplxdiag", standalone_mode=False) or 0)


def main() -> NoReturn:
    # No linear algebra is done here, and starting its threads delays NumPy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)
    # Python has None for a stream that was closed when it started.
    sys.stdin = sys.stdin or open(os.devnull)  # noqa: PTH123, SIM115
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: PTH123, SIM115
    if not sys.stdout:
        sys.exit(_complain("error: standard output is closed."))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    status = run()
    for stream in (sys.stdout, sys.stderr):
        _flush_or_discard(stream)
    gc.freeze()  # so that shutting down does not go through every module's objects
    sys.exit(status)


@contextmanager
def _exiting_on_error(ctx: click.Context) -> Iterator[None]:
    try:
        yield
    except click.exceptions.Exit:
        raise
    except BaseException as error:
        ctx.exit(_reported(error))


def _reported(error: BaseException) -> int:
    """Say what went wrong, and return the exit status."""
    match error:
        case KeyboardInterrupt() | click.Abort():
            return _INTERRUPTED
        case BrokenPipeError():
            return _CLOSED_PIPE
        case LimitExceeded():
            return _complain(f"limit exceeded by {error}", _EXCEEDED)
        case Regressed():
            return _complain(f"worse than in the baseline: {error}", _EXCEEDED)
        case click.exceptions.NoArgsIsHelpError():
            _write_error(error.format_message())
            return _BAD_INPUT
        case click.ClickException():
            return _complain(f"error: {error.format_message()}")
        case InputError():
            status = _complain(f"error: {error}")
            for note in getattr(error, "__notes__", ()):  # such as a compiler's own report
                _write_error("\n".join(map(printable, note.expandtabs().splitlines())))
            return status
        case MemoryError():
            return _complain("error: there is not enough memory for this input.")
        case OSError():
            return _complain(f"error: {error.strerror or error}.")
    if sys.flags.dev_mode:
        sys.excepthook(type(error), error, error.__traceback__)
    return _complain(
        f"internal error: {type(error).__name__}: {error}. This is a fault in cplxdiag. "
        "For a traceback to report, run the command again with PYTHONDEVMODE=1.",
        _OWN_FAULT,
    )


def _complain(message: str, status: int = _BAD_INPUT) -> int:
    """A user's text in the message may hold escape codes, which a terminal would obey."""
    _write_error(f"cplxdiag: {printable(message)}")
    return status


def _write_error(text: str) -> None:
    with suppress(OSError):  # the exit status must still be right
        click.echo(text, err=True)


def _flush_or_discard(stream: TextIO) -> None:
    """Keep Python from failing again, and changing the status, as it flushes at exit."""
    try:
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
