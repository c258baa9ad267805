"""Which columns of a table hold which operand: by the header's names, or else by position."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from cplxdiag.errors import InputError

OBSERVED = "observed"
# The other titles in a file of saved cases.
EXPECTED, DTYPE, REASON = "expected", "dtype", "reason"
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


class Role(NamedTuple):
    """What a column holds: the whole of a value, or its part "re" or "im"."""

    name: str
    part: str = ""

    @property
    def title(self) -> str:
        return f"{self.name}_{self.part}" if self.part else self.name


def title_key(title: str) -> str:
    """A column's title without its case and punctuation: "X Real" and "x.real" are the same."""
    return re.sub(r"[\s_.:()\[\]#%']|(?<=\w)-|(?<=\s)-", "", title.lower())


def role_of(title: str, signature: Signature) -> Role | None:
    """The exact title comes first, since an expression may have operands named x and X."""
    roles = _roles(signature)
    return roles.get(title) or roles.get(title_key(title))


@cache
def _roles(signature: Signature) -> dict[str, Role]:
    roles = {}
    for part, words in _PARTS.items():
        for name in signature.accepted:
            key, role = title_key(name), Role(name, part)
            roles[key + part[0]] = role  # xr and xi
            roles |= {title: role for word in words for title in (key + word, word + key)}
        if len(signature.names) == 1:
            roles |= dict.fromkeys(words, Role(signature.names[0], part))
    roles |= {title_key(name): Role(name) for name in signature.accepted}
    exact = (Role(name, part) for part in (*_PARTS, "") for name in signature.accepted)
    return roles | {role.title: role for role in exact}


def by_name(titles: Sequence[str], signature: Signature, kind: str = "column") -> Columns:
    """`kind` is what the titles name, for messages."""
    places: dict[Role, int] = {}
    for place, title in enumerate(titles):
        role = role_of(title, signature)
        if role and places.setdefault(role, place) != place:
            raise InputError(f"{kind}s {places[role] + 1} and {place + 1} are both {role.title}")
    columns: Columns = {}
    for name in signature.accepted:
        whole, parts = Role(name), [Role(name, part) for part in _PARTS]
        found = [role for role in (whole, *parts) if role in places]
        if found in ([whole], parts):
            columns[name] = tuple(places[role] for role in found)
        elif found or name in signature.required:
            present = ", ".join(titles[places[role]] for role in found)
            raise InputError(
                f"it needs either one {kind} {name} or the two {kind}s {name}_re and {name}_im, "
                f"but has {present or 'neither'}"
            )
    return columns


def readings(width: int, signature: Signature, all_real: bool) -> list[Columns]:
    """Each way to read this many columns by position. Only real ones can be a number's parts."""
    return [
        {name: tuple(range(size * place, size * (place + 1))) for place, name in enumerate(names)}
        for size in ((1, 2) if all_real else (1,))
        for order in signature.orders
        for names in (order, (*order, OBSERVED))
        if size * len(names) == width
    ]


def header_of(columns: Columns) -> str:
    """The header that asks for this reading."""
    return ",".join(
        name if len(places) == 1 else f"{name}_re,{name}_im" for name, places in columns.items()
    )
