"""Sums and products with what their rounding lost, which is itself a float."""

from fractions import Fraction

from cplxdiag.graph.functions import fma, step
from cplxdiag.graph.values import Real

LN2 = Fraction("0.6931471805599453094172321214581765680755")


def two_sum(name: str, a: Real, b: Real) -> tuple[Real, Real]:
    """Knuth's, for operands of any size."""
    total = step(name, a + b)
    share_of_b = step(f"{name}_share", total - a)
    return total, step(f"{name}_error", (a - (total - share_of_b)) + (b - share_of_b))


def two_product(name: str, a: Real, b: Real) -> tuple[Real, Real]:
    product = step(name, a * b)
    return product, step(f"{name}_error", fma(a, b, -product))
