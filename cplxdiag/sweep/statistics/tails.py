"""Which errors of a long sweep go into its histograms one by one.

Its first rows, the head, all do. Of the later rows, only errors in the tail do. The others are
counted together in bin 0, and in the end are spread over the bins as the head's are.
"""

import math
from typing import NamedTuple

import numpy as np

from cplxdiag.formats.arrays import Array
from cplxdiag.formats.floats import Format
from cplxdiag.sweep.statistics.ranks import lowest_rank
from cplxdiag.sweep.statistics.summary import METRICS, Summary

# The tail has at least the bins beyond this share of the head.
_COMMON = 1 - 2.0**-12
# The head pins a percentile down if this many standard errors either way stay within two bins.
# One is then under 0.7% of the value, which with a bin's own 3.2% keeps the promised 5%.
_STANDARD_ERRORS = 10
EVERY_BIN = 1


class Tail(NamedTuple):
    """For one metric of one formula."""

    first_bin: int
    # A row that ranks below this sets no record, and need not be scored for the histogram's sake.
    first_rank: int


def tails_of(head: Summary, fmt: Format) -> dict[str, Tail]:
    tails = {}
    for metric in METRICS:
        first_bin = _first_bin(head.histograms[metric])
        rank = head.peaks[metric][0] + 1 if metric in head.peaks else 0
        if first_bin != EVERY_BIN:
            rank = min(rank, lowest_rank(first_bin, fmt))
        tails[metric] = Tail(first_bin, rank)
    return tails


def _first_bin(histogram: Array) -> int:
    """The tail takes in any percentile that the head leaves in doubt."""
    totals = np.cumsum(histogram)
    rows = int(totals[-1])

    def bins_around(share: float) -> Array:
        doubt = _STANDARD_ERRORS * math.sqrt(rows * share * (1 - share))
        return np.searchsorted(totals, [rows * share - doubt, rows * share + doubt])

    (median_low, median_high), (low, high) = bins_around(0.5), bins_around(0.99)
    if not rows or median_high > median_low + 1:
        return EVERY_BIN
    return int(low if high > low + 1 else np.searchsorted(totals, rows * _COMMON) + 1)


def with_later_rows(head: Summary, later: Summary) -> Summary:
    histograms = {}
    for metric in METRICS:
        first_bin, histogram = _first_bin(head.histograms[metric]), later.histograms[metric].copy()
        # Rows below the tail that were scored all the same are no fair sample, so they lose their
        # bins too. That also makes the figures independent of which rows those were.
        totals = np.cumsum(head.histograms[metric][:first_bin])
        spread = np.rint(totals / max(totals[-1], 1) * histogram[:first_bin].sum())
        histogram[:first_bin] = np.diff(spread, prepend=0)
        histograms[metric] = histogram
    return head.merged(later._replace(histograms=histograms))
