"""What formulas give, with no reference and no scoring."""

from collections.abc import Sequence

from cplxdiag.backends.models import Model
from cplxdiag.engines.selection import run
from cplxdiag.formats.arrays import Array, as_arrays
from cplxdiag.graph.nodes import Node
from cplxdiag.graph.sinks import store
from cplxdiag.graph.values import Complex, Real
from cplxdiag.ops.setting import Graph, Setting


def emulated(
    setting: Setting, models: Sequence[Model], operands: Sequence[Array], engine: str = "auto"
) -> list[Array]:
    """Each model's results. Those with the same steps share one array."""
    return computed(setting, [model.formula for model in models], operands, engine)


def computed(
    setting: Setting, formulas: Sequence[Graph], operands: Sequence[Array], engine: str
) -> list[Array]:
    inputs = dict(zip(setting.op.operands, operands, strict=True))
    results = run(result_sinks(formulas), engine, len(operands[0]), inputs)
    return [results[graph] for graph in formulas]


def result_sinks(formulas: Sequence[Graph]) -> tuple[Node, ...]:
    """Each is labelled with its formula."""
    return tuple(store(graph, Complex(*map(Real, graph))) for graph in dict.fromkeys(formulas))


def results_of(setting: Setting, models: Sequence[Model], case: Sequence[complex]) -> list[complex]:
    operands = as_arrays(case, setting.fmt)
    return [complex(values[0]) for values in emulated(setting, models, operands)]
