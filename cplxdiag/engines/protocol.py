"""What both engines have in common."""

from collections.abc import Hashable, Mapping
from typing import Any, Protocol

import numpy as np

from cplxdiag.formats.floats import BINARY32, BINARY64
from cplxdiag.graph.nodes import Kind, Type

DTYPES: dict[Type, np.dtype[Any]] = {
    BINARY32: np.dtype(np.float32),
    BINARY64: np.dtype(np.float64),
    Kind.BOOL: np.dtype(np.bool_),
    Kind.INT32: np.dtype(np.int32),
    Kind.INT64: np.dtype(np.int64),
}


# The NumPy engine works on this many rows at once, and either engine gives them to a live call.
BLOCK = 8192

Results = dict[Hashable, Any]


class Program(Protocol):
    """An engine is a class of these, made from a graph's sinks. Both give the same bits."""

    # Some tens of milliseconds' work in whole blocks, so that Ctrl-C is felt at once.
    chunk_rows: int
    # If so, chunks gain nothing from threads, and go to processes.
    holds_gil: bool

    def __call__(self, rows: int, inputs: Mapping[str, Any], start: int = 0) -> Results:
        """Run on the rows start, start + 1, ..., and return each sink's result by its label."""
