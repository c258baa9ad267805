"""Symbolic values. Their operators add nodes to the graph."""

from collections.abc import Iterator
from typing import ClassVar, NoReturn, Self

from cplxdiag.formats.floats import BINARY64, Format
from cplxdiag.graph.exact import wrapped
from cplxdiag.graph.literals import Input
from cplxdiag.graph.nodes import Kind, Node, Type
from cplxdiag.graph.primitives import Accepts, Gives, Primitive


class FormulaError(TypeError):
    """A symbolic value was used in a way that the graph cannot record."""


class Value:
    __slots__ = ("node",)
    KIND: ClassVar[Accepts]
    __array_ufunc__ = None  # so that a NumPy scalar on the left defers to these operators

    def __init__(self, node: Node) -> None:
        self.node = node

    def __bool__(self) -> NoReturn:
        raise FormulaError(
            "a symbolic value has no truth value, so `if`, `and`, `or`, `not`, `min` and `max` "
            "cannot use it. Write where(condition, a, b), join conditions with &, | and ~, "
            "and use larger(a, b) or smaller(a, b)"
        )

    def like(self, other: Self | float) -> Self:
        """A Python number as a constant of this value's type. A value must have it already."""
        if isinstance(other, int | float):
            return type(self)(constant(other, self.node.type))
        if not isinstance(other, Value) or other.node.type is not self.node.type:
            raise FormulaError(
                f"cannot combine {_described(self)} with {_described(other)}. Work on the parts "
                "(.re, .im), and change formats with widen() and narrow()"
            )
        return other

    def apply(self, primitive: Primitive, *others: Self | float) -> Self:
        return type(self)(self._node(primitive, *others))

    def _node(self, primitive: Primitive, *others: Self | float) -> Node:
        definition = primitive.definition
        if self.KIND not in definition.accepts:
            raise FormulaError(f"{primitive.name.lower()} cannot take {_described(self)}")
        args = [self.node, *(self.like(other).node for other in others)]
        gives = Kind.BOOL if definition.gives is Gives.CONDITION else self.node.type
        return Node(primitive, gives, args)


def constant(number: float, type: Type) -> Node:
    if isinstance(type, Format):
        return Node(
            Primitive.CONSTANT,
            type,
            literal=float(number) if type is BINARY64 else type.round(float(number)),
        )
    whole = bool(number) if type is Kind.BOOL else wrapped(int(number), type.bits)
    return Node(Primitive.CONSTANT, type, literal=whole)


def _described(value: object) -> str:
    if isinstance(value, Real):
        return f"a {value.format.name.lower()} real"
    return "a condition" if isinstance(value, Bool) else f"a {type(value).__name__}"


class Bool(Value):
    """A condition."""

    KIND = Accepts.CONDITION

    def __and__(self, other: Self) -> Self:
        return self.apply(Primitive.AND, other)

    def __or__(self, other: Self) -> Self:
        return self.apply(Primitive.OR, other)

    def __xor__(self, other: Self) -> Self:
        return self.apply(Primitive.XOR, other)

    __rand__, __ror__ = __and__, __or__

    def __invert__(self) -> Self:
        return self.apply(Primitive.NOT)


class Number(Value):
    def __add__(self, other: Self | float) -> Self:
        return self.apply(Primitive.ADD, other)

    def __radd__(self, other: float) -> Self:
        return self.like(other) + self

    def __sub__(self, other: Self | float) -> Self:
        return self.apply(Primitive.SUB, other)

    def __rsub__(self, other: float) -> Self:
        return self.like(other) - self

    def __mul__(self, other: Self | float) -> Self:
        return self.apply(Primitive.MUL, other)

    def __rmul__(self, other: float) -> Self:
        return self.like(other) * self

    def _compare(self, primitive: Primitive, other: Self | float) -> Bool:
        return Bool(self._node(primitive, other))

    def __lt__(self, other: Self | float) -> Bool:
        return self._compare(Primitive.LT, other)

    def __le__(self, other: Self | float) -> Bool:
        return self._compare(Primitive.LE, other)

    def __gt__(self, other: Self | float) -> Bool:
        return self._compare(Primitive.GT, other)

    def __ge__(self, other: Self | float) -> Bool:
        return self._compare(Primitive.GE, other)

    def __eq__(self, other: Self | float) -> Bool:  # type: ignore[override]
        return self._compare(Primitive.EQ, other)

    def __ne__(self, other: Self | float) -> Bool:  # type: ignore[override]
        return self._compare(Primitive.NE, other)


