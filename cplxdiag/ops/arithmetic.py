"""The ops that are rational expressions."""

from cplxdiag.graph.values import Real
from cplxdiag.ops.definition import Op
from cplxdiag.ops.landmarks import Circle, Landmarks


def _sum_scale(x: Real, y: Real, alpha: Real) -> Real:
    return x + alpha * y


def _lerp_scale(start: Real, end: Real, weight: Real) -> Real:
    return (start + end) * (1 + weight)


_WEIGHT = Landmarks(points=(0, 1), circles=(Circle(radius=0.5), Circle()))

ARITHMETIC = (
    Op("div", "x / y", ("x", "y"), True, aliases=("divide",)),
    Op("mul", "x * y", ("x", "y"), True, aliases=("multiply",)),
    Op(
        "lerp",
        "start + weight * (end - start)",
        ("start", "end", "weight"),
        True,
        _lerp_scale,
        {"weight": _WEIGHT},
    ),
    Op("add", "x + alpha * y", ("x", "y", "alpha"), True, _sum_scale),
    Op("sub", "x - alpha * y", ("x", "y", "alpha"), True, _sum_scale, aliases=("subtract",)),
    Op("reciprocal", "1 / z", arithmetic=True),
    Op("abs2", "|z|^2", arithmetic=True),
)
