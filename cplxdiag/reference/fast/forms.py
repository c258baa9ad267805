"""The forms in which an expression is computed. All are right; they differ in what cancels."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from cplxdiag.formats.floats import BINARY64, Format
from cplxdiag.graph.values import Real
from cplxdiag.ops.expression import SUMS, Expression, Operator
from cplxdiag.ops.rational import Pair, Quotient, R, TopAndBottom
from cplxdiag.reference.fast.like_terms import collected
from cplxdiag.reference.fast.numbers.extended import Extended
from cplxdiag.reference.fast.numbers.words import word

Operands = Mapping[str, Pair[Real]]


class Enclosed(NamedTuple):
    """An expression's value, and what was divided by on the way."""

    parts: list[Extended]
    denominator: Extended | None
    divisors: list[list[Extended]]


class _DividedBeforeSums(Quotient[Extended]):
    """Over a common denominator, a/b + c has b·conj(b) in it, whose imaginary part must cancel."""

    def _addend(self, fraction: TopAndBottom[Extended]) -> TopAndBottom[Extended]:
        value, denominator = self._over_real(*fraction)
        return Pair(*(part / denominator for part in value.parts)) if denominator else value, None


def over_whole_range(tree: Expression, operands: Operands, fmt: Format) -> Enclosed:
    """In the form that leaves the fewest rows open where the operands differ vastly in size."""
    may_divide = _adds_quotients(tree) and _has_positive_denominator(tree)
    # If no operand recurs, the only terms to cancel are those that a common denominator brings.
    polynomials = None if may_divide and not _repeats_an_operand(tree) else collected(tree, fmt)
    if polynomials is None:
        form = _DividedBeforeSums if may_divide else Quotient[Extended]
        return divided(quotient_in(Extended.of, tree, operands, fmt, form), lambda number: number)
    parts = [Extended.of(v.to(BINARY64)) for name in tree.operands for v in operands[name].parts]
    bottom = polynomials.denominator
    return Enclosed(
        [top.enclosed_over(bottom, parts) for top in polynomials.numerator.parts],
        bottom.enclosed(parts) if bottom else None,
        [[part.enclosed(parts) for part in divisor.parts] for divisor in polynomials.divisors],
    )


def quotient_in(
    of: Callable[[Real], R],
    tree: Expression,
    operands: Operands,
    fmt: Format,
    form: type[Quotient[R]] = Quotient,
) -> Quotient[R]:
    """`of` makes a number of some kind from a double."""
    named = {name: Pair(*(of(v.to(BINARY64)) for v in z.parts)) for name, z in operands.items()}
    return form(tree, named, lambda number: of(word(fmt.round(number))))


def divided(value: Quotient[R], extended: Callable[[R], Extended]) -> Enclosed:
    parts = [extended(part) for part in value.numerator.parts]
    divisors = [[extended(part) for part in divisor.parts] for divisor in value.divisors]
    if value.denominator is None:
        return Enclosed(parts, None, divisors)
    denominator = extended(value.denominator)
    return Enclosed([part / denominator for part in parts], denominator, divisors)


def _repeats_an_operand(tree: Expression) -> bool:
    return sum(node.operator is Operator.OPERAND for node in tree.walk()) > len(tree.operands)


def _divisors(tree: Expression) -> list[Expression]:
    dividing = (n for n in tree.walk() if n.operator is Operator.DIVIDE or n.exponent < 0)
    return [node.args[-1] for node in dividing]


def _adds_quotients(tree: Expression) -> bool:
    sums = (node for node in tree.walk() if node.operator in SUMS)
    return any(not divisor.is_real for node in sums for divisor in _divisors(node))


def _has_positive_denominator(tree: Expression) -> bool:
    """Otherwise the sign of a zero depends on the sign of the common one."""
    return all(not each.is_real or each.operator is Operator.NUMBER for each in _divisors(tree))
