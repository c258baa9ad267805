"""The ops that are rational expressions."""

from dataclasses import dataclass
from typing import Any

from cplxdiag.graph.values import Real
from cplxdiag.ops.definition import Op
from cplxdiag.ops.expression import Expression
from cplxdiag.ops.landmarks import Circle, Landmarks
from cplxdiag.ops.parser import parse


@dataclass(frozen=True, eq=False, kw_only=True)
class Arithmetic(Op):
    arithmetic = True

    expression: Expression


def _op(name: str, text: str, meaning: str = "", **fields: Any) -> Arithmetic:
    tree = parse(text)
    fields = {"operands": tree.operands} | fields
    return Arithmetic(name, meaning or text, expression=tree, **fields)


def expression_op(text: str) -> Arithmetic:
    """A user's expression as an op."""
    return _op(text, text)


def _sum_scale(x: Real, y: Real, alpha: Real) -> Real:
    return x + alpha * y


def _lerp_scale(start: Real, end: Real, weight: Real) -> Real:
    return (start + end) * (1 + weight)


_SUM = {
    "operands": ("x", "y", "alpha"),
    "scale": _sum_scale,
    "defaults": {"alpha": 1},
    "scalar_operand": "alpha",
    "multiplier": "alpha",
}

ARITHMETIC = (
    _op("div", "x / y", aliases=("divide", "true_divide")),
    _op("mul", "x * y", aliases=("multiply",)),
    _op(
        "lerp",
        "start + weight * (end - start)",
        operands=("start", "end", "weight"),
        scale=_lerp_scale,
        landmarks={"weight": Landmarks(points=(0, 1), circles=(Circle(radius=0.5), Circle()))},
        scalar_operand="weight",
    ),
    _op("add", "x + alpha * y", "", **_SUM),
    _op("sub", "x - alpha * y", "", **_SUM, aliases=("subtract",)),
    _op("reciprocal", "1 / z"),
    _op("abs2", "real(z)**2 + imag(z)**2", "|z|^2"),
    _op("square", "z * z"),
)
