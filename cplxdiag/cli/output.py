"""Results to standard output, and progress to standard error."""

import errno
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any, TextIO

import click


class LimitExceeded(Exception):
    """An error is beyond a limit that the user set."""


@contextmanager
def stdout_reserved() -> Iterator[None]:
    """Keep standard output for results. What users' code prints goes to standard error."""
    click.get_current_context().obj = sys.stdout
    with redirect_stdout(sys.stderr):
        yield


def check_detail(detail: bool, form: str) -> None:
    if detail and form not in ("table", "markdown"):
        raise click.UsageError(f"--detail lengthens a table, and changes nothing in {form}.")


def write_result(result: object, form: str, **layout: Any) -> None:
    from cplxdiag.report.renderers import rendered

    stdout: TextIO = click.get_current_context().obj
    try:
        stdout.writelines(rendered(result, form, stdout, **layout))
        stdout.flush()
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL:  # its word for a closed pipe
            raise BrokenPipeError from None
        raise


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    if not sys.stderr.isatty():
        yield lambda stage, done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress

    # No thread of its own: worker processes are forked while it is shown.
    with Progress(console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        bar.console.show_cursor()  # or a signal that ends the process would leave it hidden
        task, drawn = bar.add_task("compiling", total=None), 0.0

        def show(stage: str, done: int, total: int) -> None:
            nonlocal drawn
            due = bar.get_time() - drawn > 0.1
            bar.update(task, description=stage, completed=done, total=total, refresh=due)
            drawn = bar.get_time() if due else drawn

        yield show
