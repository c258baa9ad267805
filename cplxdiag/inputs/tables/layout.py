"""The layout of a text table, worked out from its first lines."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cplxdiag.errors import InputError, quoted
from cplxdiag.inputs.literals import looks_like_number
from cplxdiag.inputs.tables.columns import Columns, Signature, by_name, role_of
from cplxdiag.inputs.tables.headerless import by_position, is_numbered_header
from cplxdiag.inputs.tables.records import delimiter_of, filled, is_comment, is_number, split

HEAD_LINES = 200
_DELIMITERS = ",\t;| "

Lines = dict[int, str]  # by their numbers, from 1


class Layout(NamedTuple):
    delimiter: str
    columns: Columns
    header: list[str]  # empty where columns go by position
    width: int
    skipped: int  # how many lines come before the rows


class _Row(NamedTuple):
    number: int
    delimiter: str
    cells: list[str]


def find_layout(head: list[str], signature: Signature) -> Layout:
    declared = re.match(f'"?sep=([{_DELIMITERS}])', head[0], re.IGNORECASE) if head else None
    lines = dict(enumerate(head, 1))
    if declared:
        del lines[1]
    delimiter = declared[1] if declared else None
    return _named(lines, delimiter, signature) or _positional(lines, delimiter, signature)


def _header_candidates(lines: Lines, declared: str | None, signature: Signature) -> list[_Row]:
    """Lines with known titles: comments last, then by the most known and the fewest others."""
    candidates = []
    for number, line in lines.items():
        for delimiter in declared or sorted(_DELIMITERS, key=lambda mark: mark not in line):
            # numpy.savetxt writes its header as a comment.
            titles = filled(split(re.sub(r"^[#%] ", "", line), delimiter))
            if _known(titles, signature):
                candidates.append(_Row(number, delimiter, titles))

    def rank(row: _Row) -> tuple[bool, int, int]:
        commented = lines[row.number].startswith("#")
        return commented, -_known(row.cells, signature), sum(map(bool, row.cells))

    return sorted(candidates, key=rank)


def _known(titles: list[str], signature: Signature) -> int:
    return sum(role_of(title, signature) is not None for title in titles)


def _named(lines: Lines, declared: str | None, signature: Signature) -> Layout | None:
    for number, delimiter, header in _header_candidates(lines, declared, signature):
        below = next(_rows({n: line for n, line in lines.items() if n > number}, declared), None)
        mostly_known = 2 * _known(header, signature) > len(header)
        commented = lines[number].startswith("#")
        spaced = len(below.cells) if below and below.delimiter == " " else 0  # cells below it
        heads_rows = spaced == len(header) if commented else spaced > 0
        if delimiter == " " and not (mostly_known or heads_rows):
            continue  # a sentence that mentions an operand
        try:
            columns = by_name(header, signature)
        except InputError as reason:
            if commented and not mostly_known:
                continue  # an ordinary comment
            raise InputError(f"line {number}: {reason}") from None
        if below and delimiter in ", " and len(below.cells) == len(header) > 1:
            delimiter = below.delimiter  # numpy.savetxt copies a header as it is given
        if lines[number].startswith(" ") and spaced == len(header) + 1:
            header = ["", *header]  # pandas leaves its index without a title
            columns = by_name(header, signature)
        layout = Layout(delimiter, columns, header, len(header), skipped=number)
        _check_no_rows_above(lines, layout)
        return layout
    return None


def _check_no_rows_above(lines: Lines, layout: Layout) -> None:
    places = {place for column in layout.columns.values() for place in column}
    for number, line in lines.items():
        cells = split(line, layout.delimiter) if number < layout.skipped else []
        numbers = sum(is_number(cell) for place, cell in enumerate(cells) if place in places)
        if 2 * numbers > len(places) and not is_comment(cells):
            raise InputError(f"line {number} is a row above the header on line {layout.skipped}")


def _positional(lines: Lines, declared: str | None, signature: Signature) -> Layout:
    """Without a header, the first line that has a number sets the delimiter."""
    rows = list(_rows(lines, declared))
    if not rows:
        raise InputError(f"there are no rows{' near the top' if len(lines) >= HEAD_LINES else ''}")
    skipped = 0 if declared is None else 1
    while _is_title(rows[0], rows[-1]):
        skipped = rows.pop(0).number
    number, delimiter, first = rows[0]
    if not any(map(_starts_like_number, first)):
        raise InputError(
            f"line {number}: {quoted(lines[number].strip())} is neither a row of numbers "
            f"nor a header that names {', '.join(signature.required)}"
        )
    cells = [row.cells for row in _rows({row.number: lines[row.number] for row in rows}, delimiter)]
    indexed = is_numbered_header(first)
    if indexed:
        skipped, cells = number, cells[1:]
    try:
        columns, width = by_position(cells or [first], signature, indexed)
    except InputError as reason:
        raise InputError(f"line {number}: {reason}") from None
    return Layout(delimiter, columns, [], width, skipped)


def _rows(lines: Lines, declared: str | None) -> Iterator[_Row]:
    for number, line in lines.items():
        delimiter = declared or delimiter_of(line)
        cells = split(line, delimiter)
        if any(cells) and not is_comment(cells):
            yield _Row(number, delimiter, cells)


def _is_title(row: _Row, last: _Row) -> bool:
    """A title cannot be told from a bad row, or from an unknown header, that is as wide."""
    cells, width = filled(row.cells), len(filled(last.cells))
    if _starts_like_number(cells[0]) or cells[0].startswith("#") or width == 1:
        return False
    if row.delimiter == last.delimiter == " ":
        return len(cells) != width and 2 * sum(map(is_number, cells)) < width
    return len(cells) == 1 or row.delimiter == " "


def _starts_like_number(cell: str) -> bool:
    return looks_like_number(f"-{cell.lstrip('+-−')}") or is_number(cell)
