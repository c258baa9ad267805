"""Each primitive that has a value, as an operation on arrays."""

from collections.abc import Callable
from typing import Any

import numpy as np

from cplxdiag.engines.numpy.fma import fma
from cplxdiag.engines.protocol import DTYPES
from cplxdiag.graph.nodes import Node
from cplxdiag.graph.primitives import Primitive

Operation = Callable[..., Any]


def _shift_zeros_in(value: Any, count: Any) -> Any:
    unsigned = f"u{value.dtype.itemsize}"
    return (value.view(unsigned) >> count.view(unsigned)).view(value.dtype)


def _constant(node: Node) -> Operation:
    value = DTYPES[node.type].type(node.literal)
    return lambda: value


ELEMENTWISE: dict[Primitive, Operation] = {
    Primitive.ADD: np.add,
    Primitive.SUB: np.subtract,
    Primitive.MUL: np.multiply,
    Primitive.DIV: np.divide,
    Primitive.NEG: np.negative,
    Primitive.ABS: np.abs,
    Primitive.SQRT: np.sqrt,
    Primitive.FMA: fma,
    Primitive.COPYSIGN: np.copysign,
    Primitive.RINT: np.rint,
    Primitive.MIN: np.minimum,
    Primitive.MAX: np.maximum,
    Primitive.LT: np.less,
    Primitive.LE: np.less_equal,
    Primitive.GT: np.greater,
    Primitive.GE: np.greater_equal,
    Primitive.EQ: np.equal,
    Primitive.NE: np.not_equal,
    Primitive.AND: np.bitwise_and,
    Primitive.OR: np.bitwise_or,
    Primitive.XOR: np.bitwise_xor,
    Primitive.NOT: np.logical_not,
    Primitive.SHL: np.left_shift,
    Primitive.SHR: _shift_zeros_in,
    Primitive.SAR: np.right_shift,
    Primitive.WHERE: np.where,
}

# These make the operation from the node, whose type or literal they need.
FROM_NODE: dict[Primitive, Callable[[Node], Operation]] = {
    Primitive.CONSTANT: _constant,
    Primitive.CONVERT: lambda node: lambda value: value.astype(DTYPES[node.type]),
    Primitive.BITCAST: lambda node: lambda value: value.view(DTYPES[node.type]),
    Primitive.GATHER: lambda node: np.array(node.literal.entries, DTYPES[node.type]).take,
    Primitive.RESULT: lambda node: lambda results: results[node.literal],
}


def operation_of(node: Node) -> Operation | None:
    """None for a node that needs more than its operands' values."""
    if node.primitive in FROM_NODE:
        return FROM_NODE[node.primitive](node)
    return ELEMENTWISE.get(node.primitive)
