"""The operations."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from cplxdiag.errors import unknown
from cplxdiag.graph.values import Real


class Op(NamedTuple):
    name: str
    meaning: str
    operands: tuple[str, ...] = ("z",)
    # Made of + − × ÷ alone, so that it needs no C library.
    arithmetic: bool = False
    # Where the whole result can cancel: the size of its terms, from the operands' moduli.
    scale: Callable[..., Any] | None = None

    @property
    def defaults(self) -> Mapping[str, complex]:
        return {"alpha": 1} if "alpha" in self.operands else {}

    @property
    def scalar_operand(self) -> str | None:
        """The operand that PyTorch can take as a host scalar."""
        return self.operands[-1] if self.operands[-1] in ("alpha", "weight") else None


def _sum_scale(x: Real, y: Real, alpha: Real) -> Real:
    return x + alpha * y


def _lerp_scale(start: Real, end: Real, weight: Real) -> Real:
    return (start + end) * (1 + weight)


_FUNCTIONS = (
    *("sqrt", "log", "log2", "log10", "log1p", "exp", "exp2", "expm1"),
    *("sin", "cos", "tan", "sinh", "cosh", "tanh", "asin", "acos", "atan", "atanh"),
)

OPS = {
    op.name: op
    for op in (
        Op("div", "x / y", ("x", "y"), True),
        Op("mul", "x * y", ("x", "y"), True),
        Op("lerp", "start + weight * (end - start)", ("start", "end", "weight"), True, _lerp_scale),
        Op("add", "x + alpha * y", ("x", "y", "alpha"), True, _sum_scale),
        Op("sub", "x - alpha * y", ("x", "y", "alpha"), True, _sum_scale),
        Op("reciprocal", "1 / z", arithmetic=True),
        Op("abs2", "|z|^2", arithmetic=True),
        Op("abs", "|z|"),
        Op("angle", "arg z"),
        Op("sgn", "z / |z|"),
        Op("rsqrt", "1 / sqrt(z)"),
        Op("pow", "x ^ y", ("x", "y")),
        *(Op(name, f"{name}(z)") for name in _FUNCTIONS),
    )
}


def op_named(name: str) -> Op:
    if name not in OPS:
        raise unknown("op", name, OPS)
    return OPS[name]
