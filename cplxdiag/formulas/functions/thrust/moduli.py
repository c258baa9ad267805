"""The functions that thrust builds on a modulus."""

import math
from typing import NamedTuple

from cplxdiag.formats.floats import BINARY32, BINARY64
from cplxdiag.formulas import product
from cplxdiag.formulas.functions import pieces, textbook
from cplxdiag.formulas.functions.pieces import cases, log1p, magnitudes, ordered_magnitudes
from cplxdiag.graph.functions import hypot, isnan, step, where
from cplxdiag.graph.machine import bits, from_bits
from cplxdiag.graph.values import Complex, Real


class _LogLimits(NamedTuple):
    # The modulus could overflow where both parts are above this.
    huge: float
    # Below this, log1p(b²) is b².
    negligible: float
    # The parts are squared only between these.
    squarable: tuple[float, float]
    # The bits that a piece of a part loses, so that the product of two pieces is exact.
    dropped_bits: int


_LOG_LIMITS = {
    BINARY32: _LogLimits(1e34, 1e-19, (1e-6, 1e6), 16),
    BINARY64: _LogLimits(5e307, 1e-150, (1e-50, 1e50), 35),
}
# Below this, the logarithm does not magnify the rounding of |z|².
_WELL_BELOW_ONE = 0.7


def squared_modulus(z: Complex) -> Complex:
    (a, b), square_underflows = magnitudes(z), math.sqrt(z.format.smallest_normal)
    scaled = step("scaled_square", product.squared_modulus(z.times(4)).re)
    is_tiny = (a < square_underflows) & (b < square_underflows)
    return where(is_tiny, Complex(scaled / 16, 0), product.squared_modulus(z))


def sqrt(z: Complex) -> Complex:
    (a, b), fmt = magnitudes(z), z.format
    # |a| + |z| is at most 1 + √2 times the larger part.
    sum_overflows, half_underflows = fmt.largest / (1 + math.sqrt(2)), 2 * fmt.smallest_normal
    is_huge = (a >= sum_overflows) | (b >= sum_overflows)
    is_tiny = (a <= half_underflows) & (b <= half_underflows)
    scaled = step("scaled", cases((is_huge, z.times(0.25)), (is_tiny, z.times(4)), otherwise=z))
    root = step("scaled_root", textbook.quotient_root(textbook.library_modulus, scaled))
    root = cases((is_huge, root.times(2)), (is_tiny, root.times(0.5)), otherwise=root)
    return pieces.with_infinite_roots(root, z)


def log_of_huge_modulus(z: Complex) -> Real:
    return pieces.log(step("modulus_over_e", hypot(*z.over(math.e)))) + 1


def log(z: Complex) -> Complex:
    limits = _LOG_LIMITS[z.format]
    (larger, smaller), (least, most) = ordered_magnitudes(z), limits.squarable
    square = step("squared_modulus", larger * larger + smaller * smaller)
    log_modulus = cases(
        (isnan(z), square),
        (smaller > limits.huge, log_of_huge_modulus(z)),
        ((larger == 1) & (smaller < limits.negligible), smaller * 0.5 * smaller),
        (larger == 1, log1p(smaller * smaller) / 2),
        ((smaller < least) | (larger > most), pieces.log(textbook.library_modulus(z))),
        (larger >= 1, pieces.log_modulus_near_one(larger, smaller)),
        (square <= _WELL_BELOW_ONE, pieces.log(square) / 2),
        otherwise=log1p(_squared_modulus_minus_one(larger, smaller, limits.dropped_bits)) / 2,
    )
    return Complex(log_modulus, textbook.angle(z))


def _squared_modulus_minus_one(a: Real, b: Real, dropped_bits: int) -> Real:
    """−1, plus the exact terms of both squares from the largest down."""
    terms = [*_terms_of_square(a, dropped_bits), *_terms_of_square(b, dropped_bits)]
    return step("sum_of_exact_terms", sum(_descending(terms), a.like(-1)))


def _terms_of_square(value: Real, dropped_bits: int) -> list[Real]:
    def leading(rest: Real) -> Real:
        return from_bits(bits(rest) & -(1 << dropped_bits), rest.format)

    high = leading(value)
    middle = leading(value - high)
    low = value - high - middle
    cross_terms = [2 * high * middle, 2 * high * low, 2 * middle * low]
    return [high * high, middle * middle, low * low, *cross_terms]


def _descending(values: list[Real]) -> list[Real]:
    """An insertion sort, which makes every comparison since a formula has no loops."""
    ordered: list[Real] = []
    for value in values:
        for place, held in enumerate(ordered):
            displaces = held < value
            ordered[place], value = where(displaces, value, held), where(displaces, held, value)
        ordered.append(value)
    return ordered
