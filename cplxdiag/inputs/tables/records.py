"""Lines of delimited text to cells, with blank lines, comments and quoting dealt with."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from cplxdiag.errors import InputError
from cplxdiag.inputs.literals import read_literal

if TYPE_CHECKING:
    from _csv import Reader

MAX_LINE_LENGTH = 100_000

_SPREADSHEET_ERROR = re.compile(r"#[A-Z][A-Z/0]+[!?]?")  # #N/A, #DIV/0!, #WERT!
_UNCLOSED = re.compile(r"[({][^(){}\n]*+(?![)}])")
_SPACE_IN_A_NUMBER = re.compile(
    r"""(?x)
      (?<=[({,]) \ ++ | (?<!\ ) \ ++ (?=[,)}])  # ( 1.5 , 2 )
    | (?<=[+-]) \ ++ | (?<!\ ) \ ++ (?=[+-]\ )  # 1.5 + 2im
    | (?<=[\d.fn]) \ ++ (?=[+-] (?:[\d.]++(?:e[+-]?\d++)?|inf|nan) [ij](?!\w))  # 1.5 +2i
    """
)


def text_lines(data: bytes) -> list[str]:
    """The lines of UTF-8, UTF-16 or Windows-1252 text."""
    from ftfy import guess_bytes

    try:
        text, _ = guess_bytes(data)
    except UnicodeDecodeError:
        raise InputError("it is UTF-16 text that is cut short or damaged") from None
    if "\0" in text.partition("\n")[0]:
        raise InputError("it is not .npy, .npz, or text in UTF-8, UTF-16 or Windows-1252")
    # Files that were joined end to end have a byte order mark each.
    lines = io.StringIO(text.replace("\ufeff", ""), newline=None).readlines()
    for number, line in enumerate(lines, 1):
        if len(line.removesuffix("\n")) > MAX_LINE_LENGTH:
            raise InputError(f"line {number} is longer than {MAX_LINE_LENGTH:,} characters")
    return lines


def records(lines: Iterable[str], delimiter: str, start: int) -> Iterator[tuple[int, list[str]]]:
    """The number of its first line and its cells, for each record that is not blank or comment."""
    reader = _reader(lines, delimiter)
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
    return _tidied(next(_reader([line], delimiter)), delimiter)


def filled(cells: list[str]) -> list[str]:
    """Without the empty cells at the end."""
    end = len(cells)
    while end and not cells[end - 1]:
        end -= 1
    return cells[:end]


def delimiter_of(line: str) -> str:
    """What separates the cells of a row. The comma comes late, since it may be a decimal comma."""
    for mark in "\t;|":
        if mark in line:
            return mark
    outside_pairs = re.sub(r'\([^()]*\)|\{[^{}]*\}|"[^"]*"', "", line)
    return "," if "," in outside_pairs or is_number(line.strip().strip('"')) else " "


def is_comment(cells: list[str]) -> bool:
    """A "#" starts a comment, unless the line may be a row such as "#N/A,2" or "#7,1,2"."""
    first = cells[0]
    if not first.startswith("#"):
        return first.startswith("```")  # a table that was copied from Markdown
    if first == "#" or first.startswith("# "):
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


def has_imaginary_part(cell: str) -> bool:
    return is_number(cell) and not read_literal(with_decimal_points(cell)).is_real


def _reader(lines: Iterable[str], delimiter: str) -> "Reader":
    if delimiter == " ":
        lines = (_SPACE_IN_A_NUMBER.sub("", line.replace("\t", " ")) for line in lines)
    # A line of spaces is blank, but "" is an empty cell.
    lines = (line if delimiter in line or line.strip() else "" for line in lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _tidied(row: list[str], delimiter: str) -> list[str]:
    """Cells without padding."""
    if delimiter == "," and _UNCLOSED.search("\n".join(row)):
        row = _rejoined(row)
    cells = [cell.strip() for cell in row]
    return filled(cells) if delimiter == " " else cells


def _rejoined(row: list[str]) -> list[str]:
    """Mend the pairs, such as (1,2), that were split because they had no quotes."""
    cells: list[str] = []
    for cell in row:
        if cells and _depth(cells[-1]) > 0 and _continues(cell):
            cells[-1] += f",{cell}"
        else:
            cells.append(cell)
    return cells


def _continues(cell: str) -> bool:
    """Whether this closes a bracket, or is a keyword as in tensor(1j, device='cuda:0', ...)."""
    return _depth(cell) < 0 or re.match(r"\w+=", cell) is not None


def _depth(cell: str) -> int:
    return cell.count("(") + cell.count("{") - cell.count(")") - cell.count("}")


def _check_no_rows_quoted(row: list[str], delimiter: str, number: int) -> None:
    """A note may span lines, but a stray quote must not swallow the rows below it."""
    quoted_lines = (line for cell in row for line in cell.split("\n")[1:])
    if any(is_number(cell) for line in quoted_lines for cell in split(line, delimiter)):
        raise _open_quote(number)


def _open_quote(number: int) -> InputError:
    return InputError(f"line {number} opens a quote that runs on into the rows below")
