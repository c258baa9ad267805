"""JAX on the CPU, one operator at a time."""

import jax
import jax.numpy as jnp
import numpy as np

from . import expressions

FUNCTIONS = {"div": jnp.divide, "mul": jnp.multiply, "reciprocal": jnp.reciprocal}


def version(backend):
    return f"JAX {jax.__version__}"


def record(backend, recording, build_directory):
    columns = [jnp.asarray(column) for column in recording.operands.T]
    if recording.op == "expressions":
        return np.column_stack(expressions.on_arrays(jnp, *columns)).astype(recording.dtype)
    return np.asarray(FUNCTIONS[recording.op](*columns))
