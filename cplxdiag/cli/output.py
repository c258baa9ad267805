"""Results to standard output, and progress to standard error."""

import errno
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import TYPE_CHECKING, Any, TextIO

import click

if TYPE_CHECKING:
    from cplxdiag.report.text.document import Document


class LimitExceeded(Exception):
    """An error is beyond a limit that the user set."""


@contextmanager
def stdout_reserved() -> Iterator[None]:
    """Keep standard output for results. What users' code prints goes to standard error."""
    click.get_current_context().obj = sys.stdout
    with redirect_stdout(sys.stderr):
        yield


def _reserved() -> TextIO:
    stream: TextIO = click.get_current_context().obj
    return stream


def write_result(result: object, form: str, **layout: Any) -> None:
    from cplxdiag.report.renderers import rendered

    write(rendered(result, form, _reserved(), **layout))


def write(pieces: Iterable[str]) -> None:
    try:
        _reserved().writelines(pieces)
        _reserved().flush()
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL:  # its word for a closed pipe
            raise BrokenPipeError from None
        raise


def write_document(document: "Document", form: str) -> None:
    if form == "markdown":
        from cplxdiag.report.text.markdown import markdown_text

        write([markdown_text(document)])
    else:
        from rich.console import Console

        from cplxdiag.report.text.terminal import terminal_text

        write(
            [
                terminal_text(
                    document, Console(file=_reserved(), highlight=False, markup=False, emoji=False)
                )
            ]
        )


def write_records(records: Iterable[dict[str, Any]], form: str) -> None:
    if form == "csv":
        from cplxdiag.report.csv.records import csv_lines

        write(csv_lines(records))
    else:
        import json

        encode = json.JSONEncoder(indent=2 if form == "json" else None, allow_nan=False).encode
        write(encode(record) + "\n" for record in records)


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    if not sys.stderr.isatty():
        yield lambda stage, done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress

    # No thread of its own: worker processes are forked while it is shown.
    with Progress(console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task, drawn = bar.add_task("compiling", total=None), 0.0

        def show(stage: str, done: int, total: int) -> None:
            nonlocal drawn
            due = bar.get_time() - drawn > 0.1
            bar.update(task, description=stage, completed=done, total=total, refresh=due)
            drawn = bar.get_time() if due else drawn

        yield show
