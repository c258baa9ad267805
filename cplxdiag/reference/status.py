"""The verdict on one result."""

from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from cplxdiag.formats.floats import Format


class Status(IntEnum):
    """Best first."""

    UNSPECIFIED = 0
    CORRECT = 1
    INEXACT = 2
    INACCURATE = 3
    FALSE_ZERO = 4
    FALSE_FINITE = 5
    FALSE_INF = 6
    FALSE_NAN = 7

    @cached_property
    def label(self) -> str:
        return self.name.lower().replace("_", "-")

    @property
    def is_failure(self) -> bool:
        return self >= Status.INACCURATE

    @property
    def is_false(self) -> bool:
        return self >= Status.FALSE_ZERO


FAILURES = tuple(status for status in Status if status.is_failure)


def accuracy_limit(fmt: Format) -> float:
    """The rel_u above which more than half the digits are lost."""
    return float(2 ** (fmt.precision / 2))


class Score(NamedTuple):
    """The errors are NaN where the result is unspecified."""

    status: Status
    ulp_re: float
    ulp_im: float
    rel_u: float
    # A part that should be exactly zero is not, which makes its ulp figure enormous.
    nonzero_part: bool = False

    @property
    def ulp(self) -> float:
        return max(self.ulp_re, self.ulp_im)

    @property
    def badness(self) -> tuple[Status, float, float]:
        """The key for "best first"."""
        unspecified = self.status is Status.UNSPECIFIED
        return (self.status, 0, 0) if unspecified else (self.status, self.rel_u, self.ulp)
