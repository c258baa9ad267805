"""The cells of a text table, column by column, and their values."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from cplxdiag.errors import InputError, quoted
from cplxdiag.formats.arrays import Array, joined
from cplxdiag.formats.floats import Format, format_of
from cplxdiag.inputs.literals import parse_complex, parse_real, types_in
from cplxdiag.inputs.tables.columns import DTYPE, OBSERVED, Signature, title_key
from cplxdiag.inputs.tables.layout import HEAD_LINES, Layout, find_layout
from cplxdiag.inputs.tables.records import (
    filled,
    has_imaginary_part,
    is_number,
    records,
    with_decimal_points,
)
from cplxdiag.inputs.tables.remarks import Ignored, check_no_part_ignored

_MAYBE_THOUSANDS = re.compile(r"[+\-−]?[1-9][0-9]{0,2}[.,][0-9]{3}")


class TextTable(NamedTuple):
    layout: Layout
    cells: list[list[str]]  # for each column
    lines: list[int]  # for each row, from 1
    empty_lines: list[int]  # of the rows that have separators and nothing else

    def columns_of(self, name: str) -> list[list[str]]:
        return [self.cells[place] for place in self.layout.columns.get(name, ())]

    @property
    def dtype_place(self) -> int | None:
        """That of a column that names the dtype, unless an operand has its title."""
        keys = list(map(title_key, self.layout.header))
        return keys.index(DTYPE) if DTYPE in keys and DTYPE not in self.layout.columns else None

    def named_format(self) -> Format | None:
        place = self.dtype_place
        names = [] if place is None else sorted(set(filter(None, self.cells[place])))
        formats = {format_of(name.lower().rpartition(".")[2]) for name in names}
        if len(formats) > 1:
            raise InputError(f"its dtype column has {' and '.join(names)}. Give --dtype")
        return next(iter(formats), None)

    def typed_cells(self, name: str) -> Iterator[str]:
        """Those such as np.complex64(1j). A bad cell is left for `values` to report."""
        for column in self.columns_of(name):
            # Most columns hold these characters alone, which spell no type.
            if "".join(column).encode().translate(None, b"0123456789.+-(), eEij"):
                for cell in dict.fromkeys(column):
                    with suppress(InputError):
                        if types_in(cell):
                            yield cell

    def values(self, name: str, fmt: Format) -> Array:
        """What stands under a name, with each part rounded once."""
        places = self.layout.columns[name]
        arrays = [self._parsed(name, place, fmt, real=len(places) == 2) for place in places]
        return joined(*arrays) if len(places) == 2 else arrays[0]

    def _parsed(self, name: str, place: int, fmt: Format, real: bool) -> Array:
        parse = parse_real if real else parse_complex
        missing = math.nan if real else complex(math.nan, math.nan)
        values: list[complex] = []
        try:
            for cell in self.cells[place]:
                if not cell and name != OBSERVED:
                    raise InputError("it is empty. To keep NaN operands, give pandas na_rep='nan'")
                values.append(parse(cell, fmt) if cell else missing)
        except InputError as reason:
            title = self.layout.header[place] if self.layout.header else name
            where = f"line {self.lines[len(values)]}, column {place + 1} ({title})"
            raise InputError(f"{where}: {reason}") from None
        return np.array(values)

    @property
    def empty_results(self) -> int:
        return sum(not all(parts) for parts in zip(*self.columns_of(OBSERVED), strict=True))

    def ignored(self) -> list[Ignored]:
        """The columns that are not read, except for padding."""
        header, columns = self.layout.header, self.layout.columns
        used = {place for places in columns.values() for place in places}
        ignored = []
        for place, cells in enumerate(self.cells):
            title = header[place] if header else ""
            # Without a header, an empty column after the operands may be results that were NaN.
            where_results_go = not header and OBSERVED not in columns and place == max(used) + 1
            if place not in used and (title or any(cells) or where_results_go):
                sample = list(filter(None, cells))[:HEAD_LINES]
                numeric = 2 * sum(map(is_number, sample)) > len(sample)
                ignored.append(Ignored(title, place, numeric, any(map(has_imaginary_part, sample))))
        for name, (place, *other_part) in columns.items():
            if ignored and not other_part and not any(map(has_imaginary_part, self.cells[place])):
                check_no_part_ignored(name, place, ignored)
        return ignored


def read_delimited(lines: list[str], signature: Signature) -> TextTable:
    layout = find_layout(lines[:HEAD_LINES], signature)
    rows, numbers, empty_lines = [], [], []
    for number, cells in records(lines[layout.skipped :], layout.delimiter, layout.skipped + 1):
        if len(cells) > 1 and not any(cells):
            empty_lines.append(number)
            continue
        if len(cells) != layout.width:
            cells = _fitted(filled(cells), layout, number)
        if cells != layout.header:  # which files joined end to end repeat
            rows.append(cells)
            numbers.append(number)
    if not rows:
        raise InputError("there are no rows below the header")
    columns = [[row[place] for row in rows] for place in range(layout.width)]
    marks = _DecimalMarks()
    for places in layout.columns.values():
        # Between commas, a quoted "1,5" may be a pair, unless it is one part of a number.
        if layout.delimiter != "," or len(places) == 2:
            for place in places:
                columns[place] = list(map(marks.standardised, columns[place], numbers))
    marks.check()
    return TextTable(layout, columns, numbers, empty_lines)


def _fitted(cells: list[str], layout: Layout, number: int) -> list[str]:
    """Fill a short row with empty cells. In a long one, the columns may have shifted."""
    if len(cells) < layout.width and layout.delimiter == " ":
        hint = ". Between spaces, an empty cell has no place: write nan"
    elif len(cells) > layout.width:
        hint = ". Decimal commas need semicolons or tabs between cells" * (layout.delimiter == ",")
    else:
        return cells + [""] * (layout.width - len(cells))
    model = "header" if layout.header else "first row"
    count = f"{len(cells)} cell{'s' * (len(cells) != 1)}"
    raise InputError(f"line {number} has {count}, but the {model} has {layout.width}{hint}")


class _DecimalMarks:
    """Reads decimal commas, and refuses a 1,234 or 1.234 that the other cells leave in doubt."""

    def __init__(self) -> None:
        self.certain: set[str] = set()
        self.doubtful: dict[str, tuple[int, str]] = {}

    def standardised(self, cell: str, number: int) -> str:
        standard = with_decimal_points(cell) if "," in cell else cell
        mark = "," if standard != cell else "."
        if mark in cell and "x" not in cell:
            if _MAYBE_THOUSANDS.fullmatch(cell):
                self.doubtful.setdefault(mark, (number, cell))
            else:
                self.certain.add(mark)
        return standard

    def check(self) -> None:
        for mark, (number, cell) in self.doubtful.items():
            if self.certain != {mark} and "," in (mark, *self.certain):
                raise InputError(
                    f"line {number}: the '{mark}' in {quoted(cell)} may mark decimals or "
                    "thousands. Save the file with decimal points and no thousands separators"
                )
