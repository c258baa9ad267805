"""What the printer needs to know of a programming language."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from cplxdiag.emit.printer import Notation
from cplxdiag.formats.floats import Format
from cplxdiag.graph.nodes import Node


class Syntax(NamedTuple):
    """Templates of statements. One that is empty is not needed."""

    define: str = "const {type} {name} = {value};"
    declare: str = "{type} {name};"
    assign: str = "{name} = {value};"
    unused: str = "(void){name};"
    # What ends the function early, if handing on its results does not.
    leave: str = ""
    if_: str = "if ({condition}) {{"
    else_if: str = "}} else if ({condition}) {{"
    else_: str = "} else {"
    end: str = "}"
    comment: str = "// {text}"


class Language(NamedTuple):
    title: str
    notation: Notation
    type_of: Callable[[Node], str]
    # From the function's name, its operands' formats and its own: the lines that open it.
    opening: Callable[[str, Mapping[str, Format], Format], list[str]]
    # From the format and the two parts: the lines that return them.
    returning: Callable[[Format, str, str], list[str]]
    # What must be defined beforehand for a node, if anything.
    helper: Callable[[Node], str]
    # What stands at the top of a file, and what the code needs of a compiler.
    prelude: str
    settings: str
    # Why it cannot express a node, if so.
    obstacle: Callable[[Node], str] = lambda node: ""
    # Otherwise binary32 holds each binary16 value.
    has_binary16: bool = False
    syntax: Syntax = Syntax()
