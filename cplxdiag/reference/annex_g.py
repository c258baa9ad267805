"""The reference for div, mul and reciprocal where C's Annex G fixes only a class of result."""

from collections.abc import Sequence
from typing import NamedTuple

from cplxdiag.formulas.division import scaled_by_exponent
from cplxdiag.formulas.special_values import annex_g_product
from cplxdiag.graph.functions import isfinite, isinf, isnan, iszero, where
from cplxdiag.graph.values import Bool, Complex

CLASS_OPS = ("div", "mul", "reciprocal")


class ResultClass(NamedTuple):
    """Where it `applies`, the result is unspecified, infinite, zero, or else NaN."""

    applies: Bool
    unspecified: Bool
    infinite: Bool
    zero: Bool
    # What the standard's sample algorithm gives.
    value: Complex


def result_class(op: str, operands: Sequence[Complex]) -> ResultClass:
    x, y = operands if len(operands) == 2 else (operands[0].like(1), operands[0])
    applies = ~(isfinite(x) & isfinite(y))
    unspecified = isnan(x) & ~isinf(x) | isnan(y) & ~isinf(y)
    if op == "mul":
        infinite = ~(iszero(x) | iszero(y))
        return ResultClass(applies, unspecified, infinite, ~applies, annex_g_product(x, y))
    infinite = isinf(x) & isfinite(y) | iszero(y) & ~iszero(x)
    zero = isinf(y) & isfinite(x)
    # The sample algorithm adds x's parts before it multiplies by zero, and that may overflow.
    value = scaled_by_exponent(where(zero, x.times(0.5), x), y)
    return ResultClass(applies | iszero(y), unspecified, infinite, zero, value)
