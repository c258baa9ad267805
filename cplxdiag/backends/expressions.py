"""An expression as one formula, composed from a backend's rule for each operator."""

from collections.abc import Sequence

from cplxdiag.backends.operators import Operators
from cplxdiag.backends.systems import cpython
from cplxdiag.formats.floats import BINARY64, Format
from cplxdiag.graph.functions import step
from cplxdiag.graph.rewrites import Formula, labelled
from cplxdiag.graph.values import Bool, Complex, operand
from cplxdiag.ops.arithmetic import Arithmetic
from cplxdiag.ops.expression import Expression, Operator

_LONGEST_LABEL = 24

# These round nothing, and are the same everywhere.
_EXACT: dict[Operator, Formula] = {
    Operator.CONJ: Complex.conj,
    Operator.REAL: lambda z: Complex(z.re, 0),
    Operator.IMAG: lambda z: Complex(z.im, 0),
}

# A part with no names in it, such as 1/3, is worked out before any backend sees it.
_CONSTANTS = cpython.OPERATORS


def missing_rule(operators: Operators, op: Arithmetic) -> str | None:
    """The first piece that has no rule, such as "real * complex, as in 2*z"."""
    for node in op.expression.walk():
        if node.args and not _formula_for(operators, node):
            return f"{_signature(operators, node)}, as in {_label(node)}"
    return None


def composed(operators: Operators, op: Arithmetic, fmt: Format) -> Formula:
    """The numbers in the expression are rounded to `fmt`, whatever it is computed in."""
    return lambda *operands: _values(operators, op, fmt, operands)[op.expression]


def exception_conditions(
    operators: Operators, op: Arithmetic, fmt: Format
) -> list[tuple[str, Bool]]:
    """Each exception that the system may raise and its condition, in order of evaluation."""
    if not operators.exceptions:
        return []
    values = _values(operators, op, fmt, [operand(name, fmt) for name in op.operands])
    return [
        exception
        for node, value in values.items()
        for exception in operators.exceptions(node, [values[a] for a in node.args], value).items()
    ]


def _values(
    operators: Operators, op: Arithmetic, fmt: Format, operands: Sequence[Complex]
) -> dict[Expression, Complex]:
    named = dict(zip(op.operands, operands, strict=True))
    constants = filter(_is_rounded_constant, op.expression.walk())
    in_binary64 = {part for constant in constants for part in constant.walk()}
    values: dict[Expression, Complex] = {}
    for node in op.expression.walk():
        if node.operator is Operator.OPERAND:
            values[node] = named[node.text]
        elif node.operator is Operator.NUMBER:
            values[node] = operands[0].like(node.number(fmt))
        else:
            precision = BINARY64 if node in in_binary64 else operands[0].format
            args = [values[arg].to(precision) for arg in node.args]
            values[node] = _applied(operators, node, args)
    return values


def _is_rounded_constant(node: Expression) -> bool:
    """Whether it matters that a constant is worked out in binary64. For -2 or 1+2j it does not."""
    rounding = (Operator.MULTIPLY, Operator.DIVIDE, Operator.POWER)
    return not node.operands and any(part.operator in rounding for part in node.walk())


def _applied(operators: Operators, node: Expression, args: list[Complex]) -> Complex:
    """The operator's result is the step [x/y], and its formula's steps are ratio[x/y] and so on."""
    formula, label = _formula_for(operators, node), _label(node)
    assert formula
    if node.operator in _EXACT:
        result = formula(*args)
    else:
        result = step(f"[{label}]", labelled(formula, label)(*args))
    return Complex(result.re, 0) if node.is_real else result


def _formula_for(operators: Operators, node: Expression) -> Formula | None:
    if node.operator in _EXACT:
        return _EXACT[node.operator]
    operators = operators if node.operands else _CONSTANTS
    if node.operator is Operator.POWER:
        return (operators.real_power if node.is_real else operators.complex_power)(node.exponent)
    return operators.rules.get(_signature(operators, node))


def _signature(operators: Operators, node: Expression) -> str:
    """The name of its rule."""
    types = ["real" if arg.is_real else "complex" for arg in node.args]
    if node.operator is Operator.NEGATE:
        return f"-{types[0]}"
    if node.operator is Operator.POWER:
        return f"{types[0]} ** {node.exponent}"
    symbol = f" {node.operator.value} "
    with_literals = symbol.join(
        kind if arg.operands else f"{kind} literal"
        for kind, arg in zip(types, node.args, strict=True)
    )
    return with_literals if with_literals in operators.rules else symbol.join(types)


def _label(node: Expression) -> str:
    text = "".join(node.text.split())
    half = _LONGEST_LABEL // 2
    return text if len(text) <= _LONGEST_LABEL + 3 else f"{text[:half]}...{text[-half:]}"
