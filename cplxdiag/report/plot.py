"""A sweep's maps and error distributions as a picture."""

import io
import os
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from cplxdiag.errors import InputError, quoted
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

_SUFFIXES = (".png", ".svg", ".pdf")
_ACROSS = 4
_OUTLINE = {"color": "black", "linewidth": 1.2, "linestyle": "--"}
_CUT = {"color": "black", "linewidth": 1}
_POINT = {"color": "black", "marker": "o", "markersize": 4, "fillstyle": "none", "linestyle": ""}


def check_plot_path(path: Path) -> None:
    """Refuse before the sweep what would fail after it."""
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"--plot writes .png, .svg or .pdf, not {quoted(path.name)}.")
    if not path.parent.is_dir():
        raise InputError(f"cannot write {quoted(str(path))}: its directory does not exist.")
    if path.is_dir():
        raise InputError(f"cannot write {quoted(str(path))}: it is a directory.")
    if not find_spec("matplotlib"):
        raise InputError("--plot needs matplotlib. Install cplxdiag with its 'plot' extra.")


def write_plot(sweep: Sweep, path: Path) -> None:
    picture = io.BytesIO()
    _figure(sweep).savefig(picture, format=path.suffix[1:].lower(), dpi=110)
    target = path.resolve()
    # The file appears whole or not at all. A device cannot be replaced, and is written to.
    is_device = target.exists() and not target.is_file()
    draft = target if is_device else target.with_name(f".{target.name}.{os.getpid()}")
    try:
        draft.write_bytes(picture.getvalue())
        if not is_device:
            draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {quoted(str(path))}: {error.strerror}.") from None
    finally:
        if not is_device:
            draft.unlink(missing_ok=True)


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
        *[hatched] * any(chart.overflows.max() > 0.5 for chart in charts),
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
    """Each cell's class, and the region in which most exact results overflow."""
    from matplotlib.colors import ListedColormap

    place = {"origin": "lower", "extent": extent}
    colours = ListedColormap([each.colour for each in CLASSES])
    scale = {"cmap": colours, "vmin": -0.5, "vmax": len(CLASSES) - 0.5}
    axes.imshow(classes_of(chart), aspect="auto", interpolation="nearest", **scale, **place)
    if chart.overflows.max() > 0.5:
        axes.contourf(chart.overflows, [0.5, 2], colors="none", hatches=["/"], **place)
    if chart.overflows.max() > 0.5 > chart.overflows.min():
        outline = {f"{name}s": value for name, value in _OUTLINE.items()}
        axes.contour(chart.overflows, [0.5], **outline, **place)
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
