"""Exact scalings by powers of two, which keep intermediate values in range."""

from functools import reduce
from operator import and_
from typing import NamedTuple

from cplxdiag.formats.floats import BINARY16, Format
from cplxdiag.graph.functions import fma, larger, ldexp, logb, step, where
from cplxdiag.graph.values import Bool, Complex, Real


class Split(NamedTuple):
    """significand·2**exponent."""

    significand: Real
    exponent: Real

    def __neg__(self) -> "Split":
        return Split(-self.significand, self.exponent)


def split(name: str, value: Real) -> Split:
    # A zero gets an exponent so low that its products never set the scale.
    exponent = where(value == 0, 4 * value.format.etiny, logb(value))
    exponent = step(f"{name}_exponent", exponent)
    return Split(step(f"{name}_significand", ldexp(value, -exponent)), exponent)


def split_parts(name: str, z: Complex) -> tuple[Split, Split]:
    return split(f"{name}_re", z.re), split(f"{name}_im", z.im)


def aligned_products(
    name: str, a: Split, b: Split, c: Split, d: Split, least_exponent: Real | None = None
) -> tuple[Real, Real, Real]:
    """left, right and e with a·b + c·d = (left·b.significand + right·d.significand)·2**e."""
    first = step(f"{name}_left_exponent", a.exponent + b.exponent)
    second = step(f"{name}_right_exponent", c.exponent + d.exponent)
    exponent = larger(first, second)
    if least_exponent is not None:
        exponent = larger(step(f"{name}_products_exponent", exponent), least_exponent)
    if (
        exponent.format is BINARY16
    ):  # a sum that cancels would be subnormal, so the terms are lifted
        exponent -= BINARY16.precision + 1
    exponent = step(f"{name}_exponent", exponent)
    left = step(f"{name}_left", ldexp(a.significand, first - exponent))
    right = step(f"{name}_right", ldexp(c.significand, second - exponent))
    return left, right, exponent


def direct_if_moderate(operands: dict[str, Complex], direct: Complex, scaled: Complex) -> Complex:
    """`direct` where a product of any two parts, and its rounding error, are zero or normal."""
    fmt = direct.format
    if fmt is BINARY16:  # its range is too narrow to have such parts
        return scaled
    limit = 2.0 ** ((fmt.emax + 1) // 4)

    def is_moderate(part: Real) -> Bool:
        return (abs(part) < limit) & ((abs(part) > 1 / limit) | (part == 0))

    tests = (
        step(f"{name}_is_moderate", is_moderate(z.re) & is_moderate(z.im))
        for name, z in operands.items()
    )
    return where(reduce(and_, tests), direct, scaled)


def by_magnitude(z: Complex) -> tuple[Real, Real]:
    """The magnitudes of the parts, the larger first. A NaN stays in one of them."""
    re, im = step("abs_re", abs(z.re)), step("abs_im", abs(z.im))
    big, little = where(step("is_steep", re < im), Complex(im, re), Complex(re, im))
    return step("larger_part", big), step("smaller_part", little)


def square_limit(fmt: Format) -> float:
    """Between its reciprocal and itself, a square is so far from underflow that u of it is normal.

    Scaling by this limit's square brings every other float into that range.
    """
    return 2.0 ** ((-fmt.emin - fmt.precision - 1) // 2)


class Norm(NamedTuple):
    """`squared` is |z·scale|², within 1.5u. The scale is 1 unless z is huge or tiny."""

    squared: Real
    scale: Real
    is_huge: Bool
    is_tiny: Bool

    def choose(self, if_huge: float, if_tiny: float, otherwise: float) -> Real:
        return where(
            self.is_huge, if_huge, where(self.is_tiny, if_tiny, self.scale.like(otherwise))
        )


def scaled_norm(z: Complex) -> Norm:
    (big, little), limit = by_magnitude(z), square_limit(z.format)
    is_huge, is_tiny = step("is_huge", big > limit), step("is_tiny", big < 1 / limit)
    scale = step("scale", where(is_huge, limit**-2, where(is_tiny, limit**2, big.like(1))))
    big, little = step("scaled_larger", big * scale), step("scaled_smaller", little * scale)
    return Norm(step("squared_modulus", fma(big, big, little * little)), scale, is_huge, is_tiny)
