"""cmath and Python's own operators, which take one number at a time and may raise on it."""

import cmath
import operator
import platform
from collections.abc import Iterator, Sequence
from types import SimpleNamespace

import numpy as np

from cplxdiag.formats.arrays import Array
from cplxdiag.formats.floats import BINARY64
from cplxdiag.kernels.libraries.library import Function, Library, Missing, Spelling, operation_in
from cplxdiag.ops.setting import Setting

_OPERATORS = {
    "add": "add",
    "sub": "sub",
    "mul": "mul",
    "div": "truediv",
    "pow": "pow",
    "abs": "abs",
}
_NAMESPACE = SimpleNamespace(
    **{name: value for name, value in vars(cmath).items() if callable(value)},
    **{op: getattr(operator, name) for op, name in _OPERATORS.items()},
    angle=cmath.phase,
)


class Cmath(Library):
    about = f"{platform.python_implementation()} {platform.python_version()} on this machine"
    has_arrays = False
    note = "Where Python raises an exception, the result is shown as NaN."

    def function(self, setting: Setting) -> Function:
        if setting.fmt is not BINARY64:
            raise Missing(f"cmath has no {setting.fmt.dtype}.")
        operation_in(_NAMESPACE, "cmath", setting)  # refuses an op that it lacks
        return lambda *operands: np.array([value for value, _ in _outcomes(setting, operands)])

    def exceptions(self, setting: Setting, operands: Sequence[Array]) -> Array:
        return np.array([exception for _, exception in _outcomes(setting, operands)])

    def spelling(self, setting: Setting) -> Spelling:
        op = setting.op.name
        module = "operator" if op in _OPERATORS else "cmath"
        return Spelling((f"import {module}",), f"{module}.{getattr(_NAMESPACE, op).__name__}({{}})")

    def environment(self) -> dict[str, str]:
        return {"library": "cmath", "version": platform.python_version(), "device": "cpu"}


def _outcomes(setting: Setting, operands: Sequence[Array]) -> Iterator[tuple[complex, str]]:
    operation = operation_in(_NAMESPACE, "cmath", setting)
    for case in zip(*(z.tolist() for z in operands), strict=True):
        if setting.op.multiplier:
            x, y, alpha = case
            case = x, y if alpha == 1 else alpha * y
        try:
            yield complex(operation(*case)), ""
        except (ArithmeticError, ValueError) as error:
            yield complex(cmath.nan, cmath.nan), type(error).__name__
