"""What the catalogue says of a backend, with its formulas written out."""

from typing import NamedTuple

import numpy as np

from cplxdiag.backends.backend import Backend
from cplxdiag.backends.models import Model, trace
from cplxdiag.emit.plain import PLAIN
from cplxdiag.emit.printer import Printout
from cplxdiag.engines.trace import node_values
from cplxdiag.graph.branches import operation_counts
from cplxdiag.ops.setting import Graph, Setting

# Operations are counted on the branch that these take.
_ORDINARY = (1.5 + 0.75j, 1.25 + 0.5j, 0.25 + 0.125j)


class Recipe(NamedTuple):
    """One backend's formula for one op."""

    setting: Setting
    model: Model
    steps: list[tuple[str, str]]
    operations: dict[str, int]


class Description(NamedTuple):
    backend: Backend
    recipes: list[Recipe]


class Catalogue(NamedTuple):
    op: str | None
    entries: list[Description]


def recipe(backend: Backend, setting: Setting) -> Recipe:
    model = trace(backend, setting)
    steps = [(line.name, line.expression) for line in Printout(model.graph, PLAIN).lines]
    return Recipe(setting, model, steps, operations_of(model.formula, setting))


def operations_of(formula: Graph, setting: Setting) -> dict[str, int]:
    operands = np.resize(_ORDINARY, len(setting.op.operands)).astype(setting.fmt.carrier.dtype)
    values = node_values(formula, dict(zip(setting.op.operands, operands, strict=True)))
    return operation_counts(formula, values)
