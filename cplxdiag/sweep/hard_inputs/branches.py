"""Which cases take each branch of a formula."""

from collections.abc import Iterator, Sequence

import numpy as np

from cplxdiag.backends.models import Model
from cplxdiag.emit.plain import PLAIN
from cplxdiag.emit.printer import Printout
from cplxdiag.engines.selection import build
from cplxdiag.formats.arrays import Array
from cplxdiag.graph.nodes import Node, walk
from cplxdiag.graph.primitives import Primitive
from cplxdiag.graph.sinks import store
from cplxdiag.graph.values import Value
from cplxdiag.ops.setting import Setting


def branches(
    setting: Setting, model: Model, operands: Sequence[Array]
) -> Iterator[tuple[str, Array]]:
    """For each outcome of each test: its words, and the cases that reach the test and have it."""
    nodes = walk(model.graph)
    choices = [node for node in nodes if node.primitive is Primitive.WHERE]
    if not choices:
        return
    rows, tests = len(operands[0]), dict.fromkeys(node.operand("condition") for node in choices)
    inputs = dict(zip(setting.op.operands, operands, strict=True))
    holds = build(tuple(store(test, Value(test)) for test in tests))(rows, inputs)

    # From the results back to the operands, so that a node comes after all that use it.
    needed: dict[Node, Array] = dict.fromkeys(model.graph, np.ones(rows, bool))
    reached: dict[Node, Array] = {}
    for node in reversed(nodes):
        cases = needed.pop(node)
        passed_on = [(arg, cases) for arg in node.args]
        if node.primitive is Primitive.WHERE:
            test = node.operand("condition")
            reached[test] = reached.get(test, False) | cases
            passed_on = [
                (test, cases),
                (node.operand("then"), cases & holds[test]),
                (node.operand("otherwise"), cases & ~holds[test]),
            ]
        for arg, using in passed_on:
            needed[arg] = needed.get(arg, False) | using

    printout = Printout(model.graph, PLAIN)
    for test in tests:
        text = printout.expression(test)
        yield f"{text} is true", reached[test] & holds[test]
        yield f"{text} is false", reached[test] & ~holds[test]
