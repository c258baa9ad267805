"""What formulas are written with, beside the operators. Users' formulas get the same."""

import math
from typing import Any, TypeVar, cast, overload

from cplxdiag.errors import printable
from cplxdiag.graph.library import LIBRARY
from cplxdiag.graph.literals import Label
from cplxdiag.graph.nodes import Kind, Node
from cplxdiag.graph.primitives import Primitive
from cplxdiag.graph.values import Bool, Complex, FormulaError, Real, Value

V = TypeVar("V", bound=Value)
Z = TypeVar("Z", Real, Complex)
S = TypeVar("S", bound=Value | Complex)


def step(name: str, value: S, source: str = "") -> S:
    """Name a value, for explanations and printed formulas. It changes no bits."""
    if isinstance(value, Complex):
        re, im = step(f"{name}.re", value.re, source), step(f"{name}.im", value.im, source)
        return cast(S, Complex(re, im))
    if not isinstance(value, Value):
        raise FormulaError("step() takes a name, and then a symbolic value")
    label = Label(printable(str(name)), printable(source))
    return cast(S, type(value)(Node(Primitive.STEP, value.node.type, (value.node,), label)))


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
    return type(first)(
        Node(Primitive.WHERE, first.node.type, (condition.node, first.node, second.node))
    )


def fma(a: Real | float, b: Real | float, c: Real | float) -> Real:
    """a·b + c with one rounding."""
    return _real(Primitive.FMA, a, b, c)


def sqrt(value: Real) -> Real:
    return _real(Primitive.SQRT, value)


def copysign(magnitude: Real | float, sign: Real | float) -> Real:
    return _real(Primitive.COPYSIGN, magnitude, sign)


def logb(value: Real) -> Real:
    """⌊log₂|value|⌋, exact for subnormals too. It is 0 for zero, infinity and NaN."""
    return _real(Primitive.LOGB, value)


def ldexp(value: Real, exponent: Real | float) -> Real:
    """value·2**exponent with one rounding. The exponent is a whole number."""
    return _real(Primitive.LDEXP, value, exponent)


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


def hypot(a: Real | float, b: Real | float) -> Real:
    """The C library's hypot."""
    return libm("hypot", a, b)


def atan2(y: Real | float, x: Real | float) -> Real:
    """The C library's atan2."""
    return libm("atan2", y, x)


@overload
def libm(name: str, value: Complex, /) -> Complex: ...
@overload
def libm(name: str, *values: Real | float) -> Real: ...
def libm(name: str, *values: Any) -> Real | Complex:
    """The C library's function of one complex value or of reals, such as "log"."""
    is_complex = any(isinstance(value, Complex) for value in values)
    function = LIBRARY.get(f"c{name}" if is_complex else name)
    if not function or function.is_complex != is_complex:
        known = [f.name[is_complex:] for f in LIBRARY.values() if f.is_complex == is_complex]
        missing = f"c{name}" if is_complex else name
        raise FormulaError(
            f"libm() has no {printable(str(missing))}. "
            f"For {'a complex value' if is_complex else 'reals'} it has: {', '.join(known)}"
        )
    wanted = 1 if is_complex else function.arity
    if len(values) != wanted:
        raise FormulaError(
            f'libm("{name}") takes {wanted} value{"s" * (wanted > 1)}, not {len(values)}'
        )
    args = _alike(*(values[0] if is_complex else values))
    results = _results(Primitive.CALL, function, args, function.results)
    return Complex(*results) if is_complex else results[0]


def call(function: object, args: list[Real], results: int) -> list[Real]:
    """Leave the graph for a Python function on real arrays, such as a real library."""
    return _results(Primitive.LIVE_CALL, function, args, results)


def _results(primitive: Primitive, function: object, args: list[Real], count: int) -> list[Real]:
    if not isinstance(args[0], Real):
        raise FormulaError("a library function takes reals, not conditions")
    node = Node(primitive, Kind.NONE, [arg.node for arg in args], function)
    return [Real(Node(Primitive.RESULT, args[0].format, (node,), place)) for place in range(count)]


def _alike(*values: V | float) -> list[V]:
    model = next((value for value in values if isinstance(value, Value)), None)
    if model is None:
        raise FormulaError(
            "at least one operand must be a symbolic real. For a constant: v.like(1)"
        )
    return [model.like(value) for value in values]


def _real(primitive: Primitive, *operands: Real | float) -> Real:
    first, *others = _alike(*operands)
    return first.apply(primitive, *others)
