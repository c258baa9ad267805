"""A backend's formula as a graph, for one op, dtype and set of modes."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from cplxdiag.backends.backend import Backend
from cplxdiag.errors import InputError
from cplxdiag.formats.floats import BINARY16, BINARY64
from cplxdiag.graph.nodes import without_names
from cplxdiag.graph.rewrites import flushing, wide
from cplxdiag.ops.setting import Graph, Setting

_unnamed = lru_cache(maxsize=512)(without_names)


class Model(NamedTuple):
    backend: Backend
    graph: Graph

    @property
    def name(self) -> str:
        return self.backend.name

    @property
    def formula(self) -> Graph:
        """Equal for backends that do the same steps."""
        return _unnamed(self.graph)


def obstacle(backend: Backend, setting: Setting) -> str | None:
    """Why the backend has no meaning in this setting."""
    if setting.op.name not in backend.formulas:
        return f"{backend.name} has no {setting.op.name}. It has: {', '.join(backend.formulas)}."
    if setting.fmt is BINARY16 and not (
        setting.op.arithmetic or setting.opmath or backend.arguments
    ):
        return (
            f"{setting.op.name} needs the C library, which has no complex32. "
            "Add --opmath to compute it in complex64."
        )
    if (setting.fmt.wider if setting.opmath else setting.fmt) not in backend.formats:
        dtypes = " and ".join(fmt.dtype for fmt in backend.formats)
        return f"{backend.name} has no {setting.fmt.dtype}: its formula is tied to {dtypes}."
    return None


def trace(backend: Backend, setting: Setting) -> Model:
    if reason := obstacle(backend, setting):
        raise InputError(reason)
    formula, operands = backend.formulas[setting.op.name], setting.operands
    if backend.widened_half and setting.fmt is BINARY16:
        formula = wide(backend.widened_half[setting.op.name])
    elif setting.opmath and not backend.live:
        formula = wide(formula)
    else:
        operands = [given.to(setting.fmt) for given in operands]
    if setting.ftz and not backend.live:
        formula = flushing(formula)
    return Model(backend, formula(*operands).nodes)


def notes_on(backend: Backend, setting: Setting, case: Sequence[complex] = ()) -> list[str]:
    """What a reader must know about this backend's result."""
    notes = []
    working = setting.fmt.wider if setting.opmath else setting.fmt
    if backend.lacks_binary64 and working is BINARY64:
        notes.append("Metal has no binary64, so the formula is run at a precision that it lacks.")
    divides = setting.op.name in ("div", "reciprocal")
    if backend.raises_on_zero_divisor and divides and case and case[-1] == 0:
        notes.append("Python raises ZeroDivisionError here; the NaN stands for that.")
    if not (setting.op.arithmetic or backend.live):
        notes.append("Computed with this host's C library; another may differ in the last bits.")
    return notes
