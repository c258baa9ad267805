"""A backend's formula as a graph, for one op, dtype and set of modes."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from cplxdiag.backends.backend import Backend
from cplxdiag.backends.expressions import composed, exception_conditions, missing_rule
from cplxdiag.backends.variants import contracted
from cplxdiag.engines.selection import build
from cplxdiag.errors import InputError
from cplxdiag.formats.arrays import as_arrays
from cplxdiag.formats.floats import BINARY16, BINARY64, Format
from cplxdiag.graph.nodes import uses, without_names
from cplxdiag.graph.primitives import Primitive
from cplxdiag.graph.rewrites import Formula, flushing, wide
from cplxdiag.graph.sinks import store
from cplxdiag.graph.values import operand
from cplxdiag.ops.arithmetic import Arithmetic
from cplxdiag.ops.setting import Graph, Setting

_NO_BINARY64 = "Metal has no binary64, so the formula is run at a precision that it lacks."
_HOST_LIBRARY = "Computed with this host's C library; another may differ in the last bits."

_unnamed = lru_cache(maxsize=512)(without_names)
_uses = lru_cache(maxsize=512)(uses)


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

    def notes(self, setting: Setting, case: Sequence[complex] = ()) -> list[str]:
        """What a reader must know about this backend's result."""
        backend = self.backend
        notes = [backend.assumption] if backend.assumption else []
        if backend.lacks_binary64 and _working_format(setting) is BINARY64:
            notes.append(_NO_BINARY64)
        if case and (exception := _exception(backend, setting, case)):
            notes.append(f"{backend.system} raises {exception} here, and never returns this value.")
        if _uses(self.graph, Primitive.CALL):
            notes.append(_HOST_LIBRARY)
        return notes


def obstacle(backend: Backend, setting: Setting) -> str | None:
    """Why the backend has no meaning in this setting."""
    op = setting.op
    if op.name not in backend.formulas:
        if not (op.is_expression and backend.operators):
            wanted = "rules for expressions" if op.is_expression else op.name
            return f"{backend.name} has no {wanted}. It has: {', '.join(backend.formulas)}."
        assert isinstance(op, Arithmetic)
        if piece := missing_rule(backend.operators, op):
            return f"{backend.name} has no rule for {piece}."
    if setting.fmt is BINARY16 and not (op.arithmetic or setting.opmath or backend.arguments):
        return (
            f"{op.name} needs the C library, which has no complex32. "
            "Add --opmath to compute it in complex64."
        )
    if _working_format(setting) not in backend.formats:
        dtypes = " and ".join(fmt.dtype for fmt in backend.formats)
        return f"{backend.name} has no {setting.fmt.dtype}: its formula is tied to {dtypes}."
    if gap := backend.gaps.get((op.name, _working_format(setting))):
        return f"{backend.name} has no formula for {op.name} in {setting.fmt.dtype}: {gap}."
    return None


def trace(backend: Backend, setting: Setting) -> Model:
    if reason := obstacle(backend, setting):
        raise InputError(reason)
    formula, operands = _formula(backend, setting), setting.operands
    if setting.op.name in backend.widened_half and setting.fmt is BINARY16:
        formula = wide(backend.widened_half[setting.op.name])
    elif setting.opmath and not backend.live:
        formula = wide(formula)
    else:
        operands = [given.to(setting.fmt) for given in operands]
    if setting.ftz and not backend.live:
        formula = flushing(formula)
    return Model(backend, contracted(backend.name, formula(*operands).nodes))


def _formula(backend: Backend, setting: Setting) -> Formula:
    if setting.op.name in backend.formulas:
        return backend.formulas[setting.op.name]
    assert backend.operators
    assert isinstance(setting.op, Arithmetic)
    return composed(backend.operators, setting.op, setting.fmt)


def _working_format(setting: Setting) -> Format:
    return (setting.opmath and setting.fmt.wider) or setting.fmt


def _exception(backend: Backend, setting: Setting, case: Sequence[complex]) -> str | None:
    """The exception that the system raises on this case, if any."""
    op, fmt = setting.op, _working_format(setting)
    if op.name in backend.exceptions:
        operands = [operand(name, fmt) for name in op.operands]
        result = backend.formulas[op.name](*operands)
        conditions = [*backend.exceptions[op.name](result, *operands).items()]
    elif backend.operators and backend.operators.exceptions and isinstance(op, Arithmetic):
        conditions = exception_conditions(backend.operators, op, fmt)
    else:
        return None
    inputs = dict(zip(op.operands, as_arrays(case, fmt), strict=True))
    sinks = tuple(store(place, condition) for place, (_, condition) in enumerate(conditions))
    holds = build(sinks)(1, inputs)
    return next((name for place, (name, _) in enumerate(conditions) if holds[place][0]), None)
