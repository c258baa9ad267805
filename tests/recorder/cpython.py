"""The running interpreter's `complex`."""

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


def version(backend):
    return f"{platform.python_implementation()} {platform.python_version()}"


def record(backend, recording, build_directory):
    texts = expressions.texts(recording, reciprocal="1.0/x")
    results = [evaluate(text, *row) for row in recording.operands.tolist() for text in texts]
    return np.array(results, complex)


def evaluate(text, x, y=None):
    try:
        return expressions.in_python(text, PARTS, x, y)
    except (ZeroDivisionError, OverflowError):
        return complex(math.nan, math.nan)
