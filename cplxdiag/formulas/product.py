"""Products. Which multiplication is fused decides the last bit, and whether x·y equals y·x."""

from collections.abc import Callable

from cplxdiag.graph.functions import fma, step
from cplxdiag.graph.values import Complex

Product = Callable[[Complex, Complex], Complex]


def plain(x: Complex, y: Complex) -> Complex:
    (a, b), (c, d) = x, y
    return Complex(a * c - b * d, a * d + b * c)


def fused_bd_ad(x: Complex, y: Complex) -> Complex:
    (a, b), (c, d) = x, y
    return Complex(fma(b, -d, a * c), fma(a, d, b * c))


def fused_ac_ad(x: Complex, y: Complex) -> Complex:
    (a, b), (c, d) = x, y
    return Complex(fma(a, c, -(b * d)), fma(a, d, b * c))


def fused_ac_bc(x: Complex, y: Complex) -> Complex:
    (a, b), (c, d) = x, y
    return Complex(fma(a, c, -(b * d)), fma(b, c, a * d))


def square(multiply: Product, z: Complex) -> Complex:
    return multiply(z, z)


def squared_modulus(z: Complex) -> Complex:
    return Complex(z.re * z.re + z.im * z.im, 0)


def add(multiply: Product, x: Complex, y: Complex, alpha: Complex) -> Complex:
    """x + y·α. The product is formed even for α = 1, which turns an infinite part into NaN."""
    return step("scaled_y", multiply(y, alpha)) + x


def subtract(multiply: Product, x: Complex, y: Complex, alpha: Complex) -> Complex:
    return add(multiply, x, y, -alpha)


def subtract_product(multiply: Product, x: Complex, y: Complex, alpha: Complex) -> Complex:
    """x − y·α, which differs from adding y·(−α) in the sign of a zero."""
    return x - step("scaled_y", multiply(y, alpha))


def by_real_part(x: Complex, y: Complex) -> Complex:
    """The product when y is known to be real: no cross terms."""
    return x.times(y.re)
