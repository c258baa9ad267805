"""What a file holds that is not read, and what it may have been meant for."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cplxdiag.errors import InputError, quoted
from cplxdiag.inputs.tables.columns import OBSERVED, title_key

# All are matched against a title's key.
_RESULTS = r"obs|result|^res|^out|output|actual|^got|comput|answer|^ans|^val|^my|^ours|^yours"
_REFERENCES = r"^ref|expect|exact|correct|^true|truth|right|^want|gold"
_PART = r".(?:re|real|im|imag)$|^(?:re|real|im|imag)$"
_IMAGINARY = r"|[ij]|im|imag\w*|unnamed\d+"


class Ignored(NamedTuple):
    title: str  # empty if it has none
    place: int  # from 0
    numeric: bool = False
    complex: bool = False

    @property
    def name(self) -> str:
        return self.title or f"column {self.place + 1}"

    @property
    def looks_like_results(self) -> bool:
        from difflib import get_close_matches

        key = title_key(self.title)
        if get_close_matches(key, [OBSERVED], cutoff=0.75):
            return True
        if not self.numeric or re.search(_REFERENCES, key):
            return False
        return self.complex or bool(re.search(f"{_RESULTS}|{_PART}", key))


class Remarks(NamedTuple):
    """What the user should know about how a file was read."""

    ignored: Sequence[Ignored] = ()
    empty_results: int = 0  # read as NaN
    empty_lines: Sequence[int] = ()  # of skipped rows that have separators and nothing else
    on_dtype: Sequence[str] = ()


def check_no_part_ignored(name: str, place: int | None, ignored: Iterable[Ignored]) -> None:
    """A value that is real in every row may have its imaginary part under another title.

    `place` is that of its column; arrays have no order.
    """
    for other in ignored:
        key, own = title_key(other.title), re.escape(title_key(name))
        beside = other.place - 1 == place and re.fullmatch(_IMAGINARY, key)
        named_after = re.fullmatch(rf"{own}(?:[j12]|im\w*)|[ij]{own}", key)
        if other.numeric and not other.complex and (beside or named_after):
            raise InputError(
                f"{name} is real, and {quoted(other.name)} may be its imaginary part. "
                f"If it is, name the two {name}_re and {name}_im; if not, rename it"
            )
