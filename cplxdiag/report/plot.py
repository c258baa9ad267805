"""A sweep's maps and error distributions, or all the maps of an audit, as a picture."""

import io
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from cplxdiag.errors import InputError
from cplxdiag.formats.files import check_output_path, write_whole
from cplxdiag.report.wording.audit import audited_text, library_name
from cplxdiag.report.wording.map_legend import (
    CLASSES,
    OVERFLOW,
    classes_in,
    classes_of,
    decade,
    distinct_maps,
)
from cplxdiag.report.wording.phrases import title
from cplxdiag.sweep.maps import ErrorMap
from cplxdiag.sweep.plane import Plane
from cplxdiag.sweep.run import Sweep
from cplxdiag.sweep.verdict.ranking import OPERANDS_OF

if TYPE_CHECKING:
    from cplxdiag.auditing.results import Audit

_SUFFIXES = (".png", ".svg", ".pdf")
_ACROSS, _SHEET_ACROSS = 4, 10
# A share of a cell's samples. Where the sign decides, as in exp, half of them overflow.
_ALL = 0.99
_OUTLINE = {"color": "black", "linewidth": 1.2, "linestyle": "--"}
_CUT = {"color": "black", "linewidth": 1}
_POINT = {"color": "black", "marker": "o", "markersize": 4, "fillstyle": "none", "linestyle": ""}


def check_plot_path(path: Path) -> None:
    """Refuse before the work what would fail after it."""
    check_output_path(path, "--plot", _SUFFIXES)
    if not find_spec("matplotlib"):
        raise InputError("--plot needs matplotlib. Install cplxdiag with its 'plot' extra.")


def write_plot(result: "Sweep | Audit", path: Path) -> None:
    picture = io.BytesIO()
    figure = _figure(result) if isinstance(result, Sweep) else _sheet(result)
    figure.savefig(picture, format=path.suffix[1:].lower(), dpi=110)
    write_whole(path, picture.getvalue())


