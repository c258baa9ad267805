"""Powers by squaring where the exponent is an operand, and so differs from row to row."""

from cplxdiag.formulas.product import Product
from cplxdiag.graph.functions import step, where
from cplxdiag.graph.machine import rint, truncate, truth
from cplxdiag.graph.values import Bool, Complex


def is_whole_up_to(limit: int, y: Complex) -> Bool:
    return (y.im == 0) & (rint(y.re) == y.re) & (abs(y.re) <= limit)


def by_squaring(multiply: Product, limit: int, z: Complex, y: Complex, from_one: bool) -> Complex:
    """z**|y| for whole y up to the limit: the product of those of z, z², z⁴, ... that y selects.

    `from_one` starts with a product by 1, which turns an infinite part into NaN.
    """
    n = truncate(where(abs(y.re) <= limit, abs(y.re), 0))
    result, started = z.like(1), truth(from_one)
    for place in range(limit.bit_length()):
        bit = 1 << place
        if place:
            z = step(f"power_{bit}", multiply(z, z))
        product = step(f"product_with_power_{bit}", multiply(result, z))
        selected = n & bit != 0
        result = where(selected, where(started, product, z), result)
        started |= selected
    return result
