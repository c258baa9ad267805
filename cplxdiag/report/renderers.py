"""The table of output formats: how each kind of result is written in each.

Renderers are named as MODULE.FUNCTION, so that a command imports only those that it uses.
"""

from collections.abc import Callable, Iterable
from importlib import import_module
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple, TextIO

from cplxdiag.formats.environment import default_environment

if TYPE_CHECKING:
    from cplxdiag.report.text.document import Document

__all__ = ["as_json"]

Json = dict[str, Any]


class Renderers(NamedTuple):
    # From the result to a document, for the terminal and for Markdown.
    document: str
    # From the result to its JSON record.
    record: str
    # From the record, or from its entries if it has them, to the rows of a CSV file.
    rows: str = ""
    # From the result and a language's name to source code.
    code: str = ""
    # The records that make the lines of JSON Lines, if the whole record is not one line.
    entries: Callable[[Json], list[Json]] | None = None


# By the name of the result's class.
RENDERERS = {
    "Case": Renderers(
        "text.case.case_document",
        "json.case.case_json",
        "csv.records.case_rows",
        "source_code.case_program",
    ),
    "TableSummary": Renderers("text.table.table_document", "json.table.table_json"),
    "Sweep": Renderers(
        "text.sweep.sweep_document", "json.sweep.sweep_json", "csv.records.sweep_rows"
    ),
    "Audit": Renderers(
        "text.audit.audit_document",
        "json.audit.audit_json",
        "csv.audit.audit_rows",
        entries=lambda record: renderer("json.audit.audit_entries")(record),
    ),
    "Catalogue": Renderers(
        "text.backends.catalogue_document",
        "json.backends.catalogue_json",
        "csv.records.backend_rows",
        entries=itemgetter("backends"),
    ),
    "Description": Renderers(
        "text.backends.description_document",
        "json.backends.description_json",
        "csv.records.backend_rows",
        "source_code.backend_functions",
        entries=lambda record: [record],
    ),
}
# These go straight from a result to lines, since a file of cases may be too long for one record.
STREAMS = {
    ("Table", "jsonl"): "json.streams.jsonl_lines",
    ("Table", "csv"): "csv.stream.table_lines",
}


def rendered(result: object, form: str, destination: TextIO, **layout: Any) -> Iterable[str]:
    """The result's text, in pieces, fitted to where it will go. `layout` is for its document."""
    if stream := STREAMS.get((type(result).__name__, form)):
        lines: Iterable[str] = renderer(stream)(result)
        return lines
    renderers = _renderers_of(result)
    match form:
        case "table":
            return [_for_terminal(renderer(renderers.document)(result, **layout), destination)]
        case "markdown":
            from cplxdiag.report.text.markdown import markdown_text

            return [markdown_text(renderer(renderers.document)(result, **layout))]
        case "json":
            return _json_lines([as_json(result)], indent=2)
        case "jsonl" | "csv":
            record = as_json(result)
            entries = renderers.entries(record) if renderers.entries else None
            if form == "jsonl":
                return _json_lines([record] if entries is None else entries)
            from cplxdiag.report.csv.records import csv_lines

            return csv_lines(renderer(renderers.rows)(record if entries is None else entries))
    return [renderer(renderers.code)(result, form)]


@default_environment()
def as_json(result: object) -> Json:
    """The object that `--json` prints, for what any of the Python calls returns."""
    record: Json = renderer(_renderers_of(result).record)(result)
    return record


def renderer(name: str) -> Any:
    module, _, function = name.rpartition(".")
    return getattr(import_module(f"cplxdiag.report.{module}"), function)


def _renderers_of(result: object) -> Renderers:
    kind = type(result).__name__
    if kind not in RENDERERS:
        raise TypeError(f"expected the result of a cplxdiag call, not {kind}")
    return RENDERERS[kind]


def _for_terminal(document: "Document", destination: TextIO) -> str:
    from rich.console import Console

    from cplxdiag.report.text.terminal import terminal_text

    console = Console(file=destination, highlight=False, markup=False, emoji=False)
    return terminal_text(document, console)


def _json_lines(records: Iterable[Json], indent: int | None = None) -> Iterable[str]:
    from json import JSONEncoder

    encode = JSONEncoder(indent=indent, allow_nan=False).encode
    return (encode(record) + "\n" for record in records)
