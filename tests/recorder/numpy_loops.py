"""NumPy's ufunc loops."""

import numpy as np

from . import expressions

OTHER_NAMES = {
    "div": "divide",
    "mul": "multiply",
    "sub": "subtract",
    "sgn": "sign",
    "pow": "power",
    **{f"a{name}": f"arc{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
}


def version(backend):
    return f"NumPy {np.__version__}"


def record(backend, recording, build_directory):
    # Contiguous columns, because the memory layout can select another loop.
    columns = np.ascontiguousarray(recording.operands.T)
    with np.errstate(all="ignore"):
        if recording.op == "expressions":
            return np.column_stack(expressions.on_arrays(np, *columns)).astype(recording.dtype)
        function = getattr(np, OTHER_NAMES.get(recording.op, recording.op), None)
        if not function:
            raise NotImplementedError(f"NumPy has no {recording.op}")
        if recording.op in ("add", "sub"):
            x, y, alpha = columns
            return function(x, np.where(alpha == 1, y, alpha * y))
        return function(*columns).astype(recording.dtype)
