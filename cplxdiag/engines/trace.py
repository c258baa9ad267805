"""One case run step by step."""

from collections.abc import Mapping, Sequence

import numpy as np

from cplxdiag.engines.numpy.interpreter import Interpreter
from cplxdiag.graph.branches import Values
from cplxdiag.graph.nodes import Kind, Node, walk
from cplxdiag.graph.sinks import store
from cplxdiag.graph.values import Value


def node_values(roots: Sequence[Node], inputs: Mapping[str, np.generic]) -> Values:
    nodes = [node for node in walk(roots) if node.type is not Kind.NONE]
    program = Interpreter([store(node, Value(node)) for node in nodes])
    results = program(1, {name: np.atleast_1d(value) for name, value in inputs.items()})
    return {node: results[node].item() for node in nodes}
