"""Our recommended formulas: within 5 ulp in each part, in working precision with fma.

Each sum of two products is Kahan's determinant, which is within 2u however much it cancels
(Jeannerod, Kornerup, Louvet and Muller, Math. Comp. 86, 2017). With its larger square fused, the
squared divisor is within 1.5u, so a quotient is within about 4.5u. Every part's exponent is
split off first, so nothing in between overflows or underflows.
"""

from math import inf, nan
from typing import NamedTuple

from cplxdiag.formulas.product import plain
from cplxdiag.formulas.special_values import direction, nan_to_zero, times_conjugate
from cplxdiag.graph.functions import (
    copysign,
    fma,
    isfinite,
    isinf,
    iszero,
    larger,
    ldexp,
    logb,
    smaller,
    step,
    where,
)
from cplxdiag.graph.values import Complex, Real


class Split(NamedTuple):
    """significand·2**exponent."""

    significand: Real
    exponent: Real

    def __neg__(self) -> "Split":
        return Split(-self.significand, self.exponent)


def _split(name: str, value: Real) -> Split:
    # A zero gets an exponent so low that its products never set the scale.
    exponent = where(value == 0, 4 * value.format.etiny, logb(value))
    exponent = step(f"{name}_exponent", exponent)
    return Split(step(f"{name}_significand", ldexp(value, -exponent)), exponent)


def _split_parts(name: str, z: Complex) -> tuple[Split, Split]:
    return _split(f"{name}_re", z.re), _split(f"{name}_im", z.im)


def _sum_of_products(name: str, a: Split, b: Split, c: Split, d: Split) -> Split:
    """a·b + c·d."""
    first, second = a.exponent + b.exponent, c.exponent + d.exponent
    exponent = step(f"{name}_exponent", larger(first, second))
    left = step(f"{name}_left", ldexp(a.significand, first - exponent))
    right = step(f"{name}_right", ldexp(c.significand, second - exponent))
    product = step(f"{name}_product", right * d.significand)
    lost = step(f"{name}_lost", fma(-right, d.significand, product))
    return Split(step(f"{name}_sum", fma(left, b.significand, product) - lost), exponent)


def _squared_modulus(z: Complex) -> Split:
    c, d = abs(z.re), abs(z.im)
    big, exponent = _split("larger_part", larger(c, d))
    little = step("smaller_part", ldexp(smaller(c, d), -exponent))
    return Split(step("squared_divisor", fma(big, big, little * little)), exponent + exponent)


def _over(numerator: Split, denominator: Split) -> Real:
    quotient = numerator.significand / denominator.significand
    return ldexp(quotient, numerator.exponent - denominator.exponent)


def multiply(x: Complex, y: Complex) -> Complex:
    (a, b), (c, d) = _split_parts("x", x), _split_parts("y", y)
    re, im = _sum_of_products("re", a, c, -b, d), _sum_of_products("im", a, d, b, c)
    infinite = plain(_outline(x), _outline(y)).times(inf)
    special = where(isinf(x) | isinf(y), infinite, x.like(complex(nan, nan)))
    return where(isfinite(x) & isfinite(y), Complex(ldexp(*re), ldexp(*im)), special)


def divide(x: Complex, y: Complex) -> Complex:
    (a, b), (c, d) = _split_parts("x", x), _split_parts("y", y)
    re, im = _sum_of_products("re", a, c, b, d), _sum_of_products("im", b, c, -a, d)
    squared = _squared_modulus(y)
    return _or_special(Complex(_over(re, squared), _over(im, squared)), x, y)


def reciprocal(z: Complex) -> Complex:
    (c, d), squared = _split_parts("z", z), _squared_modulus(z)
    return _or_special(Complex(_over(c, squared), _over(-d, squared)), z.like(1), z)


def _outline(z: Complex) -> Complex:
    """All that matters of an operand beside an infinite one."""
    return where(isinf(z), direction(z), nan_to_zero(z))


def _or_special(quotient: Complex, x: Complex, y: Complex) -> Complex:
    """Annex G's classes, for a zero divisor or an operand that is not finite."""
    heading = step("heading", times_conjugate(_outline(x), _outline(y)))
    zero = Complex(copysign(0, heading.re), copysign(0, heading.im))
    special = where(isinf(y) & isfinite(x), zero, x.like(complex(nan, nan)))
    special = where(isinf(x) & isfinite(y), heading.times(inf), special)
    special = where(iszero(y), x.times(copysign(inf, y.re)), special)
    return where(isfinite(x) & isfinite(y) & ~iszero(y), quotient, special)
