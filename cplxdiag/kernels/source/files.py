"""FILE:NAME, where the file is not Python."""

import re
import shlex
from contextlib import suppress
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from cplxdiag.errors import InputError, quoted


class Language(Enum):
    """Each value holds the endings of its files."""

    C = (".c",)
    CPP = (".cpp", ".cc", ".cxx", ".hpp", ".hh", ".h")
    CUDA = (".cu", ".cuh")
    METAL = (".metal",)
    IR = (".ll", ".bc")
    BUILT = (".so", ".dylib", ".dll")


# The one flag that applies to LLVM IR too, where it keeps llvm.fmuladd from being fused.
UNFUSED = "-ffp-contract=off"
# What --emit writes above complex32 code in a language that has no binary16.
HALVES_IN_FLOATS = "A float holds each binary16 value."

_LANGUAGES = {ending: language for language in Language for ending in language.value}
# A function may be in a namespace, and have template arguments.
_SPEC = re.compile(rf"(.+?({'|'.join(map(re.escape, _LANGUAGES))}))(?::(.*))?", re.DOTALL)
_CPP_NAME = re.compile(r"(::)?\w+(::\w+|<[\w:<>, ]*>)*")


class Kernel(NamedTuple):
    path: Path
    function: str
    language: Language

    @property
    def row_name(self) -> str:
        """Without namespaces and template arguments, since rows are named in comma lists."""
        return re.sub(r"<.*>", "", self.function).rpartition("::")[2].replace(",", "_")

    def holds_halves_in_floats(self) -> bool:
        with suppress(OSError):  # the compiler will say what is wrong
            return HALVES_IN_FLOATS.encode() in self.path.read_bytes()
        return False


def language_of(given: object) -> Language | None:
    """None for a Python function, a Python file or a library's name."""
    match = _SPEC.fullmatch(given) if isinstance(given, str) else None
    return _LANGUAGES[match[2]] if match else None


def is_source(given: object) -> bool:
    return language_of(given) not in (None, Language.IR, Language.BUILT)


def kernel_named(spec: str) -> Kernel:
    match = _SPEC.fullmatch(spec)
    assert match
    path, language, function = Path(match[1]), _LANGUAGES[match[2]], match[3]
    if not function or (is_source(spec) and not _CPP_NAME.fullmatch(function)):
        raise InputError(
            f"{quoted(spec)} must name a file and a function in it, as in kernel{match[2]}:divide"
        )
    if not path.is_file():
        raise InputError(f"there is no file {quoted(match[1])}")
    return Kernel(path, function.removeprefix("::"), language)


def words_of(text: str | None, what: str) -> list[str]:
    try:
        return shlex.split(text or "")
    except ValueError as error:
        raise InputError(f"{what} cannot be split into words: {str(error).lower()}.") from None
