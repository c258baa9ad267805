"""Limits that a user sets on the error."""

import math
from typing import NamedTuple

from cplxdiag.errors import InputError
from cplxdiag.reference.status import Score, Status


class Limits(NamedTuple):
    """A `false-` result exceeds any limit, and an `unspecified` one none."""

    ulp: float | None = None
    rel_u: float | None = None

    @property
    def given(self) -> dict[str, float]:
        return {metric: limit for metric, limit in self._asdict().items() if limit is not None}

    def checked(self) -> "Limits":
        if not all(limit >= 0 for limit in self.given.values()):
            raise InputError("a limit on the error must be a number that is not negative.")
        return self

    def exceeded(self, score: Score) -> list[str]:
        """The metrics whose limit the score is beyond."""
        if score.status is Status.UNSPECIFIED:
            return []
        given = self.given.items()
        return [
            name for name, limit in given if score.status.is_false or getattr(score, name) > limit
        ]

    def severity(self, score: Score) -> tuple[int, float]:
        """The key that finds the worst offender."""
        ratios = [
            getattr(score, name) / max(limit, math.ulp(1)) for name, limit in self.given.items()
        ]
        return score.status * score.status.is_false, max(ratios)
