"""A loop cut into stages, each of which runs over a strip of rows before the next one starts.

A CPU looks only about a hundred instructions ahead. In one long loop they would nearly all wait
for each other, but the vectors of a strip are independent, so a short loop keeps it busy.
"""

from collections import defaultdict
from collections.abc import Sequence, Set
from typing import NamedTuple

from cplxdiag.graph.nodes import Node, walk
from cplxdiag.graph.primitives import Primitive
from cplxdiag.graph.schedule import rare_args, schedule, usual_args

# In cycles, roughly: how long a chain of steps a stage may hold, and how long each step takes.
_LONGEST_CHAIN = 30
_LATENCIES = {
    Primitive.DIV: 12,
    Primitive.SQRT: 15,
    Primitive.CONVERT: 6,
    Primitive.MUL: 4,
    Primitive.FMA: 4,
    Primitive.PRODUCT_ERROR: 8,
    Primitive.ADD: 3,
    Primitive.SUB: 3,
    Primitive.RINT: 3,
    Primitive.GATHER: 12,
    Primitive.BITCAST: 0,
    Primitive.RESULT: 0,
}
# Moving a value to or from a packed vector, lane by lane, costs about as much as this many steps.
_STEPS_TO_PACK = 8


class Stage(NamedTuple):
    # Long rare arms, which come first. Each runs on its rows of the strip, packed into vectors.
    packed: list[Node]
    # In order. Those with no operands are left out, since any stage can make them anew.
    nodes: list[Node]
    # The nodes of earlier stages that no later stage reads.
    last_reads: list[Node]


def stages(roots: Sequence[Node]) -> list[Stage]:
    found: dict[int, Stage] = defaultdict(lambda: Stage([], [], []))
    ready: dict[Node, int] = {}
    last_reader: dict[Node, int] = {}
    for node in schedule(roots, frozenset()):
        if not node.args:
            continue
        arm = walk(rare_args(node), known=ready)
        reads = {arg: None for step in (node, *arm) for arg in step.args if arg in ready}
        time = max(map(ready.__getitem__, reads), default=0) + _LATENCIES.get(node.primitive, 1)
        is_packed = _is_worth_packing(node, arm, reads.keys())
        number = time // _LONGEST_CHAIN + is_packed
        ready[node] = number * _LONGEST_CHAIN if is_packed else time
        (found[number].packed if is_packed else found[number].nodes).append(node)
        if is_packed:
            last_reader[node] = number
        for arg in reads:
            if ready[arg] // _LONGEST_CHAIN < number:
                last_reader[arg] = max(last_reader.get(arg, 0), number)
    for node, number in last_reader.items():
        found[number].last_reads.append(node)
    return [found[number] for number in sorted(found)]


def _is_worth_packing(node: Node, arm: Sequence[Node], reads: Set[Node]) -> bool:
    if node.primitive is not Primitive.BRANCH:
        return False
    # Arms within the arm may hardly ever run, so they do not count.
    if len(walk(rare_args(node), usual_args, reads)) < _STEPS_TO_PACK * len(reads):
        return False
    condition = node.operand("condition")
    is_for_all_rows = any(arg.primitive is Primitive.PARAMETER for arg in condition.args)
    needs_places = any(step.primitive in (Primitive.INPUT, Primitive.ROW_INDEX) for step in arm)
    return not (is_for_all_rows or needs_places)
