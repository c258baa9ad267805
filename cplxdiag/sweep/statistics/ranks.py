"""Errors as integers: ranks, which order them, and the bins of a histogram."""

from typing import NamedTuple

import numpy as np

from cplxdiag.formats.arrays import Array
from cplxdiag.formats.floats import BINARY64, Format
from cplxdiag.graph.functions import where
from cplxdiag.graph.machine import Int, bits, maximum
from cplxdiag.graph.nodes import Kind
from cplxdiag.graph.values import Bool, Real
from cplxdiag.reference.fast.measure import SymbolicScore

# A histogram has 16 bins a binade, so a bin's middle is within 3.2% of anything in it.
# Bin 0 takes the rows that are left out, and bin 1 all errors too small to tell from zero.
_STEPS = 16
_LOWEST = -24


class RankedScore(NamedTuple):
    """What a summary needs of a verdict. A rank orders errors, and is −1 for a row left out."""

    status: Int
    ulp_rank: Int
    rel_u_rank: Int
    nonzero_part: Bool
    undecided: Bool


def ranked(fmt: Format, verdict: SymbolicScore) -> RankedScore:
    counted = verdict.finite & ~verdict.undecided
    ulp, rel_u = (where(counted, rank_of(error, fmt), -1) for error in (verdict.ulp, verdict.rel_u))
    return RankedScore(verdict.status, ulp, rel_u, verdict.nonzero_part, verdict.undecided)


def rank_of(error: Real, fmt: Format) -> Int:
    """The bits of a binary64 error. For narrower dtypes, as for binary32 with 9 exponent bits."""
    if fmt is BINARY64:
        return bits(error)
    if error.format is BINARY64:
        return maximum((bits(error) >> 30) - (1023 - 127 << 22), 0).to(Kind.INT32)
    return bits(error) >> 1


def error_of(rank: int, fmt: Format) -> float:
    """The smallest that has this rank."""
    pattern = rank if fmt is BINARY64 else rank + (1023 - 127 << 22) << 30
    return float(np.int64(pattern).view(np.float64))


def bin_count(fmt: Format) -> int:
    return (min(fmt.emax - fmt.etiny + 5, 1024) - _LOWEST) * _STEPS


def bin_of(rank: Int, fmt: Format) -> Int:
    shift, first = _layout(fmt)
    return where(rank >= 0, maximum((rank >> shift).to(Kind.INT32) - first, 1), 0)


def lowest_rank(bin: int, fmt: Format) -> int:
    """For any bin from 2 on."""
    shift, first = _layout(fmt)
    return bin + first << shift


def middles(bins: Array) -> Array:
    """The errors that stand for bins."""
    shift, first = _layout(BINARY64)
    return np.where(bins == 1, 0, ((bins + first << shift) + (1 << shift - 1)).view(np.float64))


def _layout(fmt: Format) -> tuple[int, int]:
    """How many bits of a rank vary within a bin, and what the others are in bin 0."""
    shift, bias = (48, 1023) if fmt is BINARY64 else (18, 127)
    return shift, (bias + _LOWEST) * _STEPS