def _figure(sweep: Sweep) -> Any:
    from matplotlib.figure import Figure

    maps = distinct_maps(sweep.plan, sweep.maps)
    planes = distinct_maps(sweep.plan, sweep.plane.maps) if sweep.plane else {}
    heights = [3] * bool(planes) + [3, 2]
    columns = min(len(maps), _ACROSS)
    bands = -(-len(maps) // columns)
    size = max(3.1 * columns, 6.5), 1.05 * sum(heights) * bands + 1
    figure = Figure(figsize=size, layout="constrained")
    figure.suptitle(f"{title(sweep.plan.setting)}: the worst result in each cell", parse_math=False)
    grid = figure.add_gridspec(len(heights) * bands, columns, height_ratios=heights * bands)
    for place, (name, chart) in enumerate(maps.items()):
        band, column = divmod(place, columns)
        rows = range(band * len(heights), (band + 1) * len(heights))
        panels = [figure.add_subplot(grid[row, column]) for row in rows]
        panels[0].set_title(name, parse_math=False)
        if sweep.plane:
            _plane(panels[0], planes[name], sweep.plane)
        _magnitudes(panels[-2], chart)
        _distributions(panels[-1], sweep, chart.backend, place == 0)
    handles = _legend([*maps.values(), *planes.values()], sweep.plane)
    style = {"frameon": False, "fontsize": "small", "ncols": max(5 * columns // 2, 4)}
    figure.legend(handles=handles, loc="outside lower center", **style)
    return figure


def _sheet(audit: "Audit") -> Any:
    """Laid out in inches, since a layout engine takes many seconds over so many panels."""
    from matplotlib.figure import Figure

    drawn = [(result, result.error_map) for result in audit.results if result.error_map]
    if not drawn:
        raise InputError("there is nothing to plot, since no op could be checked.")
    # The panels of one op stay in one row.
    across_an_op = len({(result.backend, result.dtype) for result, _ in drawn})
    columns = min(len(drawn), max(_SHEET_ACROSS // across_an_op, 1) * across_an_op)
    rows = -(-len(drawn) // columns)
    width, height = max(1.9 * columns, 7.5), 2.05 * rows + 1.3
    figure = Figure(figsize=(width, height))
    margins = {"left": 0.55 / width, "right": 1 - 0.2 / width, "bottom": 1.1 / height}
    grid = figure.add_gridspec(
        rows, columns, top=1 - 0.9 / height, wspace=0.45, hspace=0.8, **margins
    )
    libraries = audit.environment.libraries
    for place, (result, chart) in enumerate(drawn):
        axes = figure.add_subplot(grid[place])
        _magnitudes(axes, chart)
        name = f"{library_name(audit, result.backend)}\n" * (len(libraries) > 1)
        axes.set_title(f"{name}{result.op}, {result.dtype}", fontsize=9, parse_math=False)
        axes.tick_params(labelsize=7, pad=1)
        for axis in (axes.xaxis, axes.yaxis):
            axis.label.set_fontsize(7)
            axis.labelpad = 1
    heading = f"{audited_text(audit)}: the worst result in each cell"
    figure.suptitle(heading, y=1 - 0.15 / height, parse_math=False)
    handles = _legend([chart for _, chart in drawn], None)
    figure.legend(handles=handles, loc="lower center", frameon=False, ncols=max(columns + 1, 4))
    return figure


def _legend(charts: list[ErrorMap], plane: Plane | None) -> list[Any]:
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch

    lines: list[tuple[object, str, dict[str, Any]]] = [
        (plane and plane.cuts, "branch cut", _CUT),
        (plane and plane.points, "zero, pole or branch point", _POINT),
    ]
    hatched = Patch(facecolor="white", edgecolor="black", hatch="///", ls="--", label=OVERFLOW)
    return [
        *(Patch(facecolor=c.colour, edgecolor="grey", label=c.meaning) for c in classes_in(charts)),
        *[hatched] * any(chart.overflows.max() > _ALL for chart in charts),
        *(Line2D([], [], label=label, **style) for is_drawn, label, style in lines if is_drawn),
    ]


def _plane(axes: Any, chart: ErrorMap, plane: Plane) -> None:
    _cells(axes, chart, (chart.across.low, chart.across.high, chart.up.low, chart.up.high))
    for ends in plane.cuts:
        axes.plot(np.real(ends), np.imag(ends), **_CUT)
    axes.plot(np.real(plane.points), np.imag(plane.points), **_POINT)
    axes.set(xlabel=chart.across.name, ylabel=chart.up.name)


def _magnitudes(axes: Any, chart: ErrorMap) -> None:
    left, right, bottom, top = (decade(a, end) for a in (chart.across, chart.up) for end in (0, 1))
    _cells(axes, chart, (left, max(right, left + 0.01), bottom, max(top, bottom + 0.01)))
    axes.set(xlabel=f"log10 |{chart.across.name}|", ylabel=f"log10 |{chart.up.name}|")


def _cells(axes: Any, chart: ErrorMap, extent: tuple[float, float, float, float]) -> None:
    """Each cell's class, and the region in which all exact results overflow."""
    from matplotlib.colors import ListedColormap

    place = {"origin": "lower", "extent": extent}
    colours = ListedColormap([each.colour for each in CLASSES])
    scale = {"cmap": colours, "vmin": -0.5, "vmax": len(CLASSES) - 0.5}
    axes.imshow(classes_of(chart), aspect="auto", interpolation="nearest", **scale, **place)
    if chart.overflows.max() > _ALL:
        axes.contourf(chart.overflows, [_ALL, 2], colors="none", hatches=["/"], **place)
    if chart.overflows.max() > _ALL > chart.overflows.min():
        outline = {f"{name}s": value for name, value in _OUTLINE.items()}
        axes.contour(chart.overflows, [_ALL], **outline, **place)
    axes.set(xlim=extent[:2], ylim=extent[2:])


def _distributions(axes: Any, sweep: Sweep, name: str, with_legend: bool) -> None:
    """The share of samples beyond each error. A curve that levels off has infinite errors."""
    limits = np.geomspace(0.1, 1e4, 200)
    results = [result for result in sweep.results if result.model.name == name]
    for result, dashes in zip(results, ("-", "--", "-.", ":"), strict=False):
        errors, counts = result.summary.distribution("rel_u")
        scored = max(result.samples - result.summary.statuses[0], 1)
        within = np.concatenate([[0], np.cumsum(counts)])[np.searchsorted(errors, limits, "right")]
        label = f"{OPERANDS_OF[result.dist]} ({result.dist})"
        axes.plot(limits, 1 - within / scored, dashes, label=label)
    axes.set(
        xscale="log",
        xlabel="rel_u",
        ylabel="share with more",
        ylim=(0.5 / sweep.plan.samples, 1.5),
        yscale="log",
    )
    if with_legend:
        axes.legend(fontsize="x-small")