class Real(Number):
    """A float. Each operator rounds once, to nearest even."""

    KIND = Accepts.REAL

    @property
    def format(self) -> Format:
        assert isinstance(self.node.type, Format)
        return self.node.type

    def to(self, fmt: Format) -> "Real":
        return self if fmt is self.format else Real(Node(Primitive.CONVERT, fmt, (self.node,)))

    def __truediv__(self, other: Self | float) -> Self:
        return self.apply(Primitive.DIV, other)

    def __rtruediv__(self, other: float) -> Self:
        return self.like(other) / self

    def __neg__(self) -> Self:
        return self.apply(Primitive.NEG)

    def __abs__(self) -> Self:
        return self.apply(Primitive.ABS)

    def __pow__(self, other: object) -> NoReturn:
        raise FormulaError("** does not say how it rounds. Write v * v, or sqrt(v)")

    def __float__(self) -> NoReturn:
        raise FormulaError(
            "a symbolic value is not a Python float, so math, cmath and complex() cannot use it. "
            "Use Complex(re, im) and cplxdiag's primitives, such as sqrt, hypot and copysign"
        )


class Complex:
    """A pair of reals. `+` and `-` go part by part; products are what formulas spell out."""

    __slots__ = ("im", "re")

    def __init__(self, re: Real | float, im: Real | float) -> None:
        model = re if isinstance(re, Real) else im
        if not isinstance(model, Real):
            raise FormulaError("Complex(re, im) needs a symbolic real. For a constant, use z.like")
        self.re, self.im = model.like(re), model.like(im)

    def __iter__(self) -> Iterator[Real]:
        return iter((self.re, self.im))

    @property
    def format(self) -> Format:
        return self.re.format

    @property
    def nodes(self) -> tuple[Node, Node]:
        return self.re.node, self.im.node

    def like(self, number: complex) -> "Complex":
        """A constant in this value's format."""
        return Complex(self.re.like(number.real), number.imag)

    def to(self, fmt: Format) -> "Complex":
        return Complex(self.re.to(fmt), self.im.to(fmt))

    def conj(self) -> "Complex":
        return Complex(self.re, -self.im)

    def times(self, factor: Real | float) -> "Complex":
        return Complex(self.re * factor, self.im * factor)

    def over(self, divisor: Real | float) -> "Complex":
        return Complex(self.re / divisor, self.im / divisor)

    def __add__(self, other: "Complex") -> "Complex":
        _check_complex(other)
        return Complex(self.re + other.re, self.im + other.im)

    def __sub__(self, other: "Complex") -> "Complex":
        _check_complex(other)
        return Complex(self.re - other.re, self.im - other.im)

    def __neg__(self) -> "Complex":
        return Complex(-self.re, -self.im)

    def __mul__(self, other: object) -> NoReturn:
        raise FormulaError(
            "complex * and / have no single formula. Spell them out on .re and .im, "
            "or use z.times(real) and z.over(real)"
        )

    __rmul__ = __truediv__ = __rtruediv__ = __mul__
    __bool__ = Value.__bool__


def _check_complex(other: object) -> None:
    if not isinstance(other, Complex):
        raise FormulaError(
            f"cannot combine a complex value with {_described(other)}. "
            "Work on the parts (.re, .im), or make a complex constant with z.like(1)"
        )


def operand(name: str, fmt: Format) -> Complex:
    """The complex array that is given to a program under this name."""
    re, im = (Real(Node(Primitive.INPUT, fmt, literal=Input(name, part))) for part in (0, 1))
    return Complex(re, im)
