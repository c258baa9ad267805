"""Products and quotients, within 5 ulp in each part.

Each sum of two products is Kahan's determinant, which is within 2u however much it cancels. With
its larger square fused, the squared divisor is within 1.5u, so a quotient is within about 4.5u
(Jeannerod, Louvet and Muller, ARITH 2013). Unless the operands are moderate, every part's
exponent is split off first, so nothing in between overflows or underflows.
"""

from math import inf, nan

from cplxdiag.formulas.accurate.scaling import (
    Split,
    aligned_products,
    by_magnitude,
    direct_if_moderate,
    split,
    split_parts,
)
from cplxdiag.formulas.product import plain
from cplxdiag.formulas.special_values import direction, nan_to_zero, times_conjugate
from cplxdiag.graph.functions import copysign, fma, isfinite, isinf, iszero, ldexp, step, where
from cplxdiag.graph.values import Bool, Complex, Real


def multiply(x: Complex, y: Complex) -> Complex:
    return _product({"x": x, "y": y}, "x", "y")


def square(z: Complex) -> Complex:
    return _product({"z": z}, "z", "z")


def divide(x: Complex, y: Complex) -> Complex:
    re = _sum_of_products("re", x.re, y.re, x.im, y.im)
    im = _sum_of_products("im", x.im, y.re, -x.re, y.im)
    direct = Complex(re, im).over(_squared_modulus(y))

    (a, b), (c, d) = split_parts("x", x), split_parts("y", y)
    numerators = _split_sum("scaled_re", a, c, b, d), _split_sum("scaled_im", b, c, -a, d)
    scaled = _over(*numerators, _split_squared_modulus(y))
    quotient = direct_if_moderate({"x": x, "y": y}, direct, _or_special(scaled, x, y))
    return _or_over_zero(quotient, x, y)


def reciprocal(z: Complex) -> Complex:
    (c, d), squared = split_parts("z", z), _split_squared_modulus(z)
    scaled = _or_special(_over(c, -d, squared), z.like(1), z)
    quotient = direct_if_moderate({"z": z}, z.conj().over(_squared_modulus(z)), scaled)
    return _or_over_zero(quotient, z.like(1), z)


def squared_modulus(z: Complex) -> Complex:
    scaled = ldexp(*_split_squared_modulus(z))
    return direct_if_moderate({"z": z}, Complex(_squared_modulus(z), 0), Complex(scaled, 0))


def _product(operands: dict[str, Complex], left: str, right: str) -> Complex:
    x, y = operands[left], operands[right]
    direct = Complex(
        _sum_of_products("re", x.re, y.re, -x.im, y.im),
        _sum_of_products("im", x.re, y.im, x.im, y.re),
    )
    (a, b), (c, d) = split_parts(left, x), split_parts(right, y)
    re, im = _split_sum("scaled_re", a, c, -b, d), _split_sum("scaled_im", a, d, b, c)
    infinite = plain(_outline(left, x), _outline(right, y)).times(inf)
    is_infinite = step("is_infinite", _is_infinite(left, x) | _is_infinite(right, y))
    special = where(is_infinite, infinite, x.like(complex(nan, nan)))
    scaled = where(
        _is_finite(left, x) & _is_finite(right, y), Complex(ldexp(*re), ldexp(*im)), special
    )
    return direct_if_moderate(operands, direct, scaled)


def _sum_of_products(name: str, a: Real, b: Real, c: Real, d: Real) -> Real:
    """a·b + c·d."""
    product = step(f"{name}_product", c * d)
    excess = step(f"{name}_excess", fma(-c, d, product))
    return step(f"{name}_sum", fma(a, b, product) - excess)


def _split_sum(name: str, a: Split, b: Split, c: Split, d: Split) -> Split:
    left, right, exponent = aligned_products(name, a, b, c, d)
    return Split(_sum_of_products(name, left, b.significand, right, d.significand), exponent)


def _squared_modulus(z: Complex) -> Real:
    big, little = by_magnitude(z)
    return step("squared_modulus", fma(big, big, little * little))


def _split_squared_modulus(z: Complex) -> Split:
    big, little = by_magnitude(z)
    big, exponent = split("larger_part", big)
    little = step("scaled_smaller_part", ldexp(little, -exponent))
    squared = step("scaled_squared_modulus", fma(big, big, little * little))
    return Split(squared, step("squared_modulus_exponent", exponent + exponent))


def _over(re: Split, im: Split, divisor: Split) -> Complex:
    quotient = Complex(re.significand, im.significand).over(divisor.significand)
    exponents = Complex(re.exponent - divisor.exponent, im.exponent - divisor.exponent)
    return Complex(*map(ldexp, step("scaled_quotient", quotient), step("shift", exponents)))


def _is_infinite(name: str, z: Complex) -> Bool:
    return step(f"{name}_is_infinite", isinf(z))


def _is_finite(name: str, z: Complex) -> Bool:
    return step(f"{name}_is_finite", isfinite(z))


def _outline(name: str, z: Complex) -> Complex:
    """All that matters of an operand beside an infinite one."""
    return step(f"{name}_outline", where(_is_infinite(name, z), direction(z), nan_to_zero(z)))


def _or_special(quotient: Complex, x: Complex, y: Complex) -> Complex:
    """Annex G's classes, for an operand that is not finite."""
    x_is_finite, y_is_finite = _is_finite("dividend", x), _is_finite("divisor", y)
    heading = step("heading", times_conjugate(_outline("dividend", x), _outline("divisor", y)))
    zero = Complex(copysign(0, heading.re), copysign(0, heading.im))
    vanishes = step("vanishes", x_is_finite & _is_infinite("divisor", y))
    special = where(vanishes, zero, x.like(complex(nan, nan)))
    special = where(_is_infinite("dividend", x) & y_is_finite, heading.times(inf), special)
    return where(x_is_finite & y_is_finite, quotient, special)


def _or_over_zero(quotient: Complex, x: Complex, y: Complex) -> Complex:
    return where(iszero(y), x.times(step("infinity", copysign(inf, y.re))), quotient)
