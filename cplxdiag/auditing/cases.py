"""The cases of one op's audit: a sweep's samples, and a grid of values that samples rarely hit."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from cplxdiag.diagnose.probes import short_operands
from cplxdiag.formats.arrays import Array, joined
from cplxdiag.formats.floats import Format
from cplxdiag.inputs.ranges import Span
from cplxdiag.ops.setting import Setting
from cplxdiag.sweep.domain import Domain, OperandDomain
from cplxdiag.sweep.sampling.distributions import DISTRIBUTIONS, sampler, samples_at

_ROWS, _SHORT_ROWS = 1024, 256
# Beyond these, exponentials overflow. `wide` has few samples here, and `unit` none above 1.
_MODERATE = Span(2.0**-4, 2.0**10)
# How many floats on each side of a landmark are tried.
_NEAREST_FLOATS = 8


class Cases(NamedTuple):
    # Each block has an array for each operand. The first block is the `unit` distribution.
    blocks: Sequence[Sequence[Array]]

    @property
    def operands(self) -> list[Array]:
        return [np.concatenate(column) for column in zip(*self.blocks, strict=True)]

    @property
    def unit_rows(self) -> int:
        return len(self.blocks[0][0])


@lru_cache
def ordinary_span(fmt: Format) -> Span:
    """Magnitudes that everyday programs have, and whose products stay in range."""
    low, high = max(1e-9, math.sqrt(fmt.smallest_normal)), min(1e9, math.sqrt(fmt.largest))
    return Span(fmt.round(low), fmt.round(high))


def domain_of(setting: Setting, span: Span = Span()) -> Domain:  # noqa: B008
    """A library's add and sub are the plain ones, so α is 1."""
    return [
        OperandDomain(name, fmt, span, 1 if name == setting.op.multiplier else None)
        for name, fmt in setting.operand_formats.items()
    ]


def drawn_cases(setting: Setting, seed: int) -> Cases:
    op, rows = setting.op, np.arange(_ROWS)
    everywhere = sampler(op, domain_of(setting), DISTRIBUTIONS)
    blocks = [samples_at(everywhere, name, seed, rows) for name in DISTRIBUTIONS]
    blocks.append(samples_at(everywhere, "wide", seed, rows + _ROWS))
    for span in (ordinary_span(setting.fmt), _MODERATE):
        within = sampler(op, domain_of(setting, span), ["wide"])
        blocks.append(samples_at(within, "wide", seed, rows))
    blocks.append(_short_cases(setting, _SHORT_ROWS, extreme=False))
    if len(op.operands) == 1:
        blocks += [[_around_landmarks(setting)], [_grid(setting.fmt)]]
    else:
        blocks.append(_short_cases(setting, _ROWS, extreme=True))
    return Cases(blocks)


def _short_cases(setting: Setting, rows: int, extreme: bool) -> list[Array]:
    operands = zip(short_operands(setting, rows, extreme), domain_of(setting), strict=True)
    return [z if each.fixed is None else np.full_like(z, each.fixed) for z, each in operands]


def _grid(fmt: Format) -> Array:
    """All pairs of the special values, a few plain ones, and those where exponentials end."""
    overflow, underflow = math.log(fmt.largest), -math.log(fmt.smallest)
    exponents = [overflow / 2 + 0.25, overflow - 0.125, overflow + 0.25, underflow - 1]
    sizes = [0, 0.5, 1, 2, 4, math.inf, *exponents, fmt.smallest, fmt.largest]
    values = [*sizes, *(-float(size) for size in sizes), math.nan]
    return _complex_array(list(product(values, values)), fmt)


def _around_landmarks(setting: Setting) -> Array:
    """The floats nearest to each zero, pole and branch point on its axis, on both sides of it."""
    op, fmt = setting.op, setting.fmt
    points = [complex(z) for marks in op.landmarks.values() for z in marks.points if z]
    factors = [1 + sign * steps * fmt.u for sign in (-1, 2) for steps in range(_NEAREST_FLOATS + 1)]
    pairs = [
        (point.real * factor or zero, point.imag * factor or zero)
        for point in points or [1]
        for factor in factors
        for zero in (0.0, -0.0)
    ]
    return _complex_array(pairs, fmt)


def _complex_array(pairs: Sequence[tuple[float, float]], fmt: Format) -> Array:
    return joined(*np.array(pairs, fmt.part_dtype).T)
