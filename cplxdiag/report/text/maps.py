"""Error maps as characters."""

from collections.abc import Callable, Sequence

import numpy as np

from cplxdiag.formats.arrays import Array
from cplxdiag.reference.status import Status
from cplxdiag.report.text.document import (
    TIE,
    Document,
    Heading,
    Panels,
    Paragraph,
    Styled,
    Verbatim,
    Words,
)
from cplxdiag.report.wording.map_legend import (
    CLASSES,
    OVERFLOW,
    classes_in,
    classes_of,
    decade,
    distinct_maps,
)
from cplxdiag.sweep.maps import Axis, ErrorMap
from cplxdiag.sweep.run import Sweep

_ROWS, _COLUMNS = 16, 32
# Stands in a cell that has no failure, where most exact results overflow.
_OVERFLOW_MARK = "^"

# The label of a place on an axis, which is given as a share of its length.
Tick = Callable[[Axis, float], str]


def map_document(sweep: Sweep) -> Document:
    kinds: list[tuple[str, list[ErrorMap], Tick]] = [
        ("by magnitude: log10 |{}| across, log10 |{}| up", sweep.maps, _decade)
    ]
    if sweep.plane:
        kinds.insert(0, ("in the plane: {} across, {} up", sweep.plane.maps, _value))
    document: Document = []
    drawn: list[ErrorMap] = []
    for heading, maps, tick in kinds:
        titled = distinct_maps(sweep.plan, [chart.coarser(_ROWS, _COLUMNS) for chart in maps])
        document += [
            Heading(f"The worst result {heading.format(maps[0].across.name, maps[0].up.name)}"),
            Panels([_panel(name, chart, tick) for name, chart in titled.items()]),
        ]
        drawn += titled.values()
    legend = [f"({each.mark}){TIE}{each.meaning}" for each in classes_in(drawn)]
    legend += [f"({_OVERFLOW_MARK}){TIE}{OVERFLOW}"] * any(_overflowing(c).any() for c in drawn)
    return [*document, Paragraph(", ".join(legend))]


def _decade(axis: Axis, share: float) -> str:
    return f"{decade(axis, share):z.{0 if axis.high - axis.low > 30 else 1}f}"


def _value(axis: Axis, share: float) -> str:
    return f"{axis.low + share * (axis.high - axis.low):z.1f}"


def _overflowing(chart: ErrorMap) -> Array:
    return np.asarray((chart.overflows > 0.5) & (chart.status < Status.INACCURATE))


def _panel(name: str, chart: ErrorMap, tick: Tick) -> Verbatim:
    lines: list[Sequence[Words]] = [[Styled(f"{'':5}{name}", "bold")]]
    classes, overflowing = classes_of(chart), _overflowing(chart)
    for row in reversed(range(_ROWS)):
        label = tick(chart.up, (row + 0.5) / _ROWS) if row % 3 == 0 else ""
        marks = [
            Styled(_OVERFLOW_MARK, "dim") if beyond else Styled(CLASSES[n].mark, CLASSES[n].style)
            for n, beyond in zip(classes[row], overflowing[row], strict=True)
        ]
        lines.append([f"{label:>4}|", *marks])
    left, middle, right = (tick(chart.across, share) for share in (0, 0.5, 1))
    lines.append([f"{'':4}+{'-' * _COLUMNS}"])
    lines.append([f"{'':5}{left:<10}{middle:^12}{right:>10}"])
    return Verbatim(lines)
