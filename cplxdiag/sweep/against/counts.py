"""How often one formula is better and worse than another, over a sweep's own samples."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from cplxdiag.backends.models import Model
from cplxdiag.diagnose.results import emulated
from cplxdiag.engines.protocol import BLOCK
from cplxdiag.formats.arrays import Array, same_bits
from cplxdiag.sweep.against.pairs import changes, relative_difference, scored_pairs
from cplxdiag.sweep.chunks import Progress
from cplxdiag.sweep.executors import local_pool
from cplxdiag.sweep.plan import Plan
from cplxdiag.sweep.sampling.distributions import samples_at

# Whole blocks, so that a real library gets each row among the same neighbours as in the sweep.
_CHUNK = 4 * BLOCK


class WorstSample(NamedTuple):
    height: float
    row: int
    operands: tuple[complex, ...]
    new: complex
    old: complex


class Counts(NamedTuple):
    """Each sample is one of `same`, `better` and `worse`."""

    same: int
    better: int = 0
    worse: int = 0
    # Those of `worse`, and of `better`, in which just one of the two fails.
    new_failures: int = 0
    fixed_failures: int = 0
    # Those of `same` in which the bits differ, and in which only the sign of a zero does.
    other_bits: int = 0
    other_zero_signs: int = 0
    # Relative to the reference, over the samples in which neither fails.
    max_difference_u: float = 0
    worst: WorstSample | None = None

    @property
    def samples(self) -> int:
        return self.same + self.better + self.worse

    @property
    def identical(self) -> int:
        return self.same - self.other_bits

    def merged(self, other: "Counts") -> "Counts":
        """In any order, to the same figures."""
        sums: Any = map(sum, zip(self[:-2], other[:-2], strict=True))
        candidates = filter(None, (self.worst, other.worst))
        return Counts(*sums)._replace(
            max_difference_u=max(self.max_difference_u, other.max_difference_u),
            worst=max(candidates, key=lambda case: (case.height, -case.row), default=None),
        )


def counts_of(
    plan: Plan, models: Sequence[Model], old: Model, jobs: int | None, progress: Progress
) -> dict[str, list[Counts]]:
    """For each distribution, those of each model."""
    totals = {name: [Counts(0)] * len(models) for name in plan.distributions}

    def tasks() -> Iterator[tuple[str, tuple[Any, ...]]]:
        for start in range(0, plan.samples, _CHUNK):
            for name in plan.distributions:
                yield name, (plan, models, old, name, start)

    done = 0
    with local_pool(plan.workers(jobs), holds_gil=False) as pool:
        for name, chunk in pool.completed(_chunk_counts, tasks()):
            totals[name] = list(map(Counts.merged, totals[name], chunk))
            done += chunk[0].samples
            progress("comparing", done, plan.samples * len(plan.distributions))
    return totals


def _chunk_counts(
    plan: Plan, models: Sequence[Model], old: Model, distribution: str, start: int
) -> list[Counts]:
    rows = np.arange(start, min(start + _CHUNK, plan.samples))
    operands = samples_at(plan.sampler, distribution, plan.seed, rows, plan.engine)
    *results, of_old = emulated(plan.setting, [*models, old], operands, plan.engine)
    return [_counted(plan, start, operands, of_new, of_old) for of_new in results]


def _counted(plan: Plan, start: int, operands: Sequence[Array], new: Array, old: Array) -> Counts:
    """Only the rows in which the two differ need a reference."""
    rows, differing = len(new), np.flatnonzero(~same_bits(new, old))
    if not len(differing):
        return Counts(rows)
    fmt, new, old = plan.setting.fmt, new[differing], old[differing]
    pairs = scored_pairs(plan, [z[differing] for z in operands], new, old)
    change, heights = changes(plan, pairs), pairs.regressions()
    better, worse = int((change < 0).sum()), int((change > 0).sum())
    apart = relative_difference(new, old, pairs.reference, fmt.smallest_normal) / fmt.u

    worst = None
    if heights[at := heights.argmax()] > 0:
        case = tuple(complex(z[at]) for z in pairs.operands)
        worst = WorstSample(heights[at], start + int(differing[at]), case, new[at], old[at])
    return Counts(
        same=rows - better - worse,
        better=better,
        worse=worse,
        new_failures=int((pairs.new_fails & ~pairs.old_fails).sum()),
        fixed_failures=int((pairs.old_fails & ~pairs.new_fails).sum()),
        other_bits=len(differing) - better - worse,
        other_zero_signs=int(((new == old) & (change == 0)).sum()),
        max_difference_u=float(apart[pairs.neither_fails & np.isfinite(apart)].max(initial=0)),
        worst=worst,
    )
