"""Whether a formula gives a value once its library calls may differ in their last bits.

Each result of a call is moved by some floats, up to the error that is assumed of that function.
The smallest moves are tried first, and the search ends with its budget, so it can miss a match.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache, reduce
from itertools import islice
from operator import or_

import numpy as np

from cplxdiag.backends.models import Model
from cplxdiag.engines.selection import run
from cplxdiag.formats.arrays import Array
from cplxdiag.graph.functions import copysign, isfinite, where
from cplxdiag.graph.machine import BITS, Int, bits, column, from_bits
from cplxdiag.graph.nodes import Kind, Node, rewrite, walk
from cplxdiag.graph.primitives import Primitive
from cplxdiag.graph.sinks import store
from cplxdiag.graph.values import Complex, Real
from cplxdiag.ops.setting import Graph, Setting

NOT_NEAR = -1

_MOST_CALLS = 200
_MOST_MOVES = 20_000
_EVALUATIONS_A_ROW = 200


def is_near(setting: Setting, model: Model, operands: Sequence[Array], observed: Array) -> Array:
    """True for a row that the formula gives as it stands, too. Signs of zeros do not count."""
    return np.asarray(floats_moved(setting, model, operands, observed, observed) != NOT_NEAR)


@np.errstate(all="ignore")
def floats_moved(
    setting: Setting, model: Model, operands: Sequence[Array], low: Array, high: Array
) -> Array:
    """For each row, how many floats the calls must move in all to bring its parts within these."""
    formula = _MovedFormula(setting, model.formula)
    limits, rows = formula.limits, len(low)
    # One call at a time, as far as it may go: which calls count, and how far the result can get.
    probes = np.concatenate([[0 * limits], np.diag(limits), -np.diag(limits)])
    probed = formula.results(probes, operands)
    own, found = probed[0], np.where(_within(probed[0], low, high), 0, NOT_NEAR)
    shifts = [
        np.nan_to_num(abs(part[1:] - part[0]), nan=0, posinf=np.inf)
        for part in (probed.real, probed.imag)
    ]
    counts = (probed[1:] != own).reshape(2, len(limits), rows).any(axis=0)
    reach = [shift.sum(axis=0) for shift in shifts]
    in_reach = _within(own.real, low.real - reach[0], high.real + reach[0])
    in_reach &= _within(own.imag, low.imag - reach[1], high.imag + reach[1])
    hopeful = (in_reach | _within(probed, low, high).any(axis=0)) & (found == NOT_NEAR)

    for counting in np.unique(counts.T[hopeful], axis=0):
        pending = np.flatnonzero(hopeful & (counting == counts.T).all(axis=1))
        budget = _MOST_MOVES + _EVALUATIONS_A_ROW * len(pending)
        for total in range(1, int(limits[counting].sum()) + 1):
            moves = list(
                islice(_moves((limits * counting).tolist(), total), budget // len(pending))
            )
            if not moves:
                break
            results = formula.results(np.array(moves), [z[pending] for z in operands])
            hit = _within(results, low[pending], high[pending]).any(axis=0)
            found[pending[hit]], pending, budget = total, pending[~hit], budget - results.size
            if not len(pending):
                break
    return found


def _within(values: Array, low: Array, high: Array) -> Array:
    if np.iscomplexobj(values):
        return np.asarray(
            _within(values.real, low.real, high.real) & _within(values.imag, low.imag, high.imag)
        )
    return np.asarray((low <= values) & (values <= high) | np.isnan(values) & np.isnan(low))


def _moves(limits: list[int], total: int) -> Iterator[tuple[int, ...]]:
    """Every way to move by just so many floats in all."""
    if total > sum(limits):
        return
    if not total:
        yield (0,) * len(limits)
        return
    first, *others = limits
    for move in sorted(range(-min(first, total), min(first, total) + 1), key=abs):
        for rest in _moves(others, total - abs(move)):
            yield (move, *rest)


class _MovedFormula:
    def __init__(self, setting: Setting, graph: Graph) -> None:
        self._operands = setting.op.operands
        self._sink, calls = _with_moves(graph)
        self.limits = np.array([node.operand("of").literal.ulps for node in calls], np.int32)

    def results(self, moves: Array, operands: Sequence[Array]) -> Array:
        """A row of results for each way to move the calls."""
        cases, rows = len(operands[0]), len(operands[0]) * len(moves)
        inputs = {
            name: np.tile(z, len(moves)) for name, z in zip(self._operands, operands, strict=True)
        }
        inputs |= {
            _name(place): np.repeat(each.astype(np.int32), cases)
            for place, each in enumerate(moves.T)
        }
        results = run((self._sink,), "auto", rows, inputs)
        return np.reshape(results["result"], (len(moves), cases))


def _name(place: int) -> str:
    return f"move {place}"


@lru_cache
def _with_moves(graph: Graph) -> tuple[Node, list[Node]]:
    """A sink for the result, and the results of calls, in the order of their moves' inputs."""
    results = [node for node in walk(graph) if node.primitive is Primitive.RESULT]
    calls = [node for node in results if node.operand("of").primitive is Primitive.CALL][
        :_MOST_CALLS
    ]

    def rule(node: Node, args: list[Node]) -> Node:
        if node not in calls:
            return node.on(args)
        return _moved(node.on(args), Int(column(_name(calls.index(node)), Kind.INT32))).node

    return store("result", Complex(*map(Real, rewrite(graph, rule)))), calls


def _moved(result: Node, floats: Int) -> Real:
    value, call = Real(result), result.operand("of")
    pattern = bits(abs(value)) + floats.to(BITS[value.format])
    moved = copysign(from_bits(pattern, value.format), value)
    # Every library agrees on zeros, infinities and NaN, and on a real function of zero.
    agreed = (value == 0) | ~isfinite(value)
    if not call.literal.is_complex:
        agreed = reduce(or_, (Real(arg) == 0 for arg in call.args), agreed)
    return where(agreed | (pattern < 0) | ~isfinite(moved), value, moved)
