"""What a report is made of, before it is laid out for a terminal or as Markdown.

Text is always plain: nothing in it is read as markup.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

T = TypeVar("T")

# Where a cell may break if the table is too wide.
BREAK = "\N{ZERO WIDTH SPACE}"
# A space at which no line breaks.
TIE = "\N{NO-BREAK SPACE}"
# Blocks that fill from one eighth of a character up to all of it.
EIGHTHS = "▏▎▍▌▋▊▉█"


class Styled(NamedTuple):
    text: str
    style: str = ""


Words = str | Styled


class Heading(NamedTuple):
    text: str


class Paragraph(NamedTuple):
    text: str
    style: str = ""


class Row(NamedTuple):
    cells: Sequence[Words]
    # Lines below the row, across the whole table.
    details: Sequence[Words] = ()
    # A line above it, which starts a section.
    title: str = ""


class Grid(NamedTuple):
    """`align` has a character for each column: < or >, or ~ for text that may wrap."""

    header: Sequence[str]
    align: str
    rows: Sequence[Row]
    # Columns to leave out, in this order, before a row takes a second line.
    spare: Sequence[int] = ()

    def without(self, column: int) -> "Grid":
        def kept(cells: Sequence[T]) -> list[T]:
            return [*cells[:column], *cells[column + 1 :]]

        rows = [row._replace(cells=kept(row.cells)) for row in self.rows]
        spare = [other - (other > column) for other in self.spare if other != column]
        return Grid(kept(self.header), "".join(kept(self.align)), rows, spare)


class Verbatim(NamedTuple):
    """Lines that are never wrapped, such as commands. A line is a sequence of pieces."""

    lines: Sequence[Sequence[Words]]


class Panels(NamedTuple):
    """Pictures of equal height, side by side where there is room."""

    panels: Sequence[Verbatim]


Block = Heading | Paragraph | Grid | Verbatim | Panels
Document = list[Block]


def styled(words: Words) -> Styled:
    return words if isinstance(words, Styled) else Styled(words)


def code(*lines: str) -> Verbatim:
    return Verbatim([[line] for line in lines])
