"""Which columns of a table hold which operand: by the header's names, or else by position."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from cplxdiag.errors import InputError

OBSERVED = "observed"
_PARTS = {"re": ("re", "real", "realpart"), "im": ("im", "imag", "imaginary", "imaginarypart")}

Columns = dict[str, tuple[int, ...]]  # for each name, one complex column or two real ones


class Signature(NamedTuple):
    """An op's operands."""

    names: tuple[str, ...]
    required: tuple[str, ...]  # those without a default, which come first

    @property
    def accepted(self) -> tuple[str, ...]:
        return (*self.names, OBSERVED)

    @property
    def orders(self) -> list[tuple[str, ...]]:
        """The operands that may be given by position."""
        return [self.names[:count] for count in range(len(self.required), len(self.names) + 1)]


def title_key(title: str) -> str:
    """A column's title without its case and punctuation: "X Real" and "x.real" are the same."""
    return re.sub(r"[\s_.:()\[\]#]|(?<=\w)-|(?<=\s)-", "", title.lower())


def known_titles(signature: Signature) -> dict[str, str]:
    """The usual title, such as "x_re", for the key of each title that is understood."""
    titles = {name: name for name in signature.accepted}
    for part, words in _PARTS.items():
        for word in words:
            for name in signature.accepted:
                titles[name + word] = titles[word + name] = f"{name}_{part}"
            if len(signature.names) == 1:
                titles[word] = f"{signature.names[0]}_{part}"
    return titles


def by_name(header: Sequence[str], signature: Signature) -> Columns:
    known = known_titles(signature)
    places: dict[str, int] = {}
    for place, cell in enumerate(header):
        title = known.get(title_key(cell))
        if title and places.setdefault(title, place) != place:
            raise InputError(f"columns {places[title] + 1} and {place + 1} are both {title}")
    columns: Columns = {}
    for name in signature.accepted:
        parts = [f"{name}_re", f"{name}_im"]
        found = [title for title in (name, *parts) if title in places]
        if found in ([name], parts):
            columns[name] = tuple(places[title] for title in found)
        elif found or name in signature.required:
            raise InputError(
                f"the header needs either a column {name} or columns {' and '.join(parts)}, "
                f"but has {', '.join(found) or 'neither'}"
            )
    return columns


def by_position(width: int, signature: Signature, all_real: bool) -> Columns:
    """The one way to read this many columns. Only real columns can be the parts of a number."""
    layouts = [
        {name: tuple(range(size * place, size * (place + 1))) for place, name in enumerate(names)}
        for size in ((1, 2) if all_real else (1,))
        for order in signature.orders
        for names in (order, (*order, OBSERVED))
        if size * len(names) == width
    ]
    if not layouts:
        raise InputError(
            f"there is no header, and {width} column{'s do' if width > 1 else ' does'} not fit "
            f"the operands {', '.join(signature.names)}. "
            "Name the columns, and separate them with commas, semicolons or tabs"
        )
    if len(layouts) > 1:
        readings = " or ".join(f"'{_header(layout)}'" for layout in layouts)
        raise InputError(f"the {width} columns are ambiguous. Add a header: {readings}")
    return layouts[0]


def _header(columns: Columns) -> str:
    return ",".join(
        name if len(places) == 1 else f"{name}_re,{name}_im" for name, places in columns.items()
    )
