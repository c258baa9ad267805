"""The classes into which a map's cells fall, and which maps are drawn."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cplxdiag.formats.arrays import Array
from cplxdiag.reference.status import Status
from cplxdiag.report.wording.phrases import formula_label, marked
from cplxdiag.sweep.maps import Axis, ErrorMap
from cplxdiag.sweep.plan import Plan

_LEVELS = (2, 8, 64)


class CellClass(NamedTuple):
    meaning: str
    # In a terminal, and in a plot.
    mark: str
    style: str
    colour: str


# Best first: pale to dark for growing errors, and then a hue for each failure.
CLASSES = (
    CellClass(f"rel_u up to {_LEVELS[0]}", ".", "dim", "#f3f6f9"),
    CellClass(f"up to {_LEVELS[1]}", ":", "", "#cfe0ee"),
    CellClass(f"up to {_LEVELS[2]}", "+", "cyan", "#8fb8d9"),
    CellClass("more", "#", "yellow", "#4a7fb0"),
    CellClass("ill-conditioned", "~", "cyan", "#b9b2a6"),
    CellClass(Status.INACCURATE.label, "x", "yellow", "#f0c441"),
    CellClass(Status.FALSE_ZERO.label, "0", "blue", "#8a6bb8"),
    CellClass(Status.FALSE_FINITE.label, "F", "magenta", "#2a9d8f"),
    CellClass(Status.FALSE_INF.label, "I", "red", "#ee7b30"),
    CellClass(Status.FALSE_NAN.label, "N", "bold red", "#c0343a"),
)
_ILL_CONDITIONED = len(_LEVELS) + 1
OVERFLOW = "the exact result overflows"


def classes_of(chart: ErrorMap) -> Array:
    return np.select(
        [chart.avoidable >= Status.INACCURATE, chart.status >= Status.INACCURATE],
        [chart.avoidable - Status.INACCURATE + _ILL_CONDITIONED + 1, _ILL_CONDITIONED],
        np.searchsorted(_LEVELS, chart.rel_u),
    )


def classes_in(charts: Sequence[ErrorMap]) -> list[CellClass]:
    return [CLASSES[n] for n in sorted({n for c in charts for n in np.unique(classes_of(c))})]


def distinct_maps(plan: Plan, charts: Sequence[ErrorMap]) -> dict[str, ErrorMap]:
    """One for each formula, by the names of its backends."""
    titled = {}
    for formula in plan.formulas:
        places = [n for n, model in enumerate(plan.models) if model.formula == formula]
        names = [marked(plan.models[n].backend, plan.setting.op.name) for n in places]
        titled[formula_label(names)] = charts[places[0]]
    return titled


def decade(axis: Axis, share: float) -> float:
    return (axis.low + share * (axis.high - axis.low)) * math.log10(2)
