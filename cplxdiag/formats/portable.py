"""Functions of arrays, from basic operations alone, so that their bits are the same on any CPU.

NumPy's own choose a SIMD loop by the CPU, and one last bit sends a search another way.
"""

import math

import numpy as np

from cplxdiag.formats.arrays import Array

_LN2 = 0.6931471805599453
# Highest order first. What is left out is under an ulp for arguments within ±ln 2 / 2.
_EXP_SERIES = [1 / math.factorial(order) for order in reversed(range(14))]


@np.errstate(all="ignore")
def modulus(z: Array) -> Array:
    """Within 3 ulp, in the type of the parts."""
    re, im = abs(z.real), abs(z.imag)
    larger, smaller = np.fmax(re, im), np.minimum(re, im)  # a NaN part is the smaller
    ratio = smaller / larger
    ratio[(smaller == 0) | (larger == np.inf)] = 0
    return np.asarray(larger * np.sqrt(1 + ratio * ratio))


def exp2(x: Array) -> Array:
    """Within 2 ulp, and exact for whole numbers."""
    whole = np.rint(x)
    return np.asarray(np.ldexp(np.polyval(_EXP_SERIES, (x - whole) * _LN2), whole.astype(np.intc)))
