"""The layout of a text table, worked out from its first lines."""

import re
from contextlib import suppress
from typing import NamedTuple

from cplxdiag.errors import InputError, quoted
from cplxdiag.inputs.literals import looks_like_number, read_literal
from cplxdiag.inputs.tables.columns import (
    Columns,
    Signature,
    by_name,
    by_position,
    known_titles,
    title_key,
)
from cplxdiag.inputs.tables.records import is_comment, is_number, split, with_decimal_points

HEAD_LINES = 200
_DELIMITERS = "\t;|,"  # the comma last, since it may be a decimal comma


class Layout(NamedTuple):
    delimiter: str
    columns: Columns
    header: list[str]  # empty where columns go by position
    width: int
    skipped: int  # how many lines come before the rows


def find_layout(head: list[str], signature: Signature) -> Layout:
    declared = re.match(f'"?sep=([ {_DELIMITERS}])', head[0], re.IGNORECASE) if head else None
    delimiters = declared[1] if declared else _DELIMITERS
    lines = dict(enumerate(head, 1))
    if declared:
        del lines[1]
    return _named(lines, delimiters, signature) or _positional(lines, delimiters, signature)


def _named(lines: dict[int, str], delimiters: str, signature: Signature) -> Layout | None:
    """The header is the line with the most known titles."""
    known = known_titles(signature)
    candidates = []
    for number, line in lines.items():
        for delimiter in delimiters:
            cells = split(line, delimiter)
            if count := sum(title_key(cell) in known for cell in cells):
                candidates.append((is_comment(cells), -count, number, delimiter != ",", delimiter))
    for commented, _, number, _, delimiter in sorted(candidates):
        header = split(lines[number], delimiter)
        try:
            columns = by_name(header, signature)
        except InputError as reason:
            if commented:  # numpy.savetxt writes its header as a comment, but this is another
                continue
            raise InputError(f"line {number}: {reason}") from None
        layout = Layout(delimiter, columns, header, len(header), skipped=number)
        _check_no_rows_above(lines, layout)
        return layout
    return None


def _check_no_rows_above(lines: dict[int, str], layout: Layout) -> None:
    places = {place for column in layout.columns.values() for place in column}
    for number, line in lines.items():
        cells = split(line, layout.delimiter) if number < layout.skipped else []
        numbers = sum(is_number(cell) for place, cell in enumerate(cells) if place in places)
        if 2 * numbers > len(places) and not is_comment(cells):
            raise InputError(f"line {number} is a row above the header on line {layout.skipped}")


def _positional(lines: dict[int, str], delimiters: str, signature: Signature) -> Layout:
    """Without a header, the first line that has a number sets the delimiter and the width."""
    rows = []
    for number, line in lines.items():
        delimiter = next((mark for mark in delimiters if mark in line), delimiters[-1])
        cells = split(line, delimiter)
        if cells and not is_comment(cells):
            rows.append((number, delimiter, cells))
    if not rows:
        raise InputError(f"there are no rows{' near the top' if len(lines) >= HEAD_LINES else ''}")
    # In a table of one column, a title cannot be told from a bad cell.
    if len(rows[-1][2]) > 1:
        while _is_title(rows[0][2]):
            del rows[0]
    number, delimiter, first = rows[0]
    if not any(map(_starts_like_number, first)):
        raise InputError(
            f"line {number}: {quoted(lines[number].strip())} is neither a row of numbers "
            f"nor a header that names {', '.join(signature.required)}"
        )
    widest = 2 * len(signature.accepted)
    all_real = not any(_has_imaginary_part(cell) for *_, cells in rows for cell in cells[:widest])
    try:
        columns = by_position(len(first), signature, all_real)
    except InputError as reason:
        raise InputError(f"line {number}: {reason}") from None
    return Layout(delimiter, columns, [], len(first), skipped=number - 1)


def _is_title(cells: list[str]) -> bool:
    return len(cells) == 1 and not _starts_like_number(cells[0]) and not cells[0].startswith("#")


def _starts_like_number(cell: str) -> bool:
    return looks_like_number(f"-{cell.lstrip('+-−')}") or is_number(cell)


def _has_imaginary_part(cell: str) -> bool:
    with suppress(InputError):
        return not read_literal(with_decimal_points(cell)).is_real
    return False
