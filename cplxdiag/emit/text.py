"""Pieces of expressions, from which a notation's table is made."""

from collections.abc import Callable
from enum import IntEnum, auto
from typing import NamedTuple

from cplxdiag.graph.nodes import Kind, Node
from cplxdiag.graph.primitives import Primitive


class Precedence(IntEnum):
    """Loosest first."""

    CHOICE = auto()
    OR = auto()
    AND = auto()
    COMPARISON = auto()
    SUM = auto()
    PRODUCT = auto()
    PREFIX = auto()
    ATOM = auto()


class Text(NamedTuple):
    text: str
    precedence: int = Precedence.ATOM

    def within(self, precedence: int) -> str:
        """In brackets, if it binds less tightly than that."""
        return f"({self.text})" if self.precedence < precedence else self.text

    @property
    def atom(self) -> str:
        return self.within(Precedence.ATOM)


# From a node, and the text of each of its operands.
Spelling = Callable[..., Text]


def applied(name: str, *args: Text) -> Text:
    return Text(f"{name}({', '.join(arg.text for arg in args)})")


def function(name: str) -> Spelling:
    return lambda node, *args: applied(name, *args)


def prefix(symbol: str) -> Spelling:
    return lambda node, value: Text(symbol + value.atom, Precedence.PREFIX)


def infix(symbol: str, precedence: Precedence) -> Spelling:
    """It groups from the left, and float operations do not associate."""

    def spelling(node: Node, left: Text, right: Text) -> Text:
        return Text(
            f"{left.within(precedence)} {symbol} {right.within(precedence + 1)}", precedence
        )

    return spelling


def bitwise(symbol: str) -> Spelling:
    """Languages disagree on how tightly these bind, so they get all their brackets."""
    return lambda node, left, right: Text(f"{left.atom} {symbol} {right.atom}", Precedence.CHOICE)


# What every notation writes alike.
COMMON: dict[Primitive, Spelling] = {
    Primitive.STEP: lambda node, value: value,
    Primitive.NEG: prefix("-"),
    Primitive.ADD: infix("+", Precedence.SUM),
    Primitive.SUB: infix("-", Precedence.SUM),
    Primitive.MUL: infix("*", Precedence.PRODUCT),
    Primitive.DIV: infix("/", Precedence.PRODUCT),
    Primitive.LT: infix("<", Precedence.COMPARISON),
    Primitive.LE: infix("<=", Precedence.COMPARISON),
    Primitive.GT: infix(">", Precedence.COMPARISON),
    Primitive.GE: infix(">=", Precedence.COMPARISON),
    Primitive.EQ: infix("==", Precedence.COMPARISON),
    Primitive.NE: infix("!=", Precedence.COMPARISON),
}


def logical(word: str, precedence: Precedence, symbol: str) -> Spelling:
    """`word` joins conditions, and `symbol` the bits of integers."""

    def spelling(node: Node, left: Text, right: Text) -> Text:
        if node.type is not Kind.BOOL:
            return bitwise(symbol)(node, left, right)
        # An "and" inside an "or" gets brackets too, as compilers and readers prefer.
        sides = (
            side.text if side.precedence == precedence else side.within(Precedence.COMPARISON)
            for side in (left, right)
        )
        return Text(f" {word} ".join(sides), precedence)

    return spelling


def _choice(node: Node, condition: Text, then: Text, otherwise: Text) -> Text:
    test, first = (text.within(Precedence.OR) for text in (condition, then))
    return Text(f"{test} ? {first} : {otherwise.within(Precedence.OR)}", Precedence.CHOICE)


# What the programming languages write alike.
SOURCE: dict[Primitive, Spelling] = {
    Primitive.NOT: prefix("!"),
    Primitive.AND: logical("&&", Precedence.AND, "&"),
    Primitive.OR: logical("||", Precedence.OR, "|"),
    Primitive.WHERE: _choice,
}
