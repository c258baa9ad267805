"""A document as Markdown, to paste into a bug report."""

import re
from collections.abc import Iterable

from cplxdiag.report.text.document import (
    BREAK,
    Block,
    Document,
    Grid,
    Heading,
    Panels,
    Paragraph,
    Verbatim,
    Words,
    styled,
)


def markdown_text(document: Document) -> str:
    return "\n\n".join(map(_block, document)) + "\n"


def _block(block: Block) -> str:
    match block:
        case Heading(text):
            return f"**{_escaped(text)}**"
        case Paragraph(text):
            return _escaped(text)
        case Verbatim(lines):
            text = "\n".join("".join(styled(piece).text for piece in line) for line in lines)
            fence = "`" * max((3, *(len(run) + 1 for run in re.findall("`+", text))))
            return f"{fence}\n{text}\n{fence}"
        case Panels(panels):
            return "\n\n".join(map(_block, panels))
    has_bars = block.spare and not block.header[block.spare[0]]
    return _table(block.without(block.spare[0]) if has_bars else block)


def _table(grid: Grid) -> str:
    """Markdown has no cell across a row, so titles and details become columns."""
    titled, detailed = any(row.title for row in grid.rows), any(row.details for row in grid.rows)
    header = [""] * titled + [*(grid.header or [""] * len(grid.align))] + ["notes"] * detailed
    sides = "<" * titled + grid.align + "<" * detailed
    lines = [_line(map(_escaped, header)), _line("--:" if side == ">" else "---" for side in sides)]
    for row in grid.rows:
        details = "; ".join(map(_escaped, row.details))
        lines.append(
            _line(
                [_escaped(row.title)] * titled + [*map(_escaped, row.cells)] + [details] * detailed
            )
        )
    return "\n".join(lines)


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _escaped(words: Words) -> str:
    text = " ".join(styled(words).text.replace(BREAK, "").split())
    # An underscore inside a word is not emphasis.
    return re.sub(r"[\\`*\[\]<>|~&$#@]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)
