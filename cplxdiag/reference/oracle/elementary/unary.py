"""Reduces each unary op, by its symmetries, to a finite formula or a special value."""

import math
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from cplxdiag.reference.oracle.elementary import finite, special
from cplxdiag.reference.oracle.elementary.ball import Ball
from cplxdiag.reference.oracle.elementary.enclosure import Enclosure
from cplxdiag.reference.oracle.exact import Part


class _Symmetry(Enum):
    CONJUGATE = auto()  # f(conj z) = conj f(z)
    ODD = auto()  # that, and f(-z) = -f(z)
    EVEN = auto()  # that, and f(-z) = f(z)
    MODULUS = auto()  # real, and f(conj z) = f(z)
    ANGLE = auto()  # real, and f(conj z) = -f(z)


class _Function(NamedTuple):
    symmetry: _Symmetry
    finite: Callable[[Ball, Ball], Enclosure]
    special: Callable[[float, float, Ball], Enclosure | None] | None
    singular_at_zero: bool = False


_FUNCTIONS = {
    "abs": _Function(_Symmetry.MODULUS, finite.modulus, special.modulus),
    "angle": _Function(_Symmetry.ANGLE, finite.angle, special.angle, singular_at_zero=True),
    "sgn": _Function(_Symmetry.ODD, finite.sgn, None),
    "sqrt": _Function(_Symmetry.CONJUGATE, finite.sqrt, special.sqrt),
    "rsqrt": _Function(_Symmetry.CONJUGATE, finite.rsqrt, None, singular_at_zero=True),
    "log": _Function(_Symmetry.CONJUGATE, finite.log, special.log, singular_at_zero=True),
    "log2": _Function(_Symmetry.CONJUGATE, finite.log2, special.log2, singular_at_zero=True),
    "log10": _Function(_Symmetry.CONJUGATE, finite.log10, special.log10, singular_at_zero=True),
    "log1p": _Function(_Symmetry.CONJUGATE, finite.log1p, special.log),
    "exp": _Function(_Symmetry.CONJUGATE, finite.exp, special.exp),
    "exp2": _Function(_Symmetry.CONJUGATE, finite.exp2, special.exp2),
    "expm1": _Function(_Symmetry.CONJUGATE, finite.expm1, special.expm1),
    "sinh": _Function(_Symmetry.ODD, finite.sinh, special.sinh),
    "cosh": _Function(_Symmetry.EVEN, finite.cosh, special.cosh),
    "tanh": _Function(_Symmetry.ODD, finite.tanh, special.tanh),
    "atanh": _Function(_Symmetry.ODD, finite.atanh, special.atanh),
    "asin": _Function(_Symmetry.ODD, finite.asin, special.asin),
    "acos": _Function(_Symmetry.CONJUGATE, finite.acos, special.acos),
    "acosh": _Function(_Symmetry.CONJUGATE, finite.acosh, special.acosh),
    "sigmoid": _Function(_Symmetry.CONJUGATE, finite.sigmoid, special.sigmoid),
}
# f(z) = -i·g(iz), which for an odd g only swaps the parts of the operand and of the result.
_HYPERBOLIC_TWINS = {"sin": "sinh", "tan": "tanh", "atan": "atanh", "asinh": "asin"}

UNARY_OPS = frozenset({*_FUNCTIONS, *_HYPERBOLIC_TWINS, "cos"})


def enclose_unary(op: str, a: Part, b: Part, bits: int) -> Enclosure | None:
    """op(a + bi), or None if it is unspecified. Denominators must be powers of two."""
    if op == "cos":
        return enclose_unary("cosh", -b, a, bits)
    if op in _HYPERBOLIC_TWINS:
        twin = enclose_unary(_HYPERBOLIC_TWINS[op], b, a, bits)
        return twin and twin.swapped()
    if op == "sgn" and a == b == 0:
        return Enclosure(0.0, 0.0)
    function = _FUNCTIONS[op]
    symmetry = function.symmetry
    left, below = is_negative(a), is_negative(b)
    if left and symmetry in (_Symmetry.ODD, _Symmetry.EVEN):
        a = -a
    result = _enclose_reduced(function, a, -b if below else b, bits)
    if result is None or symmetry is _Symmetry.MODULUS:
        return result
    if symmetry is _Symmetry.ANGLE:
        return result.reflected(below, False)
    if symmetry is _Symmetry.EVEN:
        return result.reflected(False, left != below)
    return result.reflected(left and symmetry is _Symmetry.ODD, below)


def is_negative(part: Part) -> bool:
    """Whether the sign bit is set, as it is for -0."""
    return math.copysign(1, part) < 0 if isinstance(part, float) else part < 0


def is_finite(part: Part) -> bool:
    return not isinstance(part, float) or math.isfinite(part)


def _enclose_reduced(function: _Function, a: Part, b: Part, bits: int) -> Enclosure | None:
    y = Ball.of(b if is_finite(b) else 0, bits)
    if is_finite(a) and is_finite(b) and (a or b or not function.singular_at_zero):
        return function.finite(Ball.of(a, bits), y)
    return function.special(_stand_in(a), _stand_in(b), y) if function.special else None


def _stand_in(part: Part) -> float:
    """A float of the same class and sign, even if the part is out of a double's range."""
    return part if isinstance(part, float) else -1.0 if part < 0 else 1.0
