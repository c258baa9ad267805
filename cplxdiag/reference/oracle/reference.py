"""The exact result of one case."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from cplxdiag.formats.floats import Format
from cplxdiag.ops.arithmetic import Arithmetic
from cplxdiag.ops.registry import op_named
from cplxdiag.reference.oracle.exact import Exact
from cplxdiag.reference.oracle.rational import rational_result


def exact_result(op: str, operands: Sequence[complex], fmt: Format) -> Exact | None:
    """None where no standard defines the result."""
    return _exact_result(op, np.array(operands, np.complex128).tobytes(), fmt)


@lru_cache(maxsize=4096)  # keyed by bits, as 0.0 == -0.0; edge cases come up again and again
def _exact_result(name: str, packed: bytes, fmt: Format) -> Exact | None:
    operands: list[complex] = np.frombuffer(packed, np.complex128).tolist()
    op = op_named(name)
    if isinstance(op, Arithmetic):
        return rational_result(op, operands, fmt)
    from cplxdiag.reference.oracle.elementary import elementary

    return elementary(name, operands, fmt)
