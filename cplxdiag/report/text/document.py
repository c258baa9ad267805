"""What a report is made of, before it is laid out for a terminal or as Markdown.

Text is always plain: nothing in it is read as markup.
"""

from collections.abc import Sequence
from typing import NamedTuple

# Where a cell may break if the table is too wide.
BREAK = "\N{ZERO WIDTH SPACE}"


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
