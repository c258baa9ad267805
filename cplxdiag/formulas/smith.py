"""Smith's quotient (CACM, 1962), which uses the ratio of the divisor's parts, and its heirs."""

from collections.abc import Callable
from typing import NamedTuple

from cplxdiag.formats.floats import BINARY64
from cplxdiag.formulas.special_values import annex_g_quotient
from cplxdiag.graph.functions import fma, iszero, larger, step, where
from cplxdiag.graph.values import Bool, Complex, Real

MulAdd = Callable[[Real, Real, Real], Real]


def unfused(a: Real, b: Real, c: Real) -> Real:
    return a * b + c


class Terms(NamedTuple):
    ratio: Real
    numerator: Complex
    denominator: Real


def terms(
    x: Complex, y: Complex, real_leads: Bool, above: MulAdd = unfused, below: MulAdd = unfused
) -> Terms:
    """`above` and `below` say how the numerator's sums and the denominator's are rounded."""
    (a, b), (c, d) = x, y
    r = step("ratio", where(real_leads, d, c) / where(real_leads, c, d))
    numerator = where(
        real_leads,
        Complex(above(b, r, a), above(-a, r, b)),
        Complex(above(a, r, b), above(b, r, -a)),
    )
    denominator = where(real_leads, below(d, r, c), below(c, r, d))
    return Terms(r, step("numerator", numerator), step("denominator", denominator))


def smith(x: Complex, y: Complex, muladd: MulAdd = unfused) -> Complex:
    _, numerator, denominator = terms(x, y, abs(y.re) >= abs(y.im), muladd, muladd)
    return numerator.over(denominator)


def smith_ties_imaginary(x: Complex, y: Complex) -> Complex:
    _, numerator, denominator = terms(x, y, ~(abs(y.re) <= abs(y.im)))
    return numerator.over(denominator)


def by_reciprocal(
    x: Complex, y: Complex, above: MulAdd = unfused, below: MulAdd = unfused
) -> Complex:
    """One division fewer and one rounding more, so that 49/49 is not 1."""
    _, numerator, denominator = terms(x, y, abs(y.re) >= abs(y.im), above, below)
    return where(iszero(y), x.over(0), numerator.times(step("inverse", 1 / denominator)))


def by_reciprocal_fused(x: Complex, y: Complex) -> Complex:
    return by_reciprocal(x, y, above=fma, below=fma)


def by_reciprocal_fused_below(x: Complex, y: Complex) -> Complex:
    return by_reciprocal(x, y, below=fma)


def by_wide_reciprocal(x: Complex, y: Complex, muladd: MulAdd = unfused) -> Complex:
    """`by_reciprocal` when the source says 1.0/denominator: the last two steps are in binary64."""
    _, numerator, denominator = terms(x, y, abs(y.re) >= abs(y.im), muladd, muladd)
    quotient = numerator.to(BINARY64).times(step("inverse", 1 / denominator.to(BINARY64)))
    return where(iszero(y), x.over(0), quotient.to(x.format))


def libgcc(x: Complex, y: Complex, muladd: MulAdd = unfused) -> Complex:
    """GCC 12's binary64 quotient: scaled at the ends of the range, and safe from a tiny ratio."""
    fmt = x.format
    epsilon, tiny, half_largest = 2 * fmt.u, fmt.smallest_normal, fmt.largest / 2
    roomy = half_largest * epsilon  # anything below this can be divided by epsilon
    real_leads = ~(abs(y.re) < abs(y.im))

    def rescaled(z: Complex, condition: Bool, factor: float) -> Complex:
        return where(condition, z.times(factor), z)

    huge = abs(where(real_leads, y.re, y.im)) >= half_largest
    x, y = step("halved_x", rescaled(x, huge, 0.5)), step("halved_y", rescaled(y, huge, 0.5))
    a, b, leading = abs(x.re), abs(x.im), abs(where(real_leads, y.re, y.im))
    subnormal_part = (a < tiny) & (b < roomy) | (b < tiny) & (a < roomy)
    small = (leading < epsilon) | (leading < roomy) & subnormal_part
    x = step("scaled_numerator", rescaled(x, small, 1 / epsilon))
    y = step("scaled_divisor", rescaled(y, small, 1 / epsilon))

    ratio, numerator, denominator = terms(x, y, real_leads, muladd, muladd)
    (a, b), (c, d) = x, y
    reordered = where(
        real_leads,
        Complex(muladd(d, b / c, a), muladd(-d, a / c, b)),
        Complex(muladd(c, a / d, b), muladd(c, b / d, -a)),
    )
    numerator = where(abs(ratio) > tiny, numerator, step("reordered_numerator", reordered))
    return annex_g_quotient(numerator.over(denominator), x, y)


def scale_into_range(size: Real, epsilon: float) -> Real:
    """Baudin and Smith's power of two, which takes an operand away from the ends of the range."""
    fmt = size.format
    # Below this, a term that still counts beside `size` in a sum can be subnormal.
    near_underflow = 2 * fmt.smallest_normal / epsilon
    # This lifts even the smallest subnormal to about that threshold.
    boost = 2 / epsilon**2
    sum_could_overflow = size >= fmt.largest / 2
    return where(sum_could_overflow, 0.5, where(size <= near_underflow, boost, size.like(1)))


def robust(x: Complex, y: Complex, epsilon: float, test_scaled: bool) -> Complex:
    """Baudin and Smith (arXiv 1210.4539). `test_scaled`: the scaled divisor chooses the branch."""

    def rescaled(name: str, z: Complex) -> tuple[Complex, Real]:
        size = larger(abs(z.re), abs(z.im))
        factor = step(f"{name}_scale", scale_into_range(size, epsilon))
        return step(f"scaled_{name}", z.times(factor)), factor

    (x, x_factor), (scaled_y, y_factor) = rescaled("numerator", x), rescaled("divisor", y)
    tested = scaled_y if test_scaled else y
    real_leads = abs(tested.im) <= abs(tested.re)
    a, b = where(real_leads, x, Complex(x.im, x.re))
    c, d = where(real_leads, scaled_y, Complex(scaled_y.im, scaled_y.re))
    ratio = step("ratio", d / c)
    inverse = step("inverse", 1 / step("denominator", c + d * ratio))

    def part(u: Real, v: Real) -> Real:
        regrouped = where(
            v * ratio == 0, u * inverse + v * inverse * ratio, (u + v * ratio) * inverse
        )
        return where(ratio == 0, (u + d * (v / c)) * inverse, regrouped)

    quotient = Complex(part(a, b), part(b, -a))
    quotient = step("scaled_quotient", where(real_leads, quotient, quotient.conj()))
    return quotient.times(step("unscale", y_factor / x_factor))
