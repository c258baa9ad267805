"""The ops that are rational expressions."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import Any

from cplxdiag.errors import InputError, quoted
from cplxdiag.graph.values import Real
from cplxdiag.ops.definition import Op
from cplxdiag.ops.expression import PARTS, PRODUCTS, Expression, Operator
from cplxdiag.ops.landmarks import Circle, Landmarks
from cplxdiag.ops.parser import parse
from cplxdiag.ops.rational import degrees, largest
from cplxdiag.ops.scale import scale_of

# The exact result can have 2,100 bits for each degree. This leaves room for z**-1024 + w**-1024.
MAX_DEGREE = 4096


class SpecialValues(Enum):
    """What is defined for an infinite or NaN operand, and for a zero divisor."""

    UNSPECIFIED = auto()
    # C's Annex G says whether one product or quotient is an infinity, a zero or NaN.
    CLASSES = auto()
    # Each part is a real sum, as IEEE 754 has it. A multiplier must be real for that.
    PART_BY_PART = auto()


@dataclass(frozen=True, eq=False, kw_only=True)
class Arithmetic(Op):
    arithmetic = True

    expression: Expression
    # Whether a part of the result can be small because its terms cancel.
    cancels: bool = True

    @cached_property
    def special_values(self) -> SpecialValues:
        tree = self.expression
        if self.multiplier or not any(node.operator in PRODUCTS for node in tree.walk()):
            return SpecialValues.PART_BY_PART
        one_step = len(tree.args) == 2 and all(arg.is_exact for arg in tree.args)
        return SpecialValues.CLASSES if one_step and not tree.is_real else SpecialValues.UNSPECIFIED

    @cached_property
    def parts_read(self) -> tuple[tuple[str, int], ...]:
        """Operands' names, with 0 or 1 for a part. In real(x)*y, x's other part may be anything."""

        def read(node: Expression, args: list[list[tuple[str, int]]]) -> list[tuple[str, int]]:
            if node.operator is Operator.OPERAND:
                return [(node.text, 0), (node.text, 1)]
            if node.operator in PARTS and node.args[0].operator is Operator.OPERAND:
                return [args[0][PARTS.index(node.operator)]]
            return [part for parts in args for part in parts]

        return tuple(dict.fromkeys(self.expression.fold(read)))


def _op(name: str, text: str, meaning: str = "", **fields: Any) -> Arithmetic:
    tree = parse(text)
    fields = {"operands": tree.operands} | fields
    return Arithmetic(name, meaning or text, expression=tree, **fields)


def expression_op(text: str) -> Arithmetic:
    """A user's expression as an op."""
    tree = parse(text)
    if largest(tree).degree > MAX_DEGREE:
        raise InputError(
            f"the expression {quoted(text)} is too large for an exact reference: "
            f"over one real denominator, its degree is above {MAX_DEGREE}."
        )
    has_sum = any(part.terms > 1 for part in degrees(tree).numerator.parts)
    return Arithmetic(
        text, text, tree.operands, expression=tree, scale=scale_of(tree), cancels=has_sum
    )


def _sum_scale(x: Real, y: Real, alpha: Real) -> Real:
    return x + alpha * y


def _lerp_scale(start: Real, end: Real, weight: Real) -> Real:
    """The 2 is for formulas that work back from `end` where |weight| ≥ ½."""
    return start + 2 * weight * (start + end)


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
    _op("reciprocal", "1 / z", cancels=False),
    _op("abs2", "real(z)**2 + imag(z)**2", "|z|^2", cancels=False),
    _op("square", "z * z"),
)
