"""The dtype that the types in pasted values choose."""

from collections.abc import Iterable
from typing import NamedTuple

from cplxdiag.errors import InputError, quoted
from cplxdiag.formats.floats import BINARY32, Format
from cplxdiag.inputs.literals import parse_complex, types_in
from cplxdiag.inputs.type_names import TORCH_DEFAULT, TYPE_FORMATS

__all__ = ["PastedFormat", "pasted_format", "types_in"]


class PastedFormat(NamedTuple):
    fmt: Format | None
    # Sentences for the report, on a type that was overridden or assumed.
    notes: list[str]


def pasted_format(texts: Iterable[str], dtype: Format | None) -> PastedFormat:
    """`dtype` if it is given, or else the one dtype that the texts name, if any."""
    named: dict[str, str] = {}  # for each dtype, the first text that names it
    has_plain_tensor, fmt = False, None
    texts = [text.strip() for text in texts]
    for text in texts:
        for name in types_in(text):
            if name == TORCH_DEFAULT:
                has_plain_tensor = True
            else:
                fmt = TYPE_FORMATS.get(name)
                named.setdefault(fmt.dtype if fmt else name, text)

    if dtype:
        notes = [
            f"{quoted(text)} is {name}, but its digits were read as {dtype.dtype}, "
            "the dtype that you gave."
            for name, text in named.items()
            if name != dtype.dtype
        ]
        return PastedFormat(dtype, notes)
    if len(named) > 1 or (named and not fmt):
        types = ", and ".join(f"{quoted(text)} is {name}" for name, text in named.items())
        trouble = "the types conflict" if len(named) > 1 else "no dtype has this type"
        raise InputError(f"{trouble}: {types}. Give --dtype to say which to compute in.")
    if named or not has_plain_tensor or not all(map(_fits_complex64, texts)):
        return PastedFormat(fmt, [])
    note = (
        "PyTorch prints no dtype for its default, so the tensor was taken to be complex64. "
        "If you changed that default, give --dtype."
    )
    return PastedFormat(BINARY32, [note])


def _fits_complex64(text: str) -> bool:
    """A value beyond that range shows that the default had been changed."""
    try:
        parse_complex(text, BINARY32)
    except InputError:
        return False
    return True
