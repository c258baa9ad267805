"""An arithmetic expression as a tree."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from functools import cached_property
from typing import TypeVar

from cplxdiag.formats.floats import Format

T = TypeVar("T")


class Operator(Enum):
    OPERAND = "operand"
    NUMBER = "number"
    NEGATE = "negate"
    CONJ = "conj"
    REAL = "real"
    IMAG = "imag"
    ADD = "+"
    SUBTRACT = "-"
    MULTIPLY = "*"
    DIVIDE = "/"
    POWER = "**"


SUMS = (Operator.ADD, Operator.SUBTRACT)
PRODUCTS = (Operator.MULTIPLY, Operator.DIVIDE, Operator.POWER)
PARTS = (Operator.REAL, Operator.IMAG)


@dataclass(frozen=True, eq=False)
class Expression:
    operator: Operator
    # As it was written. For an operand, this is its name.
    text: str
    args: tuple["Expression", ...] = ()
    # Of a number: its size as written, and whether a j follows it.
    magnitude: Fraction = Fraction(0)
    imaginary: bool = False
    # Of a power, whose one argument is the base.
    exponent: int = 0

    @cached_property
    def is_real(self) -> bool:
        """Whether its type is real, whatever the operands' values."""
        if self.operator is Operator.NUMBER:
            return not self.imaginary
        if self.operator in PARTS:
            return True
        return bool(self.args) and all(arg.is_real for arg in self.args)

    @cached_property
    def is_exact(self) -> bool:
        """Whether it has no step that can round."""
        return self.operator not in (*SUMS, *PRODUCTS) and all(arg.is_exact for arg in self.args)

    @cached_property
    def operands(self) -> tuple[str, ...]:
        """In order of first appearance."""
        names = (node.text for node in self.walk() if node.operator is Operator.OPERAND)
        return tuple(dict.fromkeys(names))

    @cached_property
    def steps(self) -> int:
        """How many sums, products and quotients it takes, with powers by repeated squaring."""
        size = abs(self.exponent)
        own = size.bit_length() + size.bit_count() - 2 if size else len(self.args) == 2
        return own + sum(arg.steps for arg in self.args)

    def number(self, fmt: Format) -> complex:
        """A number is rounded once to the dtype, as an operand is."""
        rounded = fmt.round(self.magnitude)
        return complex(0, rounded) if self.imaginary else complex(rounded, 0)

    def walk(self) -> Iterator["Expression"]:
        """Every node, each after its arguments, from left to right."""
        for arg in self.args:
            yield from arg.walk()
        yield self

    def fold(self, visit: Callable[["Expression", list[T]], T]) -> T:
        """The tree's value, where `visit` gives a node's value from those of its arguments."""
        return visit(self, [arg.fold(visit) for arg in self.args])
