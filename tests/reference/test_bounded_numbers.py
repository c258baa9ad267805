"""The graph's numbers against exact rationals: the bound holds, and is tight."""

import math
import operator
import random
from fractions import Fraction

import numpy as np
import pytest

from cplxdiag.engines.selection import build
from cplxdiag.formats.floats import BINARY64
from cplxdiag.graph.machine import column
from cplxdiag.graph.sinks import store
from cplxdiag.graph.values import Real
from cplxdiag.reference.fast.numbers.extended import NOWHERE, Extended
from cplxdiag.reference.fast.numbers.words import present

TWO = Fraction(2)
NAMES = "abcd"


def enclosures(number, rows):
    """For each row of operands, the ends of the number's interval. None where it has none."""
    words = *number.significand, number.exponent, number.depth
    program = build(tuple(store(place, present(word)) for place, word in enumerate(words)))
    results = program(len(rows), dict(zip(NAMES, np.array(rows).T.copy(), strict=False)))
    for high, low, radius, exponent, depth in zip(*map(list, results.values()), strict=True):
        if not math.isfinite(high + low + radius):
            yield None
        elif high == low == radius == 0:
            yield 0, 0
        else:
            tail = 0 if depth == NOWHERE else TWO ** int(depth)
            ends = (Fraction(low) + side * Fraction(radius * 1.001) for side in (-1, 1))
            yield tuple((Fraction(high) + end * tail) * TWO ** int(exponent) for end in ends)


def symbols():
    return [Extended.of(Real(column(name, BINARY64))) for name in NAMES]


def draw(rng):
    significand = rng.choice([1, 1, 3, 1 + 2**-52, 1 - 2**-53, 0, rng.uniform(0.5, 2)])
    exponent = rng.choice([0, 0, 0, 1, -53, -60, -119, -121, -400, rng.randint(-1074, 1021)])
    return rng.choice([-1, 1]) * math.ldexp(significand, exponent)


def random_expression(rng, depth):
    if not depth:
        return operator.itemgetter(rng.randrange(len(NAMES)))
    apply = rng.choice([operator.add, operator.sub, operator.sub, operator.mul, operator.truediv])
    left, right = (random_expression(rng, rng.choice([depth - 1] * 3 + [0])) for _ in "lr")
    return lambda operands: apply(left(operands), right(operands))


@pytest.mark.parametrize("seed", range(30))
def test_bound_holds_through_any_arithmetic(seed):
    rng = random.Random(seed)
    expression, rows = random_expression(rng, 4), [[draw(rng) for _ in NAMES] for _ in range(100)]
    for row, ends in zip(rows, enclosures(expression(symbols()), rows), strict=True):
        try:
            exact = expression([Fraction(operand) for operand in row])
        except ZeroDivisionError:
            assert ends is None, row
        else:
            assert ends is None or ends[0] <= exact <= ends[1], row


def test_square_root_is_bounded_tightly():
    rng = random.Random(0)
    rows = [[draw(rng), draw(rng)] for _ in range(500)]
    a, b, *_ = symbols()
    for (x, y), (low, high) in zip(rows, enclosures((a * a + b * b).sqrt(), rows), strict=True):
        assert low**2 <= Fraction(x) ** 2 + Fraction(y) ** 2 <= high**2
        assert high - low <= high * TWO**-99


def test_minute_term_keeps_its_side():
    a, b, *_ = symbols()
    rows = [[4.0, 1e-20], [4.0, 1e-300], [2.0**1000, 5e-324]]
    for low, high in enclosures(a / (a * a + b * b).sqrt(), rows):
        assert 1 - TWO**-100 < low < high < 1


def test_exact_cancellation_gives_zero():
    a, b, *_ = symbols()
    assert list(enclosures(a * b - b * a, [[0.1, 1e300], [0.0, 3.0]])) == [(0, 0)] * 2
