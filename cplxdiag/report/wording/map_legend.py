"""The classes into which a map's cells fall."""

import math

import numpy as np

from cplxdiag.formats.arrays import Array
from cplxdiag.reference.status import FAILURES, Status
from cplxdiag.sweep.maps import Axis, ErrorMap

_LEVELS = (2, 8, 64)


# The classes of a cell, best first: its character, its style, and what it means.
CLASSES = [
    *(
        (mark, style, f"rel_u up to {level}")
        for mark, style, level in zip(".:+", ("dim", "", "cyan"), _LEVELS, strict=True)
    ),
    ("#", "yellow", "more"),
    *zip(
        "x0FIN",
        ("yellow", "blue", "magenta", "red", "bold red"),
        (s.label for s in FAILURES),
        strict=True,
    ),
]


def classes_of(chart: ErrorMap) -> Array:
    failure = chart.status - Status.INACCURATE + len(_LEVELS) + 1
    return np.where(
        chart.status >= Status.INACCURATE, failure, np.searchsorted(_LEVELS, chart.rel_u)
    )


def decade(axis: Axis, share: float) -> float:
    return (axis.low + share * (axis.high - axis.low)) * math.log10(2)
