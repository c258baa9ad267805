"""The reference for one product or quotient, where C's Annex G fixes only a class of result."""

from collections.abc import Sequence
from typing import NamedTuple

from cplxdiag.formats.floats import Format
from cplxdiag.formulas.division import scaled_by_exponent
from cplxdiag.formulas.special_values import annex_g_product
from cplxdiag.graph.functions import isfinite, isinf, isnan, iszero, where
from cplxdiag.graph.values import Bool, Complex
from cplxdiag.ops.arithmetic import Arithmetic
from cplxdiag.ops.expression import Expression, Operator
from cplxdiag.ops.rational import Pair, Quotient


class ResultClass(NamedTuple):
    """Where it `applies`, the result is unspecified, infinite, zero, or else NaN."""

    applies: Bool
    unspecified: Bool
    infinite: Bool
    zero: Bool
    # What the standard's sample algorithm gives.
    value: Complex


def result_class(op: Arithmetic, operands: Sequence[Complex], fmt: Format) -> ResultClass:
    named = {name: Pair(*z) for name, z in zip(op.operands, operands, strict=True)}
    constant = operands[0].re.like

    def exact(tree: Expression) -> Complex:
        value = Quotient(tree, named, lambda number: constant(fmt.round(number))).numerator
        return Complex(value.re, 0 if value.im is None else value.im)

    x, y = map(exact, op.expression.args)
    applies = ~(isfinite(x) & isfinite(y))
    unspecified = isnan(x) & ~isinf(x) | isnan(y) & ~isinf(y)
    if op.expression.operator is Operator.MULTIPLY:
        infinite = ~(iszero(x) | iszero(y))
        return ResultClass(applies, unspecified, infinite, ~applies, annex_g_product(x, y))
    infinite = isinf(x) & isfinite(y) | iszero(y) & ~iszero(x)
    zero = isinf(y) & isfinite(x)
    # The sample algorithm adds x's parts before it multiplies by zero, and that may overflow.
    value = scaled_by_exponent(where(zero, x.times(0.5), x), y)
    return ResultClass(applies | iszero(y), unspecified, infinite, zero, value)
