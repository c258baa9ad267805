"""Whole powers. Each takes the exponent before the base, and a product to multiply with."""

from functools import reduce

from cplxdiag.formulas.product import Product
from cplxdiag.graph.functions import atan2, hypot, iszero, libm, step, where
from cplxdiag.graph.rewrites import Formula, labelled
from cplxdiag.graph.values import Complex


def _reaching(exponent: int, multiply: Product, x: Complex, y: Complex) -> Complex:
    """x·y, with its steps named for the power that it gives."""
    return step(f"power_{exponent}", labelled(multiply, f"^{exponent}")(x, y))


def by_squaring(multiply: Product, n: int, z: Complex, from_one: bool = False) -> Complex:
    """The product of those of z, z², z⁴, ... that the bits of n ≥ 0 select, lowest first.

    `from_one` starts with a product by 1, which turns an infinite part into NaN.
    """
    result, reached = z.like(1), 0
    for place in range(n.bit_length()):
        bit = 1 << place
        if place:
            z = _reaching(bit, multiply, z, z)
        if n & bit and (reached or from_one):
            result = _reaching(reached + bit, multiply, result, z)
        elif n & bit:
            result = z
        reached += n & bit
    return result


def by_repeating(multiply: Product, n: int, z: Complex) -> Complex:
    """((z·z)·z)·..., for n ≥ 1."""
    return reduce(lambda lower, k: _reaching(k, multiply, lower, z), range(2, n + 1), z)


def reciprocal_last(positive_power: Formula, reciprocal: Formula, n: int, z: Complex) -> Complex:
    """For n < 0 the positive power is formed, and may overflow though the result would not."""
    return reciprocal(positive_power(-n, z)) if n < 0 else positive_power(n, z)


def reciprocal_first(positive_power: Formula, reciprocal: Formula, n: int, z: Complex) -> Complex:
    """For n < 0 the reciprocal is raised, and its rounding error grows n-fold."""
    return positive_power(abs(n), step("reciprocal", reciprocal(z)) if n < 0 else z)


def polar(n: int, z: Complex) -> Complex:
    """|z|ⁿ·(cos nθ + i sin nθ), with the C library's real functions."""
    length = step("length", libm("pow", step("modulus", hypot(*z)), n))
    phase = step("phase", atan2(z.im, z.re) * n)
    return where(
        iszero(z), z.like(0), Complex(libm("cos", phase), libm("sin", phase)).times(length)
    )


def by_real_pow(n: int, z: Complex) -> Complex:
    """The C library's pow, when z is known to be real."""
    return Complex(libm("pow", z.re, n), 0)
