"""This host's C library. NumPy's functions are no stand-in: many are its own, and vary by CPU."""

import ctypes
import platform
import sys
from functools import cache
from typing import Any

import numpy as np

from cplxdiag.formats.arrays import Array
from cplxdiag.graph.library import LibraryFunction

_WINDOWS_NAMES = {"hypotf": "_hypotf"}


def address_of(function: LibraryFunction, single: bool) -> int:
    return ctypes.cast(_c_function(function, single), ctypes.c_void_p).value or 0


def call_on_arrays(function: LibraryFunction, *args: Array) -> tuple[Array, ...]:
    """One call for each element."""
    dtype, rows = args[0].dtype, len(args[0])
    c_function = _c_function(function, dtype == np.float32)
    if not function.is_complex:
        return (np.fromiter(map(c_function, *(arg.tolist() for arg in args)), dtype, rows),)
    pair = c_function.restype
    operands = np.zeros((rows, ctypes.sizeof(pair) // dtype.itemsize), dtype)
    operands[:, 0], operands[:, 1] = args
    packed = b"".join(map(c_function, (pair * rows).from_buffer(operands)))
    re, im, *_ = np.frombuffer(packed, dtype).reshape(operands.shape).T
    return re, im


@cache
def _c_function(function: LibraryFunction, single: bool) -> Any:
    real: Any = ctypes.c_float if single else ctypes.c_double
    types = [_complex_type(real)] * 2 if function.is_complex else [real] * (1 + function.arity)
    name = function.name + "f" * single
    if sys.platform == "win32":
        symbol = _WINDOWS_NAMES.get(name, name), ctypes.CDLL("ucrtbase")
    else:
        symbol = name, ctypes.CDLL(None)
    # Keeping the GIL is much faster than releasing it for each element.
    return ctypes.PYFUNCTYPE(*types)(symbol)


@cache
def _complex_type(real: Any) -> Any:
    """C passes a complex value as it does a pair, but on IBM Z as it does a larger structure."""
    names = ("re", "im", "unused") if platform.machine() == "s390x" else ("re", "im")
    return type("Complex", (ctypes.Structure,), {"_fields_": [(name, real) for name in names]})
