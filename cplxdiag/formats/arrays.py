"""How the graph's types look in NumPy."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cplxdiag.formats.floats import Format

Array = NDArray[Any]


def joined(re: Array, im: Array) -> Array:
    """Complex values from their parts. `re + 1j * im` would spoil infinities and zero signs."""
    values = np.empty(np.shape(re), np.result_type(re, np.complex64))
    values.real, values.imag = re, im
    return values


def as_arrays(case: Sequence[complex], fmt: Format) -> list[Array]:
    """One case's operands, each as an array of one element."""
    return list(np.array(case, fmt.carrier.dtype).reshape(-1, 1))


def parts(values: Array) -> Array:
    """A view of contiguous complex values with one more axis, for the two parts."""
    return values.view(values.real.dtype).reshape(*values.shape, 2)


def same_bits(first: Array, second: Array) -> Array:
    """Whether complex values are equal, with any NaN equal to any NaN and zero signs counted."""

    def same(a: Array, b: Array) -> Any:
        return (a == b) & (np.signbit(a) == np.signbit(b)) | (a != a) & (b != b)

    return np.asarray(same(first.real, second.real) & same(first.imag, second.imag))


def spread_rows(rows: int, most: int) -> Array:
    """The indices of at most so many rows, evenly spaced."""
    return np.linspace(0, rows - 1, min(rows, most)).astype(np.int64)
