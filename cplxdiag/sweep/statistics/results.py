"""What is reported of one backend over many cases."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from cplxdiag.backends.models import Model
from cplxdiag.diagnose.live_arrays import LiveArray
from cplxdiag.formats.arrays import Array
from cplxdiag.formats.environment import default_environment
from cplxdiag.ops.setting import Setting
from cplxdiag.reference.conditioning import is_ill_conditioned
from cplxdiag.reference.oracle.exact import reference_of
from cplxdiag.reference.oracle.reference import exact_result
from cplxdiag.reference.oracle.scoring import score
from cplxdiag.reference.status import FAILURES, Score, Status
from cplxdiag.sweep.statistics.summary import ILL_CONDITIONED, METRICS, NONZERO_PART, Summary


class Example(NamedTuple):
    """One case, scored by the oracle."""

    operands: tuple[complex, ...]
    value: complex
    score: Score
    # Its index among the samples or in the file. A search's finds have none.
    row: int | None = None
    # For a real library that gives another result when the element stands alone.
    array: LiveArray | None = None
    # A failure by its status, whose error is small against the op's scale.
    ill_conditioned: bool = False

    @property
    def is_avoidable_failure(self) -> bool:
        return self.score.status.is_failure and not self.ill_conditioned


def example(
    setting: Setting, operands: Iterable[complex], value: complex, row: int | None = None
) -> Example:
    case, got = tuple(map(complex, operands)), complex(value)
    exact = exact_result(setting.op.name, case, setting.fmt)
    scored, reference = score(got, exact, setting.fmt), reference_of(exact, setting.fmt)
    ill_conditioned = is_ill_conditioned(setting, case, reference, got, scored.status)
    return Example(case, got, scored, row, ill_conditioned=ill_conditioned)


class Errors(NamedTuple):
    """NaN where no sample has a finite error."""

    p50: float
    p99: float
    max: float


class Result(NamedTuple):
    model: Model
    dist: str
    summary: Summary
    # By metric or by failure; for a part that should be zero; and for an ill-conditioned case.
    examples: Mapping[str, Example]

    @property
    def samples(self) -> int:
        return self.summary.rows

    @property
    def status(self) -> dict[Status, int]:
        return {status: int(self.summary.statuses[status]) for status in Status}

    @property
    def failures(self) -> int:
        return sum(number for status, number in self.status.items() if status.is_failure)

    @property
    def ill_conditioned(self) -> int:
        """How many of the failures are the problem's own."""
        return int(self.summary.ill_conditioned.sum())

    @property
    def avoidable(self) -> dict[Status, int]:
        """How many of the other failures have each status."""
        numbers = self.summary.statuses - self.summary.ill_conditioned
        return {status: int(numbers[status]) for status in FAILURES}

    @property
    def avoidable_failures(self) -> int:
        return self.failures - self.ill_conditioned

    @property
    def nonzero_parts(self) -> int:
        return self.summary.nonzero_parts

    @property
    def worst(self) -> dict[str, Example]:
        apart = (NONZERO_PART, ILL_CONDITIONED)
        return {name: case for name, case in self.examples.items() if name not in apart}

    @property
    def ulp(self) -> Errors:
        return self._errors("ulp")

    @property
    def rel_u(self) -> Errors:
        return self._errors("rel_u")

    @default_environment()
    def _errors(self, metric: str) -> Errors:
        if metric not in self.examples:
            return Errors(math.nan, math.nan, math.nan)
        largest = getattr(self.examples[metric].score, metric)
        p50, p99 = (min(self.summary.percentile(metric, share), largest) for share in (0.5, 0.99))
        return Errors(p50, p99, largest)

    def pooled(self, other: "Result") -> "Result":
        """With the samples of another distribution."""
        both = self._replace(
            summary=self.summary.merged(other.summary), examples={**other.examples, **self.examples}
        )
        return both.including(list(other.examples.values()))

    def including(self, finds: Sequence[Example]) -> "Result":
        """With cases that were found beyond the samples. The counts stay those of the samples."""
        examples = dict(self.examples)
        for find in finds:
            if find.score.status.is_failure:
                earlier = examples.setdefault(find.score.status.label, find)
                if earlier.ill_conditioned and not find.ill_conditioned:
                    examples[find.score.status.label] = find
            if not math.isfinite(find.score.rel_u):
                continue
            for metric in METRICS:
                name = NONZERO_PART if metric == "ulp" and find.score.nonzero_part else metric
                held = examples.get(name)
                if not held or getattr(find.score, metric) > getattr(held.score, metric):
                    examples[name] = find
        return self._replace(examples=examples)


# The operands and the result of some rows.
Cases = dict[int, Sequence[complex]]


def cases_by_row(rows: Iterable[int], operands: Sequence[Array], values: Array) -> Cases:
    return dict(zip(rows, zip(*operands, values, strict=True), strict=True))


def result_of(setting: Setting, model: Model, dist: str, summary: Summary, cases: Cases) -> Result:
    """`cases` must hold the summary's notable rows."""
    examples = {
        label: example(setting, cases[row][:-1], cases[row][-1], row)
        for label, row in summary.notable_rows().items()
    }
    return Result(model, dist, summary, examples)
