"""The running interpreter's `complex`."""

import cmath
import math
import platform
import sys
from operator import attrgetter
from types import SimpleNamespace

import numpy as np

from . import expressions

# Python 3.14 added the recovery of infinities and mixed real and complex arithmetic.
BACKEND = "cpython" if sys.version_info >= (3, 14) else "cpython311"

PARTS = SimpleNamespace(real=attrgetter("real"), imag=attrgetter("imag"), conj=complex.conjugate)
OTHER_FUNCTIONS = {"abs": abs, "angle": cmath.phase, "pow": pow}


def version(backend):
    return f"{platform.python_implementation()} {platform.python_version()}"


def record(backend, recording, build_directory):
    if recording.dtype != "complex128":
        raise NotImplementedError("Python's complex is complex128")
    if recording.op not in expressions.ARITHMETIC:
        function = OTHER_FUNCTIONS.get(recording.op) or getattr(cmath, recording.op, None)
        if not function:
            raise NotImplementedError(f"cmath has no {recording.op}")
        return np.array([or_nan(function, *row) for row in recording.operands.tolist()], complex)
    texts = expressions.texts(recording, reciprocal="1.0/x")
    results = [
        or_nan(evaluate, text, *row) for row in recording.operands.tolist() for text in texts
    ]
    return np.array(results, complex)


def evaluate(text, x, y=None):
    return expressions.in_python(text, PARTS, x, y)


def or_nan(function, *arguments):
    math.sqrt(1)  # This clears errno. In 3.11, abs of a NaN raises the last row's OverflowError.
    try:
        return function(*arguments)
    except (ZeroDivisionError, OverflowError, ValueError):
        return complex(math.nan, math.nan)
