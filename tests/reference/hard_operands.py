"""Operands of the kinds that are hard for a reference."""

import math
import random

import numpy as np

from tests.support import columns


def _any_size(rng, fmt, low, high):
    """Half of them are powers of two, at which the size of the ulp changes."""
    return math.ldexp(rng.choice([1, rng.uniform(1, 2)]), rng.randint(low, high))


def _slight(rng, fmt):
    return rng.choice([0, math.ldexp(rng.uniform(-1, 1), -rng.randrange(fmt.precision + 2))])


def _ordinary(rng, fmt):
    return rng.choice([0, 0.5, 1, 2, 3, rng.uniform(0, 4), _any_size(rng, fmt, fmt.etiny, 0)])


def tiny_beside_huge(rng, fmt):
    return _any_size(rng, fmt, fmt.etiny, fmt.emin // 4), _any_size(rng, fmt, 0, fmt.emax - 1)


def both_small(rng, fmt):
    """Around the sizes at which a series' later terms stop counting."""
    return [_any_size(rng, fmt, max(-140, fmt.etiny), -1) for _ in "ab"]


def near_unit_circle(rng, fmt):
    """Centred on 0, or on −1."""
    angle, radius = rng.choice([rng.uniform(0, 4), _slight(rng, fmt)]), 1 + _slight(rng, fmt)
    shift = rng.choice([0, 0, 1])
    return (radius - shift) - 2 * radius * math.sin(angle / 2) ** 2, radius * math.sin(angle)


def right_angles(rng, fmt):
    count = rng.getrandbits(rng.choice([2, 4, fmt.precision]))
    return _ordinary(rng, fmt), count * math.pi / 2 / rng.choice([1, 1, math.log(2)])


def range_thresholds(rng, fmt):
    """Where an exponential, or its half or its square, overflows or underflows."""
    binades = rng.choice([fmt.emax + 1, fmt.emax + 2, -fmt.emin, -fmt.etiny, 1 - fmt.etiny])
    unit = rng.choice([1, math.log(2), math.log(2), math.log(2) / 2])
    return binades * unit * (1 + _slight(rng, fmt) / 16), _ordinary(rng, fmt)


def subnormal_results(rng, fmt):
    return _ordinary(rng, fmt), fmt.smallest * rng.getrandbits(rng.choice([3, fmt.precision]))


def exact_results(rng, fmt):
    root = complex(rng.randint(0, 12), rng.randint(0, 12)) * 2.0 ** rng.randint(-3, 0)
    z = rng.choice([root, root * root])
    return z.real, z.imag


KINDS = (
    tiny_beside_huge,
    both_small,
    near_unit_circle,
    right_angles,
    range_thresholds,
    subnormal_results,
    exact_results,
)


def _exponent(rng, fmt):
    short = rng.randint(-12, 12) / rng.choice([1, 1, 2, 4])
    return rng.choice([(short, 0), (short, 0), both_small(rng, fmt), (short, _ordinary(rng, fmt))])


def hard_operands(setting, rows, seed=0):
    """This many rows of each kind, with any signs and either part first."""
    fmt, rng = setting.fmt, random.Random(f"{setting.op.name} {seed}")

    def number(kind):
        parts = [fmt.round(float(part) * rng.choice([-1, 1])) for part in kind(rng, fmt)]
        return complex(*parts[:: 1 if kind is _exponent else rng.choice([-1, 1])])

    kinds = [kind for kind in KINDS for _ in range(rows)]
    drawn = [kinds, *[[_exponent] * len(kinds)] * (len(setting.op.operands) - 1)]
    return [np.array(list(map(number, column)), fmt.carrier.dtype) for column in drawn]


def short_operands(setting, rows, seed=0):
    """Parts with few bits set, in a few sizes that lie far apart.

    Arithmetic on them often lands minutely beside a tie or a power of two.
    """
    fmt, rng = setting.fmt, random.Random(seed)
    half = 2.0 ** -(fmt.precision // 2 + 1)
    significands = [0, 1, 1, 1, 1, 1.5, 1.25, 1 + half, 1 - half, 1 - fmt.u, 1 + 2 * fmt.u]

    def case():
        sizes = [0, *(rng.randint(fmt.etiny, fmt.emax - 2) // share for share in (1, 2, 4))]

        def part():
            signed = rng.choice([-1.0, 1.0]) * rng.choice(significands)
            return fmt.round(math.ldexp(signed, rng.choice(sizes) + rng.randint(-1, 1)))

        return [complex(part(), part()) for _ in setting.op.operands]

    return columns(np.array([case() for _ in range(rows)], fmt.carrier.dtype))
