"""The library of baseline-schema-1.json. It has real steps only, so every host gives its bits."""

import numpy as np


def square(z):
    result = np.empty_like(z)
    result.real, result.imag = z.real * z.real - z.imag * z.imag, 2 * z.real * z.imag
    return result
