"""The ops whose results need not be rational."""

import math

from cplxdiag.graph.values import Complex, Real
from cplxdiag.ops.definition import Op
from cplxdiag.ops.landmarks import Circle, Landmarks


def _where_expm1_vanishes(parameter: Real) -> Complex:
    """a = −log cos b, by the first terms of its series."""
    b = parameter / 4
    square = b * b
    return Complex(square * (0.5 + square * (1 / 12 + square / 45)), b)


def _function(name: str, landmarks: Landmarks, *aliases: str, meaning: str = "") -> Op:
    return Op(name, meaning or f"{name}(z)", landmarks={"z": landmarks}, aliases=aliases)


_ORIGIN = Landmarks((0,))
_LOGARITHM = Landmarks((0, 1), circles=(Circle(),))
_CIRCULAR, _HYPERBOLIC = Landmarks(period=math.pi / 2), Landmarks(period=math.pi / 2 * 1j)

FUNCTIONS = (
    _function("abs", _ORIGIN, "absolute", meaning="|z|"),
    _function("angle", _ORIGIN, meaning="arg z"),
    _function("sgn", _ORIGIN, "sign", meaning="z / |z|"),
    _function("rsqrt", _ORIGIN, meaning="1 / sqrt(z)"),
    Op("pow", "x ^ y", ("x", "y"), landmarks={"x": _LOGARITHM}, aliases=("power",)),
    _function("sqrt", _ORIGIN),
    *(_function(name, _LOGARITHM) for name in ("log", "log2", "log10")),
    _function("log1p", Landmarks((-1, 0), circles=(Circle(-1),))),
    _function("exp", _HYPERBOLIC),
    _function("exp2", Landmarks(period=math.pi / 2 / math.log(2) * 1j)),
    _function("expm1", _HYPERBOLIC._replace(curves=(_where_expm1_vanishes,))),
    *(_function(name, _CIRCULAR) for name in ("sin", "cos", "tan")),
    *(_function(name, _HYPERBOLIC) for name in ("sinh", "cosh", "tanh")),
    _function("asin", Landmarks((-1, 0, 1)), "arcsin"),
    _function("acos", Landmarks((-1, 1)), "arccos"),
    _function("atan", Landmarks((-1j, 0, 1j), circles=(Circle(),)), "arctan"),
    _function("atanh", Landmarks((-1, 0, 1), circles=(Circle(),)), "arctanh"),
    _function("asinh", Landmarks((-1j, 0, 1j)), "arcsinh"),
    _function("acosh", Landmarks((-1, 1)), "arccosh"),
    _function("sigmoid", Landmarks(period=math.pi * 1j), "expit", meaning="1 / (1 + exp(-z))"),
)
