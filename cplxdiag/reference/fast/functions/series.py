"""Power series of small double-doubles."""

from collections.abc import Callable
from fractions import Fraction
from itertools import count, takewhile
from math import inf

from cplxdiag.graph.functions import where
from cplxdiag.graph.machine import minimum, two_product, two_sum
from cplxdiag.reference.fast.numbers.double_double import DoubleDouble
from cplxdiag.reference.fast.numbers.words import ABSENT, U, present, word

# The most that the steps below can give.
MOST_BITS = 103


def series(
    coefficient: Callable[[int], Fraction], x: DoubleDouble, limit: float, bits: int
) -> DoubleDouble:
    """Σ coefficient(k)·xᵏ to within 2**-bits. The radius is infinite unless |x| ≤ limit.

    The coefficients start from 1 and do not grow, and the limit is below 2⁻⁷. A quarter of the
    error goes to the terms left out, half to those summed in plain doubles, and a quarter to the
    roundings of the low words.
    """
    error = 2.0**-bits

    def size(k: int) -> float:
        return float(abs(coefficient(k))) * limit**k

    *orders, last = takewhile(lambda k: size(k) > error / 5, count())
    x_high, x_low = two_sum(x.high, present(x.low))
    high, low = word(float(coefficient(last))), ABSENT
    for k in reversed(orders):
        constant = DoubleDouble.constant(coefficient(k))
        if 4 * U * size(k) < error / 2 and k:
            high = constant.high + x_high * high
            continue
        product, product_error = two_product(x_high, high)
        low = constant.low + (product_error + (x_high * low + x_low * high))
        high = constant.high + product
        low += product - (high - constant.high)  # that sum's exact error, as the constant is larger
    # Every error shrinks with x, and so does the last rounding once all of x is in the low word.
    rounding = minimum((error / limit + 2 * U) * abs(x_high), error)
    radius = rounding + x.radius  # the sum changes by less than x does
    return DoubleDouble(high, low, where(abs(x_high) + x.radius <= limit, radius, inf))
