"""A table for each language that `--emit` writes. Its module is named as the option takes it."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cplxdiag.emit.language import Language

LANGUAGES = ("c", "cpp", "cuda", "metal", "julia")


def language_named(name: str) -> "Language":
    language: Language = import_module(f"{__name__}.{name}").LANGUAGE
    return language
