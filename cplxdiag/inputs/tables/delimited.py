"""CSV and TSV files to one array for each operand."""

import re
from array import array
from collections.abc import Mapping
from itertools import chain, islice
from typing import Any, TextIO

import numpy as np
from numpy.typing import NDArray

from cplxdiag.errors import InputError, quoted
from cplxdiag.formats.floats import Format
from cplxdiag.inputs.literals import parse_complex, parse_real
from cplxdiag.inputs.tables.columns import Signature
from cplxdiag.inputs.tables.layout import HEAD_LINES, Layout, find_layout
from cplxdiag.inputs.tables.records import bounded_lines, records, with_decimal_points

_MAYBE_THOUSANDS = re.compile(r"[+\-−]?[1-9][0-9]{0,2}[.,][0-9]{3}")


def read_delimited(
    text: TextIO, signature: Signature, formats: Mapping[str, Format]
) -> tuple[dict[str, NDArray[Any]], NDArray[np.int64]]:
    """The values under each name, rounded to its format, and the line of each row."""
    lines = bounded_lines(text)
    head = list(islice(lines, HEAD_LINES))
    layout = find_layout(head, signature)
    parts = {name: array("d") for name in layout.columns}
    line_numbers = array("q")
    marks = _DecimalMarks()
    body = chain(head[layout.skipped :], lines)
    for number, cells in records(body, layout.delimiter, start=layout.skipped + 1):
        if cells == layout.header:  # files joined end to end
            continue
        _fit(cells, layout, number)
        for name, places in layout.columns.items():
            for place in places:
                cell = cells[place]
                if layout.delimiter != ",":
                    cell = marks.standardised(cell, number)
                try:
                    if len(places) == 2:
                        parts[name].append(parse_real(cell, formats[name]))
                    else:
                        value = parse_complex(cell, formats[name])
                        parts[name].extend((value.real, value.imag))
                except InputError as reason:
                    title = layout.header[place] if layout.header else name
                    where = f"line {number}, column {place + 1} ({title})"
                    raise InputError(f"{where}: {reason}") from None
        line_numbers.append(number)
    marks.check()
    values = {name: np.frombuffer(parts[name], np.complex128) for name in parts}
    return values, np.array(line_numbers, np.int64)


def _fit(cells: list[str], layout: Layout, number: int) -> None:
    """Fill a short row with empty cells. In a long one, the columns may have shifted."""
    if len(cells) > layout.width:
        model = "header" if layout.header else "first row"
        hint = ". Decimal commas need semicolons or tabs between cells" * (layout.delimiter == ",")
        raise InputError(
            f"line {number} has {len(cells)} cells, but the {model} has {layout.width}{hint}"
        )
    cells += [""] * (layout.width - len(cells))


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
