"""A graph as a function that gives the same bits, in any language that has a table."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from textwrap import wrap
from typing import NamedTuple

from cplxdiag.emit.language import Language
from cplxdiag.emit.statements import INDENT, Body, indented
from cplxdiag.formats.floats import Format
from cplxdiag.graph.bounds import with_small_exponents
from cplxdiag.graph.folding import folded, named_everywhere
from cplxdiag.graph.lowering import without_binary16
from cplxdiag.graph.nodes import Node, walk
from cplxdiag.graph.primitives import Primitive

_WIDTH = 100


class Function(NamedTuple):
    text: str
    helpers: list[str]


class Inexpressible(ValueError):
    """The language lacks something that the formula needs."""


def function_in(
    language: Language,
    name: str,
    operands: Mapping[str, Format],
    fmt: Format,
    graph: Sequence[Node],
) -> Function:
    roots = with_small_exponents(named_everywhere(folded(graph)))
    if not language.has_binary16:
        roots, fmt = without_binary16(roots), fmt.carrier
        operands = {operand: own.carrier for operand, own in operands.items()}
    nodes = walk(roots)
    for reason in filter(None, map(language.obstacle, nodes)):
        raise Inexpressible(reason)
    names = list(map(language.notation.identifier, operands))
    read = {node.literal.name for node in nodes if node.primitive is Primitive.INPUT}
    unused = [
        language.syntax.unused.format(name=written)
        for operand, written in zip(operands, names, strict=True)
        if operand not in read and language.syntax.unused
    ]
    body = Body(language, roots, names).lines(partial(language.returning, fmt))
    lines = [
        *language.opening(name, dict(zip(names, operands.values(), strict=True)), fmt),
        *indented([*unused, *body]),
        language.syntax.end,
    ]
    helpers = dict.fromkeys(filter(None, map(language.helper, nodes)))
    return Function("\n".join(map(_wrapped, lines)) + "\n", list(helpers))


def _wrapped(line: str) -> str:
    """Broken only after a comma or an operator, where every language reads on."""
    glued = re.sub(r"(?<![,=+\-*/<>&|?:]) ", "\0", line.lstrip())
    indent = line[: len(line) - len(line.lstrip())]
    pieces = wrap(
        glued,
        _WIDTH,
        initial_indent=indent,
        subsequent_indent=indent + 2 * INDENT,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return "\n".join(pieces).replace("\0", " ")
