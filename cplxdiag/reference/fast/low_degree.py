"""An expression of low degree, multiplied out. Exact sums decide every row, ties included."""

from collections.abc import Callable, Mapping
from functools import partial, reduce
from operator import and_, or_

from cplxdiag.formats.floats import Format
from cplxdiag.graph.functions import copysign
from cplxdiag.graph.machine import fast_two_sum, two_product
from cplxdiag.graph.values import Complex, Real, constant
from cplxdiag.ops.expression import Expression
from cplxdiag.ops.rational import Degree, Pair, degrees, largest
from cplxdiag.reference.fast.expansion import Polynomial, multiplied_out
from cplxdiag.reference.fast.reference import Reference
from cplxdiag.reference.fast.rounding import Target, in_ulps, settled, target
from cplxdiag.reference.fast.sums import (
    MAX_DEGREE,
    MAX_TERMS,
    Approximation,
    Term,
    approximate_sum,
    exact_sum,
    term,
)


def by_exact_sums(
    tree: Expression, operands: Mapping[str, Pair[Real]], fmt: Format
) -> Reference | None:
    """For finite operands; a zero divisor is unspecified. None if the expression is too large."""
    if not is_small(tree):
        return None

    zero, terms = constant(0, fmt), partial(terms_of, fmt=fmt)
    value = multiplied_out(tree, operands, fmt)
    tops = [terms(part) for part in value.numerator.parts]
    bottom = terms(value.denominator) if value.denominator else []
    bottom_sign = None
    if value.denominator and not value.denominator.is_sum_of_squares:
        bottom_sign = copysign(1, approximate_sum(bottom).high)
        bottom = [one_term.signed(bottom_sign) for one_term in bottom]
    parts = [_quotient(top, bottom, bottom_sign, fmt) for top in tops]
    # A real result's imaginary part is +0, whatever the denominator's sign.
    re, im = (*parts, _quotient([term(Real(zero))], [], None, fmt))[:2]
    zero_divisors = [
        reduce(and_, (approximate_sum(terms(part)).high == 0 for part in divisor.parts))
        for divisor in value.divisors
    ]
    unspecified = reduce(or_, zero_divisors) if zero_divisors else None
    return Reference(re, im, Complex(re.rounded, im.rounded), unspecified)


def terms_of(polynomial: Polynomial, fmt: Format, of: Callable[[Real], Term] = term) -> list[Term]:
    result = []
    for sign, factors in polynomial.products:
        product = reduce(Term.times, (of(Real(node)) for node in factors or (constant(1, fmt),)))
        result.append(product.signed(-1) if sign < 0 else product)
    return result


def is_small(tree: Expression) -> bool:
    value = degrees(tree)
    # A tie is decided by one sum of a part's terms and the denominator's.
    sums = [part + (value.denominator or Degree(0, 0)) for part in value.numerator.parts]
    sums += [part for divisor in value.divisors for part in divisor.parts]
    return largest(tree).degree <= MAX_DEGREE and all(total.terms <= MAX_TERMS for total in sums)


def _quotient(
    numerator: list[Term], denominator: list[Term], denominator_sign: Real | None, fmt: Format
) -> Target:
    """The denominator may have no terms. Its sign is apart, and None for a sum of squares."""
    signed, low, exponent = approximate_sum(numerator)
    sign = copysign(1, signed)
    magnitude = Approximation(abs(signed), None if low is None else low * sign, exponent)
    if denominator:
        can_cancel = denominator_sign is not None
        magnitude = divided(magnitude, approximate_sum(denominator, can_cancel))

    def side_of(landmark: Term) -> Real:
        opposed = landmark.signed(-sign)
        products = [opposed.times(term) for term in denominator] or [opposed]
        return exact_sum([*numerator, *products]).high * sign

    # After the sum and not before it: terms that cancel give +0, and that over −1 is −0.
    with_sign = signed if denominator_sign is None else signed * denominator_sign
    return target(settled(in_ulps(magnitude, fmt), fmt, side_of), with_sign, fmt)


def divided(top: Approximation, bottom: Approximation) -> Approximation:
    inverse = 1 / bottom.high
    quotient = top.high * inverse
    if top.low is None or bottom.low is None:
        return Approximation(quotient)
    product, error = two_product(quotient, bottom.high)
    remainder = (top.high - product - error) + (top.low - quotient * bottom.low)
    exponent = None
    if top.exponent is not None and bottom.exponent is not None:
        exponent = top.exponent - bottom.exponent
    return Approximation(*fast_two_sum(quotient, remainder * inverse), exponent)
