"""x to the power y: by products for a small whole y, and otherwise as exp(y·log x)."""

import math

from cplxdiag.formulas.accurate.exponentials import exp
from cplxdiag.formulas.accurate.logarithms import log
from cplxdiag.formulas.accurate.scaling import by_magnitude
from cplxdiag.formulas.product import fused_ac_ad, squared_modulus
from cplxdiag.graph.functions import isfinite, isinf, iszero, larger, ldexp, libm, logb, step, where
from cplxdiag.graph.primitives import Primitive
from cplxdiag.graph.values import Complex, Real

# Whole exponents have this many bits at most. With more, a scaled power's square could overflow.
_BITS = 5


def power(x: Complex, y: Complex) -> Complex:
    is_whole = step("is_whole", (y.im == 0) & (y.re.apply(Primitive.RINT) == y.re))
    is_zero = step("is_zero", iszero(x))
    by_products = step("by_products", is_whole & (abs(y.re) < 2**_BITS) & isfinite(x) & ~is_zero)
    is_real = step("is_real", (x.im == 0) & (y.im == 0) & ((x.re >= 0) | is_whole))
    result = where(is_zero & (y.re > 0), x.like(0), _by_logarithm(x, y))
    result = where(is_real, Complex(libm("pow", x.re, y.re), 0), result)
    return where(iszero(y), x.like(1), where(by_products, _whole_power(x, y.re), result))


def _by_logarithm(x: Complex, y: Complex) -> Complex:
    # No logarithm reaches this, so with y scaled down by it no product overflows.
    headroom = 2.0 ** math.ceil(math.log2(-x.format.etiny))
    limit = x.format.largest / headroom
    is_huge = (abs(y.re) > limit) | (abs(y.im) > limit)
    y_scale = step("y_scale", where(is_huge, 1 / headroom, y.re.like(1)))
    product = fused_ac_ad(step("scaled_y", y.times(y_scale)), step("logarithm", log(x)))
    growth, phase = step("exponent", product.over(y_scale))
    # A phase that overflows has no correct digit, but the length may still be 0 or infinite.
    return exp(Complex(growth, step("phase", where(isinf(phase), 0, phase))))


def _whole_power(x: Complex, n: Real) -> Complex:
    """Exact wherever its products are, as for (1 + i)². The exponents are split off first."""
    big, little = by_magnitude(x)
    exponent = step("x_exponent", logb(big))
    # A part too small to change a sum with the other acts linearly. So it is lifted clear of
    # underflow, and the smaller part of the power is lowered again.
    gap, linear_gap = step("exponent_gap", exponent - logb(little)), x.format.precision + 2
    lift = step("lift", larger(gap, linear_gap) - linear_gap)
    base = step("base", _shifted("base", x, -exponent, lift))

    remaining = step("count", abs(n))
    raised = x.like(1)
    for place in reversed(range(_BITS)):
        bit = 1 << place
        has_bit = step(f"has_{bit}", remaining >= bit)
        remaining = step(f"count_below_{bit}", where(has_bit, remaining - bit, remaining))
        if place == _BITS - 1:
            times_base = base
        else:
            a, b = raised
            raised = step(f"square_at_{bit}", Complex((a - b) * (a + b), 2 * a * b))
            times_base = fused_ac_ad(raised, base)
        raised = step(f"power_at_{bit}", where(has_bit, times_base, raised))

    inverse = raised.conj().over(step("squared_power", squared_modulus(raised).re))
    scaled_power = step("scaled_power", where(n < 0, inverse, raised))
    return _shifted("power", scaled_power, step("power_exponent", n * exponent), -lift)


def _shifted(name: str, z: Complex, exponent: Real, extra: Real) -> Complex:
    """z·2**exponent, with its smaller part shifted by `extra` as well."""
    is_steep = step(f"{name}_is_steep", abs(z.re) < abs(z.im))
    of_smaller = step(f"{name}_smaller_shift", exponent + extra)
    shifts = where(is_steep, Complex(of_smaller, exponent), Complex(exponent, of_smaller))
    re_shift, im_shift = step(f"{name}_shift", shifts)
    return Complex(ldexp(z.re, re_shift), ldexp(z.im, im_shift))
