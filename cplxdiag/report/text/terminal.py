"""A document laid out for a terminal. Numbers are never cut: a table too wide is stacked."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import zip_longest
from textwrap import wrap

from rich.console import Console
from rich.text import Text

from cplxdiag.report.text.document import (
    BREAK,
    EIGHTHS,
    TIE,
    Block,
    Document,
    Grid,
    Heading,
    Panels,
    Paragraph,
    Styled,
    Verbatim,
    Words,
    styled,
)

_GAP = "  "
_NARROWEST_PROSE = 16
_SCREEN_COLUMNS, _SCREEN_LINES = 80, 40
_RULE = "\N{BOX DRAWINGS LIGHT HORIZONTAL}"
_IN_ASCII = str.maketrans(_RULE + EIGHTHS, "-|||#####")

# For each row and column, the lines of a cell.
Cells = list[list[list[str]]]


def terminal_text(document: Document, console: Console) -> str:
    lines = _laid_out(document, console.width)
    for line in lines:
        line.rstrip()
    with console.capture() as captured:
        console.print(Text("\n").join(lines), soft_wrap=True)
    text = captured.get().replace(TIE, " ")
    return text.translate(_IN_ASCII) if console.options.ascii_only else text


def fits_a_screen(document: Document) -> bool:
    return len(_laid_out(document, _SCREEN_COLUMNS)) <= _SCREEN_LINES


def _laid_out(document: Document, room: int) -> list[Text]:
    lines: list[Text] = []
    for before, block in zip([None, *document], document, strict=False):
        joined = isinstance(before, Heading) or (
            isinstance(before, Paragraph)
            and (
                (isinstance(block, Paragraph) and before.style == block.style == "dim")
                or before.text.endswith(":")
            )
        )
        if before and not joined:
            lines.append(Text())
        lines += _lines(block, room)
    return lines


def _lines(block: Block, room: int) -> Iterator[Text]:
    match block:
        case Heading(text):
            yield from _wrapped(Styled(text, "bold"), room)
        case Paragraph(text, style):
            yield from _wrapped(Styled(text, style), room, hanging=_GAP * (style == "dim"))
        case Verbatim(lines):
            yield from (Text.assemble(_GAP, *map(styled, line)) for line in lines)
        case Panels(panels):
            drawn = [list(_lines(panel, room)) for panel in panels]
            width = max(len(line) for panel in drawn for line in panel)
            across = max(room // width, 1)
            for first in range(0, len(drawn), across):
                for row in zip(*drawn[first : first + across], strict=True):
                    yield Text().join(line + " " * (width - len(line)) for line in row)
        case Grid():
            yield from _grid(block, room)


def _wrapped(words: Words, width: int, indent: str = "", hanging: str = "") -> Iterator[Text]:
    text, style = styled(words)
    for line in _wrap(text, width, indent, indent + hanging):
        yield Text(line, style)


def _wrap(text: str, width: int, first: str = "", later: str = "") -> list[str]:
    return wrap(
        text.replace(BREAK, ""),
        width,
        initial_indent=first,
        subsequent_indent=later,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _grid(grid: Grid, room: int) -> Iterator[Text]:
    rows = [[styled(cell) for cell in row.cells] for row in grid.rows]
    if grid.header:
        rows.insert(0, [Styled(name, "bold") for name in grid.header])
    texts, gap = [[cell.text for cell in row] for row in rows], _GAP
    cells = _fitted(texts, grid, room, gap)
    if grid.spare and not _has_single_lines(cells):
        gap = " "
        cells = _fitted(texts, grid, room, gap)
        if not (grid.header[grid.spare[0]] and _has_single_lines(cells)):
            yield from _grid(grid.without(grid.spare[0]), room)
            return
    if cells is None:
        yield from _stacked(grid, room)
        return
    widths = _widths(cells)

    def laid_out(place: int) -> Iterator[Text]:
        for line in zip_longest(*cells[place], fillvalue=""):
            pieces = zip(line, grid.align.replace("~", "<"), widths, rows[place], strict=True)
            yield Text(gap).join(
                Text(f"{text:{side}{width}}", cell.style) for text, side, width, cell in pieces
            )

    if grid.header:
        yield from laid_out(0)
        yield Text(_RULE * _total(widths, gap), "dim")
    for place, row in enumerate(grid.rows, start=bool(grid.header)):
        yield from _wrapped(Styled(row.title, "cyan"), room, hanging=_GAP)
        yield from laid_out(place)
        for detail in row.details:
            yield from _wrapped(detail, room, 2 * _GAP, _GAP)


def _fitted(texts: list[list[str]], grid: Grid, room: int, gap: str) -> Cells | None:
    """Each cell as lines, broken no more than it must be. None if the table cannot fit."""
    widest = max(len(text) for row in texts for text in row)

    @cache
    def broken_at(longest: int) -> Cells:
        cells = [
            [
                _broken(text, longest, side == "~")
                for text, side in zip(row, grid.align, strict=True)
            ]
            for row in texts
        ]
        if grid.header and longest <= widest:
            cells[0] = [[line.rstrip() for line in name.split(BREAK)] for name in grid.header]
        return cells

    def fits(longest: int) -> bool:
        return _total(_widths(broken_at(longest)), gap) <= room

    if fits(widest + 1):
        return broken_at(widest + 1)
    ever_shorter = range(min(room, widest), 0, -1)
    first_fit = bisect_left(ever_shorter, True, key=fits)
    return broken_at(ever_shorter[first_fit]) if first_fit < len(ever_shorter) else None


def _has_single_lines(cells: Cells | None) -> bool:
    return cells is not None and all(len(cell) == 1 for row in cells[1:] for cell in row)


def _broken(text: str, longest: int, may_wrap: bool) -> list[str]:
    if len(whole := text.replace(BREAK, "")) <= longest:
        return [whole]
    return (
        _wrap(text, max(longest, _NARROWEST_PROSE), later=_GAP) if may_wrap else text.split(BREAK)
    )


def _widths(cells: Sequence[Sequence[Sequence[str]]]) -> list[int]:
    return [
        max(len(line) for cell in column for line in cell) for column in zip(*cells, strict=True)
    ]


def _total(widths: Sequence[int], gap: str) -> int:
    return sum(widths) + len(gap) * (len(widths) - 1)


def _stacked(grid: Grid, width: int) -> Iterator[Text]:
    for row in grid.rows:
        yield from _wrapped(Styled(row.title, "cyan"), width, hanging=_GAP)
        for place, (name, cell) in enumerate(zip_longest(grid.header, map(styled, row.cells))):
            label = f"{name.replace(BREAK, '')}: " if name else ""
            too_long = len(label + cell.text) + len(_GAP) > width
            text = label + cell.text.replace(BREAK, " " if too_long else "") if cell.text else ""
            yield from _wrapped(Styled(text, cell.style), width, _GAP * bool(place), _GAP)
        for detail in row.details:
            yield from _wrapped(detail, width, _GAP, _GAP)
