"""What formulas are written with, beside the operators. Users' formulas get the same."""

import math
from typing import TypeVar, overload

from cplxdiag.graph.nodes import Kind, Node
from cplxdiag.graph.values import Bool, Complex, FormulaError, Real, Value

V = TypeVar("V", bound=Value)
Z = TypeVar("Z", Real, Complex)


def step(name: str, value: Z) -> Z:
    """Name a value, for explanations and printed formulas. It changes no bits."""
    if isinstance(value, Complex):
        return Complex(step(f"{name}.re", value.re), step(f"{name}.im", value.im))
    return Real(Node("step", value.format, (value.node,), str(name)))


@overload
def where(condition: Bool, then: Complex, otherwise: Complex) -> Complex: ...
@overload
def where(condition: Bool, then: V, otherwise: V | float) -> V: ...
@overload
def where(condition: Bool, then: float, otherwise: V) -> V: ...
def where(
    condition: Bool, then: Complex | Value | float, otherwise: Complex | Value | float
) -> Complex | Value:
    """`then` where the condition holds, else `otherwise`."""
    if not isinstance(condition, Bool):
        raise FormulaError("where() takes a condition first, such as abs(c) < abs(d)")
    if isinstance(then, Complex) and isinstance(otherwise, Complex):
        re = where(condition, then.re, otherwise.re)
        return Complex(re, where(condition, then.im, otherwise.im))
    if isinstance(then, Complex) or isinstance(otherwise, Complex):
        raise FormulaError("where() takes two complex values or two reals, not one of each")
    first, second = _alike(then, otherwise)
    return type(first)(Node("where", first.node.type, (condition.node, first.node, second.node)))


def fma(a: Real | float, b: Real | float, c: Real | float) -> Real:
    """a·b + c with one rounding."""
    return _real("fma", a, b, c)


def sqrt(value: Real) -> Real:
    return _real("sqrt", value)


def copysign(magnitude: Real | float, sign: Real | float) -> Real:
    return _real("copysign", magnitude, sign)


def logb(value: Real) -> Real:
    """⌊log₂|value|⌋, exact for subnormals too. It is 0 for zero, infinity and NaN."""
    return _real("logb", value)


def ldexp(value: Real, exponent: Real | float) -> Real:
    """value·2**exponent with one rounding. The exponent is a whole number."""
    return _real("ldexp", value, exponent)


def larger(a: Real, b: Real | float) -> Real:
    """b if a < b, else a: a NaN in a is kept, and one in b is ignored."""
    return where(a < b, b, a)


def smaller(a: Real, b: Real | float) -> Real:
    """b if a > b, else a: a NaN in a is kept, and one in b is ignored."""
    return where(a > b, b, a)


def isnan(value: Real | Complex) -> Bool:
    """For a complex value: whether either part is NaN."""
    return isnan(value.re) | isnan(value.im) if isinstance(value, Complex) else value != value


def isinf(value: Real | Complex) -> Bool:
    """For a complex value: whether either part is infinite."""
    if isinstance(value, Complex):
        return isinf(value.re) | isinf(value.im)
    return abs(value) == math.inf


def isfinite(value: Real | Complex) -> Bool:
    """For a complex value: whether both parts are finite."""
    if isinstance(value, Complex):
        return isfinite(value.re) & isfinite(value.im)
    return abs(value) < math.inf


def iszero(value: Complex) -> Bool:
    return (value.re == 0) & (value.im == 0)


def widen(value: Z) -> Z:
    """The same value in the next wider format."""
    if value.format.wider is None:
        raise FormulaError("no format is wider than binary64. Try --dtype complex64")
    return value.to(value.format.wider)


def narrow(value: Z, like: Real | Complex) -> Z:
    """The value rounded once to the format of `like`."""
    return value.to(like.format)


def hypot(a: Real, b: Real) -> Real:
    """The C library's hypot."""
    return call("hypot", _alike(a, b), 1)[0]


def atan2(y: Real, x: Real) -> Real:
    """The C library's atan2."""
    return call("atan2", _alike(y, x), 1)[0]


def libm(name: str, value: Z) -> Z:
    """The C library's function of one real or complex argument, such as "log"."""
    if isinstance(value, Complex):
        return Complex(*call(f"c{name}", list(value), 2))
    return call(name, [value], 1)[0]


def call(function: object, args: list[Real], results: int) -> list[Real]:
    """Leave the graph: a C library function by name, or a Python function on real arrays."""
    node = Node("call", Kind.NONE, [arg.node for arg in args], function)
    return [Real(Node("pick", args[0].format, (node,), index)) for index in range(results)]


def _alike(*values: V | float) -> list[V]:
    model = next((value for value in values if isinstance(value, Value)), None)
    if model is None:
        raise FormulaError(
            "at least one operand must be a symbolic real. For a constant: v.like(1)"
        )
    return [model.like(value) for value in values]


def _real(op: str, *operands: Real | float) -> Real:
    first, *others = _alike(*operands)
    return first.apply(op, *others)
