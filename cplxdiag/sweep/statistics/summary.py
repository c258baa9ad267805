"""Statistics of one result over many rows. They merge in any order, to the same figures."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cplxdiag.engines.protocol import Program, Results
from cplxdiag.engines.selection import build
from cplxdiag.formats.arrays import Array
from cplxdiag.formats.floats import BINARY64, Format
from cplxdiag.graph.functions import isfinite, where
from cplxdiag.graph.machine import Int, column, truth
from cplxdiag.graph.nodes import Kind, Node
from cplxdiag.graph.sinks import count, only, peak, tally
from cplxdiag.graph.values import Bool, Real
from cplxdiag.reference.batch import ScoreArrays
from cplxdiag.reference.fast.measure import SymbolicScore
from cplxdiag.reference.status import FAILURES, Status
from cplxdiag.sweep.statistics.ranks import RankedScore, bin_count, bin_of, middles, ranked

METRICS = ("ulp", "rel_u")
# The worst of the rows that `ulp` leaves out, where a part that should be zero is not.
NONZERO_PART = "nonzero_part"
ILL_CONDITIONED = "ill-conditioned"
_PEAKS = (*METRICS, NONZERO_PART)
_COUNTED = (Status.UNSPECIFIED, *FAILURES)


class Summary(NamedTuple):
    rows: int
    # How many rows have each status, and the first row of each failure.
    statuses: Array
    first: dict[Status, int]
    # How many of the failures are ill-conditioned, by status, and the first row of each. Such
    # rows count in `statuses`, but are not in `first`.
    ill_conditioned: Array
    first_ill_conditioned: dict[Status, int]
    nonzero_parts: int
    # For each metric: its histogram; and its largest rank, with the first row that has it.
    # Bin 0 is empty, except for the errors that a screen has counted and not yet spread.
    histograms: dict[str, Array]
    peaks: dict[str, tuple[int, int]]

    def merged(self, other: "Summary") -> "Summary":
        peaks = [*self.peaks.items(), *other.peaks.items()]
        return Summary(
            self.rows + other.rows,
            self.statuses + other.statuses,
            _earliest(self.first, other.first),
            self.ill_conditioned + other.ill_conditioned,
            _earliest(self.first_ill_conditioned, other.first_ill_conditioned),
            self.nonzero_parts + other.nonzero_parts,
            {metric: self.histograms[metric] + other.histograms[metric] for metric in METRICS},
            dict(sorted(peaks, key=lambda item: (item[1][0], -item[1][1]))),
        )

    def renumbered(self, rows: Array) -> "Summary":
        """For a summary that counted from 0 through these indices, which ascend."""

        def moved(first: dict[Status, int]) -> dict[Status, int]:
            return {status: int(rows[row]) for status, row in first.items()}

        return self._replace(
            first=moved(self.first),
            first_ill_conditioned=moved(self.first_ill_conditioned),
            peaks={name: (rank, int(rows[row])) for name, (rank, row) in self.peaks.items()},
        )

    def notable_rows(self) -> dict[str, int]:
        """The row of each maximum, and the first of each failure: an avoidable one if any is."""
        rows = {name: self.peaks[name][1] for name in _PEAKS if name in self.peaks}
        if self.first_ill_conditioned:
            rows[ILL_CONDITIONED] = min(self.first_ill_conditioned.values())
        first = self.first_ill_conditioned | self.first
        return rows | {status.label: first[status] for status in FAILURES[::-1] if status in first}

    def distribution(self, metric: str) -> tuple[Array, Array]:
        """The errors that stand for the occupied bins, and how many rows each has."""
        keys = np.flatnonzero(self.histograms[metric][1:]) + 1
        return middles(keys), self.histograms[metric][keys]

    def percentile(self, metric: str, share: float) -> float:
        """NaN if no row has a finite error."""
        errors, counts = self.distribution(metric)
        if not len(counts):
            return math.nan
        error = errors[np.searchsorted(np.cumsum(counts), share * counts.sum())]
        return float(f"{error:.3g}")


def _earliest(*firsts: dict[Status, int]) -> dict[Status, int]:
    return dict(sorted((item for rows in firsts for item in rows.items()), key=lambda i: -i[1]))


def summary_sinks(
    owner: int, row: RankedScore, fmt: Format, ill_conditioned: Bool | None
) -> tuple[list[Node], Node]:
    """What a program must keep for `read_summary`: of all rows, and of the unusual ones.

    `ill_conditioned` says whether a failure is, and is None for an op where none can be.
    """
    # The correct rows ride along in a second half of one histogram, which is cheaper than a count.
    rel_u_key = bin_of(row.rel_u_rank, fmt)
    rel_u_key = where(row.status == Status.CORRECT, rel_u_key + bin_count(fmt), rel_u_key)
    ulp_rank = where(row.nonzero_part, -1, row.ulp_rank)
    usual = [
        tally((owner, "ulp bins"), bin_of(ulp_rank, fmt), bin_count(fmt)),
        tally((owner, "rel_u bins"), rel_u_key, 2 * bin_count(fmt)),
        peak((owner, "ulp"), ulp_rank),
        peak((owner, "rel_u"), row.rel_u_rank),
    ]
    stray = count((owner, "nonzero"), row.nonzero_part), peak((owner, NONZERO_PART), row.ulp_rank)
    unspecified = count((owner, Status.UNSPECIFIED), row.status == Status.UNSPECIFIED)

    def failures(*label: str) -> list[Node]:
        return [count((owner, status, *label), row.status == status) for status in FAILURES]

    counts = failures()
    if ill_conditioned is not None:
        apart = only(ill_conditioned, *failures(ILL_CONDITIONED)), only(~ill_conditioned, *counts)
        counts = [only(row.status >= Status.INACCURATE, *apart)]
    return usual, only(~row.undecided, unspecified, *counts, only(row.nonzero_part, *stray))


def read_summary(results: Results, owner: int, rows: int) -> Summary:
    others, correct = results[owner, "rel_u bins"].reshape(2, -1)
    statuses, first = _counted(results, owner)
    ill_conditioned, first_ill_conditioned = _counted(results, owner, ILL_CONDITIONED)
    statuses += ill_conditioned
    statuses[Status.CORRECT] = correct[1:].sum()
    statuses[Status.INEXACT] = rows - statuses.sum()
    return Summary(
        rows,
        statuses,
        first,
        ill_conditioned,
        first_ill_conditioned,
        (results[owner, "nonzero"] or (0,))[0],
        {"ulp": results[owner, "ulp bins"], "rel_u": others + correct},
        {name: results[owner, name] for name in _PEAKS if results[owner, name]},
    )


def _counted(results: Results, owner: int, *label: str) -> tuple[Array, dict[Status, int]]:
    """How many rows were counted under each status, and the first row of each failure."""
    numbers, first = np.zeros(len(Status), np.int64), {}
    for status in _COUNTED:
        if found := results.get((owner, status, *label)):
            numbers[status], first[status] = found
    return numbers, {status: row for status, row in first.items() if status.is_failure}


def summarize(scores: ScoreArrays, ill_conditioned: Array, rows: Array, fmt: Format) -> Summary:
    """The summary of rows that are scored already, and whose indices ascend."""
    inputs = {**scores._asdict(), "ulp": scores.ulp, ILL_CONDITIONED: ill_conditioned}
    return read_summary(_from_scores(fmt)(len(rows), inputs), 0, len(rows)).renumbered(rows)


@lru_cache
def _from_scores(fmt: Format) -> Program:
    ulp, rel_u = (Real(column(metric, BINARY64)) for metric in METRICS)
    status, nonzero_part = (
        Int(column("status", Kind.INT32)),
        Bool(column("nonzero_part", Kind.BOOL)),
    )
    verdict = SymbolicScore(status, ulp, ulp, rel_u, nonzero_part, isfinite(rel_u), truth(False))
    ill_conditioned = Bool(column(ILL_CONDITIONED, Kind.BOOL))
    usual, rare = summary_sinks(0, ranked(fmt, verdict), fmt, ill_conditioned)
    return build((*usual, rare))
