"""NumPy's ufunc loops."""

import numpy as np

from . import expressions

UFUNCS = {"div": np.divide, "mul": np.multiply, "reciprocal": np.reciprocal, "square": np.square}


def version(backend):
    return f"NumPy {np.__version__}"


def record(backend, recording, build_directory):
    # Contiguous columns, because the memory layout can select another loop.
    columns = np.ascontiguousarray(recording.operands.T)
    with np.errstate(all="ignore"):
        if recording.op == "expressions":
            return np.column_stack(expressions.on_arrays(np, *columns)).astype(recording.dtype)
        return UFUNCS[recording.op](*columns)
