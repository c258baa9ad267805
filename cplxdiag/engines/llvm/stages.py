"""A loop cut into stages, each of which runs over a strip of rows before the next one starts.

A CPU looks only about a hundred instructions ahead. In one long loop they would nearly all wait
for each other, but the vectors of a strip are independent, so a short loop keeps it busy.
"""

from collections.abc import Sequence
from typing import NamedTuple

from cplxdiag.graph.nodes import Node, walk
from cplxdiag.graph.primitives import Primitive
from cplxdiag.graph.schedule import rare_args, schedule

# In cycles, roughly: how long a chain of steps a stage may hold, and how long each step takes.
_LONGEST_CHAIN = 50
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


class Stage(NamedTuple):
    # In order. Those with no operands are left out, since any stage can make them anew.
    nodes: list[Node]
    # The nodes of earlier stages that no later stage reads.
    last_reads: list[Node]


def stages(roots: Sequence[Node]) -> list[Stage]:
    nodes = [node for node in schedule(roots, frozenset()) if node.args]
    ready: dict[Node, int] = {}
    last_reader: dict[Node, int] = {}
    members: dict[int, list[Node]] = {}
    for node in nodes:
        # A rare arm reads more than its operands.
        below = walk(node.args, known=ready) if rare_args(node) else []
        reads = [arg for reader in (node, *below) for arg in reader.args if arg in ready]
        ready[node] = max(map(ready.__getitem__, reads), default=0) + _LATENCIES.get(
            node.primitive, 1
        )
        number = ready[node] // _LONGEST_CHAIN
        members.setdefault(number, []).append(node)
        for arg in reads:
            if ready[arg] // _LONGEST_CHAIN < number:
                last_reader[arg] = max(last_reader.get(arg, 0), number)
    found = {number: Stage(members[number], []) for number in sorted(members)}
    for node, number in last_reader.items():
        found[number].last_reads.append(node)
    return list(found.values())
