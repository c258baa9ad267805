"""The fast reference as a program of its own, whose arrays other programs read.

It is by far the longest to compile. Stored, it is compiled and run once for all formulas.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from cplxdiag.engines.protocol import Results
from cplxdiag.engines.selection import run
from cplxdiag.formats.arrays import Array
from cplxdiag.graph.machine import column
from cplxdiag.graph.nodes import Node, substitute
from cplxdiag.graph.sinks import store
from cplxdiag.graph.values import Complex, Value
from cplxdiag.ops.setting import Setting
from cplxdiag.reference.batch import (
    OBSERVED,
    ScoreArrays,
    completed_references,
    completed_scores,
    observed_graph,
    reference_sinks,
    score_sinks,
)
from cplxdiag.reference.fast.measure import fast_reference

_FIGURES = tuple(field for field in ScoreArrays._fields if field != "value")


class StoredReference:
    """That of some cases, against which any number of results can be scored."""

    def __init__(self, setting: Setting, operands: Sequence[Array], engine: str) -> None:
        self.setting, self.operands, self.engine = setting, operands, engine
        self._inputs = dict(zip(setting.op.operands, operands, strict=True))
        self._stored = run(storing_sinks(setting), engine, len(operands[0]), self._inputs)
        self._inputs |= stored_arrays(setting, self._stored)

    @cached_property
    def values(self) -> Array:
        """Correctly rounded results; NaN where they are unspecified."""
        return completed_references(self._stored, self.setting, self.operands)

    def scores(self, results: Array) -> ScoreArrays:
        inputs = {**self._inputs, OBSERVED: results}
        measured = run(_measuring_sinks(self.setting), self.engine, len(results), inputs)
        (figures,) = completed_scores(measured, 1, _FIGURES, self.setting, self.operands)
        return ScoreArrays(results, *figures)


@lru_cache
def storing_sinks(setting: Setting) -> tuple[Node, ...]:
    stores = (store(name, Value(node)) for node, name in _names(setting).items())
    return *reference_sinks(setting), *stores


def stored_arrays(setting: Setting, results: Results) -> dict[str, Array]:
    """From the results of the storing sinks, the inputs of a program that reads them."""
    return {name: results[name] for name in _names(setting).values()}


def reading_stored(setting: Setting, sinks: Sequence[Node]) -> tuple[Node, ...]:
    """The sinks, with those arrays in the place of the reference of the setting's operands."""
    columns = {node: column(name, node.type) for node, name in _names(setting).items()}
    return substitute(sinks, columns)


@lru_cache
def _measuring_sinks(setting: Setting) -> tuple[Node, ...]:
    return reading_stored(setting, score_sinks(setting, (observed_graph(setting),), _FIGURES))


@lru_cache
def _names(setting: Setting) -> dict[Node, str]:
    """They have spaces, which no operand's name can have."""
    reference = fast_reference(setting.op.name, setting.operands, setting.fmt)
    computed = dict.fromkeys(node for node in _nodes_in(reference) if node.args)
    return {node: f"reference field {place}" for place, node in enumerate(computed)}


def _nodes_in(field: object) -> Iterator[Node]:
    if isinstance(field, Value):
        yield field.node
    elif isinstance(field, tuple | Complex):
        for inner in field:
            yield from _nodes_in(inner)
