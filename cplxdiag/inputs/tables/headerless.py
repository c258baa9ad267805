"""Columns without titles. They go by position, unless that leaves a doubt.

pandas numbers its rows and its columns from 0, and those numbers could pass for operands.
"""

from cplxdiag.errors import InputError
from cplxdiag.inputs.tables.columns import Columns, Signature, header_of, readings
from cplxdiag.inputs.tables.records import filled, has_imaginary_part, is_number

Cells = list[list[str]]  # of the first rows


def is_numbered_header(cells: list[str]) -> bool:
    """Whether this is a line such as ",0,1", with the index's title and then numbered columns."""
    return not is_number(cells[0]) and _counts_from(0, filled(cells[1:]))


def by_position(rows: Cells, signature: Signature, indexed: bool) -> tuple[Columns, int]:
    """The one way to read these rows, and their width. `indexed` skips the first column."""
    written = len(rows[0])
    width = min(max(len(filled(row)) for row in rows), written)
    widest = 2 * len(signature.accepted) + 1
    all_real = not any(has_imaginary_part(cell) for row in rows for cell in row[:widest])

    def shifted(first: int, end: int) -> list[Columns]:
        return [
            {name: tuple(first + place for place in places) for name, places in reading.items()}
            for reading in readings(end - first, signature, all_real)
        ]

    if indexed:
        starts = [1]
    else:
        _check_first_row_is_a_case(rows)
        starts = [0, 1] if _may_be_index(rows) else [0]
    found = [reading for first in starts for reading in shifted(first, width)]
    # Empty cells at the end are padding, or else results that were all NaN.
    padded = [reading for first in starts for reading in shifted(first, written)]
    found += [new for new in padded if not any(old.items() <= new.items() for old in found)]
    if not found:
        raise InputError(
            f"there is no header, and {width} column{'s do' if width > 1 else ' does'} not fit "
            f"the operands {', '.join(signature.names)}. Name the columns"
        )
    if len(found) > 1:
        raise InputError(_ambiguity(found, width, doubtful_index=len(starts) > 1))
    return found[0], written


def _ambiguity(found: list[Columns], width: int, doubtful_index: bool) -> str:
    firsts = [min(min(columns.values())) for columns in found]
    headers = (
        f"'{'index,' * first}{header_of(columns)}'"
        for first, columns in zip(firsts, found, strict=True)
    )
    doubt = f"the {width} columns are ambiguous"
    if doubtful_index and any(firsts):
        doubt = "the first column may be an index, as pandas writes one"
    elif any(max(max(columns.values())) >= width for columns in found):
        doubt = "the empty cells at the end may be padding or missing values"
    return f"{doubt}. Add a header: {' or '.join(headers)}"


def _check_first_row_is_a_case(rows: Cells) -> None:
    first = filled(rows[0])
    # A lone 0 above other whole numbers was typed.
    typed = len(first) == 1 and any(map(_is_whole, (row[0] for row in rows[1:])))
    if len(rows) > 1 and _counts_from(0, first) and not typed:
        raise InputError(
            f"'{','.join(first)}' may be a case, or the column numbers that pandas writes. "
            "Put a header that names the columns above it, or in its place"
        )


def _may_be_index(rows: Cells) -> bool:
    """A filtered or shuffled index does not count, but pandas writes no float as a whole number."""
    first = [row[0] for row in rows]
    if len(first) == 1:
        return first == ["0"]
    others_whole = any(_is_whole(cell) for row in rows for cell in row[1:])
    only_whole_column = all(map(str.isdecimal, first)) and not others_whole
    return _counts_from(0, first) or _counts_from(1, first) or only_whole_column


def _counts_from(start: int, cells: list[str]) -> bool:
    return bool(cells) and cells == [str(start + place) for place in range(len(cells))]


def _is_whole(cell: str) -> bool:
    return cell.removeprefix("-").isdecimal()
