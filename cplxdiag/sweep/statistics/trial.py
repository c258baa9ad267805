"""A few trial rows show which of a graph's choices a distribution makes.

They are the same for every seed and engine, and no count or maximum depends on them.
"""

from collections.abc import Sequence
from typing import Any

from cplxdiag.engines.selection import new_program
from cplxdiag.graph.lowering import lower
from cplxdiag.graph.nodes import Node
from cplxdiag.graph.primitives import Primitive
from cplxdiag.graph.sinks import count
from cplxdiag.graph.speculation import assuming, conditions
from cplxdiag.graph.values import Bool, Value
from cplxdiag.sweep.sampling.draws import KEY

_ROWS = 4096
# A choice is left out if at most this share of the rows make it. A rare arm is worth more.
RARE = 1 / 40
_MOST_EXCEPTIONS = {Primitive.WHERE: 0, Primitive.BRANCH: RARE}


def shares(conditions: Sequence[Node]) -> dict[Node, float]:
    """Of the rows, for which each condition holds."""
    trial = new_program(tuple(count(holds, Bool(holds)) for holds in conditions), "numpy")
    counts = trial(_ROWS, {KEY: 0})
    return {holds: (counts[holds] or (0,))[0] / _ROWS for holds in conditions}


def on_common_path(rows: Sequence[Sequence[Value]]) -> tuple[list[list[Any]], list[Bool]]:
    """The same values, for the rows that pass the guards that come with them."""
    roots = lower([value.node for row in rows for value in row])
    allowed = {
        holds: exceptions
        for primitive, exceptions in _MOST_EXCEPTIONS.items()
        for holds in conditions(roots, primitive)
    }
    outcomes = {
        holds: share > 0.5
        for holds, share in shares(list(allowed)).items()
        if min(share, 1 - share) <= allowed[holds]
    }
    nodes, guards = assuming(roots, outcomes)
    assumed = iter(nodes)
    return [[type(value)(next(assumed)) for value in row] for row in rows], guards
