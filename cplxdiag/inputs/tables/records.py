"""Lines of delimited text to cells, with blank lines, comments and quoting dealt with."""

import csv
import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import TextIO

from cplxdiag.errors import InputError
from cplxdiag.inputs.literals import read_literal

MAX_LINE_LENGTH = 100_000

_SPREADSHEET_ERROR = re.compile(r"#[A-Z][A-Z/0]+[!?]?")  # #N/A, #DIV/0!, #WERT!


def bounded_lines(text: TextIO) -> Iterator[str]:
    for number, line in enumerate(iter(partial(text.readline, MAX_LINE_LENGTH + 1), ""), 1):
        if len(line.removesuffix("\n")) > MAX_LINE_LENGTH:
            raise InputError(f"line {number} is longer than {MAX_LINE_LENGTH:,} characters")
        yield line


def records(lines: Iterable[str], delimiter: str, start: int) -> Iterator[tuple[int, list[str]]]:
    """The number of its first line and its cells, for each record that is not blank or comment."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    number = start
    try:
        for row in reader:
            following = start + reader.line_num
            if following > number + 1:
                _check_no_rows_quoted(row, delimiter, number)
            cells = _tidied(row, delimiter)
            if cells and not is_comment(cells):
                yield number, cells
            number = following
    except csv.Error:
        raise _open_quote(number) from None


def split(line: str, delimiter: str) -> list[str]:
    """The cells of one line."""
    return _tidied(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)), delimiter)


def is_comment(cells: list[str]) -> bool:
    """A "#" starts a comment, unless the line may be a row such as "#N/A,2" or "#7,1,2"."""
    first = cells[0]
    if not first.startswith("#"):
        return False
    if first.startswith("# "):
        return True
    return not _SPREADSHEET_ERROR.fullmatch(first) and not any(map(is_number, cells[1:]))


def is_number(cell: str) -> bool:
    try:
        read_literal(with_decimal_points(cell))
    except InputError:
        return False
    return True


def with_decimal_points(cell: str) -> str:
    """Points for decimal commas. Within brackets a comma separates the parts of a pair."""
    return cell if re.search(r"[(\[{]", cell) else re.sub(r"(?<=[0-9]),(?=[0-9])", ".", cell)


def _tidied(row: list[str], delimiter: str) -> list[str]:
    """Cells without padding, and without empty ones at the end."""
    if delimiter == "," and re.search(r"[({]", "".join(row)):
        row = _rejoined(row)
    cells = [cell.strip() for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _rejoined(row: list[str]) -> list[str]:
    """Mend the pairs, such as (1,2), that were split because they had no quotes."""
    cells: list[str] = []
    for cell in row:
        if cells and _depth(cells[-1]) > 0 > _depth(cell):
            cells[-1] += f",{cell}"
        else:
            cells.append(cell)
    return cells


def _depth(cell: str) -> int:
    return cell.count("(") + cell.count("{") - cell.count(")") - cell.count("}")


def _check_no_rows_quoted(row: list[str], delimiter: str, number: int) -> None:
    """A note may span lines, but a stray quote must not swallow the rows below it."""
    quoted_lines = (line for cell in row for line in cell.split("\n")[1:])
    if any(is_number(cell) for line in quoted_lines for cell in split(line, delimiter)):
        raise _open_quote(number)


def _open_quote(number: int) -> InputError:
    return InputError(f"line {number} opens a quote that runs on into the rows below")
