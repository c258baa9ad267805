"""An expression as a library computes it, with its own operators."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from cplxdiag.errors import InputError, quoted
from cplxdiag.formats.floats import Format
from cplxdiag.ops.expression import Expression, Operator

_OPERATORS: dict[Operator, Callable[..., Any]] = {
    Operator.NEGATE: operator.neg,
    Operator.ADD: operator.add,
    Operator.SUBTRACT: operator.sub,
    Operator.MULTIPLY: operator.mul,
    Operator.DIVIDE: operator.truediv,
}


def evaluated(tree: Expression, fmt: Format, library: Any, operands: Sequence[Any]) -> Any:
    """`library` has conj, real and imag for its arrays. Numbers are Python's, as in users' code."""
    named = dict(zip(tree.operands, operands, strict=True))

    def value_of(node: Expression, args: list[Any]) -> Any:
        if node.operator is Operator.OPERAND:
            return named[node.text]
        if node.operator is Operator.NUMBER:
            return node.number(fmt) if node.imaginary else node.number(fmt).real
        if node.operator is Operator.POWER:
            return args[0] ** node.exponent
        if node.operator in _OPERATORS:
            return _OPERATORS[node.operator](*args)
        (value,) = args
        if isinstance(value, float | complex):
            parts = {Operator.REAL: value.real, Operator.IMAG: value.imag}
            return parts.get(node.operator, value.conjugate())
        if node.args[0].is_real:  # not every library takes the parts of a real array
            return library.zeros_like(value) if node.operator is Operator.IMAG else value
        return getattr(library, node.operator.value)(value)

    def checked(node: Expression, args: list[Any]) -> Any:
        try:
            return value_of(node, args)
        except (ZeroDivisionError, OverflowError) as error:
            if node.operands:
                raise
            raise InputError(f"Python cannot compute {quoted(node.text)}: {error}.") from None

    return tree.fold(checked)
