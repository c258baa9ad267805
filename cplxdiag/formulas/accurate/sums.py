"""x + α·y and interpolation. Their terms can cancel, so errors are relative to the terms' size."""

from cplxdiag.formulas.accurate.rounding_errors import two_product, two_sum
from cplxdiag.formulas.accurate.scaling import (
    Split,
    aligned_products,
    direct_if_moderate,
    split,
    split_parts,
)
from cplxdiag.graph.functions import fma, isfinite, iszero, ldexp, step, where
from cplxdiag.graph.values import Complex, Real

SplitParts = tuple[Split, Split]


def add(x: Complex, y: Complex, alpha: Complex) -> Complex:
    # With no cross terms, an infinite part of y cannot make the other part NaN.
    by_parts = Complex(fma(alpha.re, y.re, x.re), fma(alpha.re, y.im, x.im))
    direct = _plus_product(x, alpha, y)
    splits = split_parts("x", x), split_parts("alpha", alpha), split_parts("y", y)
    is_finite = step("is_finite", isfinite(x) & isfinite(y) & isfinite(alpha))
    scaled = where(is_finite, _plus_split_product(*splits), direct)
    general = direct_if_moderate({"y": y, "alpha": alpha}, direct, scaled)
    return where(alpha.im == 0, by_parts, general)


def subtract(x: Complex, y: Complex, alpha: Complex) -> Complex:
    return add(x, y, -alpha)


def lerp(start: Complex, end: Complex, weight: Complex) -> Complex:
    """It starts from the nearer end, so that weights 0 and 1 give the ends exactly."""
    from_start = step("from_start", weight.re < 0.5)
    base = step("base", where(from_start, start, end))
    offset = Complex(step("offset_re", where(from_start, weight.re, weight.re - 1)), weight.im)
    direct = _plus_product(base, offset, step("span", end - start))
    span = (
        _split_difference("span_re", end.re, start.re),
        _split_difference("span_im", end.im, start.im),
    )
    scaled = _plus_split_product(split_parts("base", base), split_parts("offset", offset), span)
    is_finite = step("is_finite", isfinite(start) & isfinite(end) & isfinite(weight))
    scaled = where(is_finite, scaled, direct)
    operands = {"start": start, "end": end, "weight": weight}
    return where(iszero(offset), base, direct_if_moderate(operands, direct, scaled))


def _plus_product(x: Complex, factor: Complex, y: Complex) -> Complex:
    """x + factor·y, with two roundings in each part."""
    crossed = step("crossed", Complex(fma(-factor.im, y.im, x.re), fma(factor.im, y.re, x.im)))
    return step("sum", Complex(fma(factor.re, y.re, crossed.re), fma(factor.re, y.im, crossed.im)))


def _plus_split_product(x: SplitParts, factor: SplitParts, y: SplitParts) -> Complex:
    (a, b), (c, d) = factor, y
    return Complex(_split_sum("re", x[0], a, c, -b, d), _split_sum("im", x[1], a, d, b, c))


def _split_sum(name: str, x: Split, a: Split, b: Split, c: Split, d: Split) -> Real:
    """x + a·b + c·d. It is compensated, as a rounding error of huge products would overflow."""
    left, right, exponent = aligned_products(name, a, b, c, d, least_exponent=x.exponent)
    addend = step(f"{name}_addend", ldexp(x.significand, x.exponent - exponent))
    product, product_error = two_product(f"{name}_product", right, d.significand)
    partial, partial_error = two_sum(f"{name}_partial", addend, product)
    total = fma(left, b.significand, partial) + (partial_error + product_error)
    return ldexp(step(f"{name}_total", total), exponent)


def _split_difference(name: str, a: Real, b: Real) -> Split:
    """a − b, which on its own could overflow or be subnormal."""
    is_large = (abs(a) > 1) | (abs(b) > 1)
    shift = step(f"{name}_shift", where(is_large, -1, a.like(a.format.precision)))
    shifted = f"shifted_{name}"
    significand, exponent = split(shifted, step(shifted, ldexp(a, shift) - ldexp(b, shift)))
    return Split(significand, step(f"{name}_exponent", exponent - shift))
