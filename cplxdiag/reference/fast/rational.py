"""The fast reference of the arithmetic ops. It decides every row, exact ties included."""

from collections.abc import Sequence
from functools import reduce
from math import nan
from operator import and_

from cplxdiag.formats.floats import Format
from cplxdiag.graph.functions import copysign, isfinite, isinf, where
from cplxdiag.graph.machine import rarely, two_product, two_sum
from cplxdiag.graph.values import Complex, Real
from cplxdiag.reference.annex_g import CLASS_OPS, result_class
from cplxdiag.reference.fast.reference import Reference
from cplxdiag.reference.fast.rounding import Target, in_ulps, settled, target
from cplxdiag.reference.fast.sums import Approximation, Term, approximate_sum, exact_sum, term
from cplxdiag.reference.rational import ALPHA_SIGN, RATIONAL, monomials


def rational_reference(op: str, operands: Sequence[Complex], fmt: Format) -> Reference:
    parts = [part for z in operands for part in z]
    undefined = operands[0].like(complex(nan, nan))
    finite = reduce(and_, map(isfinite, parts))
    if op in ALPHA_SIGN:
        re, im = _targets(op, [where(isfinite(part), part, 0) for part in parts], fmt)
        x, y, alpha = operands
        scale = alpha.re * ALPHA_SIGN[op]
        re, im = _part_by_part(re, x.re, scale, y.re), _part_by_part(im, x.im, scale, y.im)
        unspecified, value = ~finite & (alpha.im != 0), Complex(re.rounded, im.rounded)
        unbounded = isinf(re.rounded) & (re.whole == 0) | isinf(im.rounded) & (im.whole == 0)
        return Reference(re, im, where(unspecified, undefined, value), unspecified, None, unbounded)
    re, im = _targets(op, parts, fmt)
    value = Complex(re.rounded, im.rounded)
    if op not in CLASS_OPS:
        return Reference(re, im, where(finite, value, undefined), ~finite)
    by_class = result_class(op, operands)
    special = where(by_class.unspecified, undefined, by_class.value)
    value = Complex(*rarely(by_class.applies, tuple(special), tuple(value)))
    return Reference(re, im, value, by_class=by_class)


def _part_by_part(finite_case: Target, x: Real, alpha: Real, y: Real) -> Target:
    # A finite product must not overflow against an infinite x.
    product = where(isfinite(alpha) & isfinite(y), 0, alpha * y.to(alpha.format)).to(x.format)
    ordinary = isfinite(x + product)
    return finite_case._replace(
        rounded=where(ordinary, finite_case.rounded, x + product),
        whole=where(ordinary, finite_case.whole, 0),
        offset=where(ordinary, finite_case.offset, 0),
        exponent=where(ordinary, finite_case.exponent, x.format.etiny),
    )


def _targets(op: str, parts: Sequence[Real], fmt: Format) -> tuple[Target, Target]:
    polynomials = RATIONAL[op]
    denominator = _terms(polynomials.denominator, parts)
    zero = [term(parts[0].like(0))]
    re, im = (_terms(polynomial, parts) or zero for polynomial in polynomials[:2])
    return _quotient(re, denominator, fmt), _quotient(im, denominator, fmt)


def _terms(polynomial: str, parts: Sequence[Real]) -> list[Term]:
    terms = []
    for subtracted, factors in monomials(polynomial, parts):
        product = reduce(Term.times, map(term, factors))
        terms.append(product.signed(-1) if subtracted else product)
    return terms


def _quotient(numerator: list[Term], denominator: list[Term], fmt: Format) -> Target:
    signed, low, exponent = approximate_sum(numerator)
    sign = copysign(1, signed)
    magnitude = Approximation(abs(signed), None if low is None else low * sign, exponent)
    if denominator:
        magnitude = _divided(magnitude, approximate_sum(denominator, can_cancel=False))

    def side_of(landmark: Term) -> Real:
        opposed = landmark.signed(-sign)
        products = [opposed.times(term) for term in denominator] or [opposed]
        return exact_sum([*numerator, *products]).high * sign

    return target(settled(in_ulps(magnitude, fmt), fmt, side_of), signed, fmt)


def _divided(top: Approximation, bottom: Approximation) -> Approximation:
    inverse = 1 / bottom.high
    quotient = top.high * inverse
    if top.low is None or bottom.low is None or top.exponent is None or bottom.exponent is None:
        return Approximation(quotient)
    product, error = two_product(quotient, bottom.high)
    remainder = (top.high - product - error) + (top.low - quotient * bottom.low)
    return Approximation(*two_sum(quotient, remainder * inverse), top.exponent - bottom.exponent)
