"""Error maps as characters."""

from collections.abc import Sequence

from cplxdiag.report.text.document import (
    Document,
    Heading,
    Panels,
    Paragraph,
    Styled,
    Verbatim,
    Words,
)
from cplxdiag.report.wording.map_legend import CLASSES, classes_of, decade
from cplxdiag.report.wording.phrases import marked
from cplxdiag.sweep.maps import Axis, ErrorMap
from cplxdiag.sweep.run import Sweep

_ROWS, _COLUMNS = 16, 32


def map_document(sweep: Sweep) -> Document:
    maps, op = sweep.maps, sweep.plan.setting.op.name
    names = [marked(model.backend, op) for model in sweep.plan.models]
    across, up = maps[0].across.name, maps[0].up.name
    legend = ", ".join(f"({mark}) {meaning}" for mark, _, meaning in CLASSES)
    return [
        Heading(f"The worst result by magnitude: log10 |{across}| across, log10 |{up}| up"),
        Panels(list(map(_panel, names, maps))),
        Paragraph(legend),
    ]


def _panel(name: str, chart: ErrorMap) -> Verbatim:
    def tick(axis: Axis, share: float) -> str:
        return f"{decade(axis, share):z.{0 if axis.high - axis.low > 30 else 1}f}"

    lines: list[Sequence[Words]] = [[Styled(f"{'':5}{name}", "bold")]]
    for row, cells in reversed(list(enumerate(classes_of(chart.coarser(_ROWS, _COLUMNS))))):
        label = tick(chart.up, (row + 0.5) / _ROWS) if row % 3 == 0 else ""
        lines.append([f"{label:>4}|", *(Styled(*CLASSES[cell][:2]) for cell in cells)])
    left, middle, right = (tick(chart.across, share) for share in (0, 0.5, 1))
    lines.append([f"{'':4}+{'-' * _COLUMNS}"])
    lines.append([f"{'':5}{left:<10}{middle:^12}{right:>10}"])
    return Verbatim(lines)
