"""A sweep's maps and error distributions as a picture."""

import io
import os
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from cplxdiag.errors import InputError, quoted
from cplxdiag.report.wording.map_legend import CLASSES, classes_of, decade
from cplxdiag.report.wording.phrases import marked, title
from cplxdiag.sweep.run import Sweep

_SUFFIXES = (".png", ".svg", ".pdf")
# Pale to dark for growing errors, then a hue for each failure.
_COLOURS = (
    "#f3f6f9",
    "#cfe0ee",
    "#8fb8d9",
    "#4a7fb0",
    "#f0c441",
    "#6a4c93",
    "#2a9d8f",
    "#ee7b30",
    "#a4161a",
)
_ACROSS = 4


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
    from matplotlib.colors import ListedColormap
    from matplotlib.figure import Figure
    from matplotlib.patches import Patch

    columns = min(len(sweep.maps), _ACROSS)
    bands = -(-len(sweep.maps) // columns)
    figure = Figure(figsize=(max(3 * columns, 6.5), 5.6 * bands + 1), layout="constrained")
    figure.suptitle(title(sweep.plan.setting))
    grid = figure.add_gridspec(2 * bands, columns, height_ratios=[3, 2] * bands)
    for place, (model, chart) in enumerate(zip(sweep.plan.models, sweep.maps, strict=True)):
        band, column = divmod(place, columns)
        axes = figure.add_subplot(grid[2 * band, column])
        left, right, bottom, top = (
            decade(axis, end) for axis in (chart.across, chart.up) for end in (0, 1)
        )
        axes.imshow(
            classes_of(chart),
            cmap=ListedColormap(_COLOURS),
            vmin=-0.5,
            vmax=len(CLASSES) - 0.5,
            origin="lower",
            extent=(left, max(right, left + 0.01), bottom, max(top, bottom + 0.01)),
            aspect="auto",
            interpolation="nearest",
        )
        axes.set(xlabel=f"log10 |{chart.across.name}|", ylabel=f"log10 |{chart.up.name}|")
        axes.set_title(marked(model.backend, sweep.plan.setting.op.name))
        _distributions(
            figure.add_subplot(grid[2 * band + 1, column]), sweep, model.name, place == 0
        )
    patches = [
        Patch(facecolor=colour, edgecolor="grey", label=kind[2])
        for colour, kind in zip(_COLOURS, CLASSES, strict=True)
    ]
    figure.legend(
        handles=patches,
        loc="outside lower center",
        ncols=5 if columns < 4 else 9,
        frameon=False,
        fontsize="small",
    )
    return figure


def _distributions(axes: Any, sweep: Sweep, name: str, with_legend: bool) -> None:
    """The share of samples beyond each error. A curve that levels off has infinite errors."""
    limits = np.geomspace(0.1, 1e4, 200)
    results = [result for result in sweep.results if result.model.name == name]
    for result, dashes in zip(results, ("-", "--", "-.", ":"), strict=False):
        errors, counts = result.summary.distribution("rel_u")
        scored = max(result.samples - result.summary.statuses[0], 1)
        within = np.concatenate([[0], np.cumsum(counts)])[np.searchsorted(errors, limits, "right")]
        axes.plot(limits, 1 - within / scored, dashes, label=result.dist)
    axes.set(
        xscale="log",
        xlabel="rel_u",
        ylabel="share beyond",
        ylim=(0.5 / sweep.plan.samples, 1.5),
        yscale="log",
    )
    if with_legend:
        axes.legend(fontsize="small", loc="lower right")
