"""What a sweep is to do."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cplxdiag.backends.models import Model
from cplxdiag.diagnose.results import computed
from cplxdiag.engines.selection import choose_engine
from cplxdiag.formats.arrays import Array
from cplxdiag.ops.arithmetic import Arithmetic
from cplxdiag.ops.setting import Graph, Setting
from cplxdiag.reference.batch import ScoreArrays
from cplxdiag.reference.stored import StoredReference
from cplxdiag.sweep.domain import Domain
from cplxdiag.sweep.executors import available_cores
from cplxdiag.sweep.sampling.distributions import Sampler, sampler
from cplxdiag.sweep.sampling.draws import stream_key

MAX_SAMPLES = 10**13
# NumPy has scored this many before LLVM has compiled a scoring loop.
_FEW_SAMPLES = 16_000
_LONG_EXPRESSION = 24  # sums, products and quotients


class Effort(NamedTuple):
    """How much a sweep does unless it is told otherwise."""

    samples: int
    budget: int
    # A map's rows, columns, and samples in a cell. The terminal's grid divides these.
    grid: tuple[int, int, int]


_FOR_ARITHMETIC = Effort(1_000_000, 100_000_000, (96, 96, 16))
_FOR_FUNCTIONS = Effort(100_000, 100_000, (48, 64, 12))
_FOR_LONG_EXPRESSIONS = Effort(5_000, 4_000, (16, 32, 8))


def default_effort(setting: Setting, models: Sequence[Model]) -> Effort:
    op = setting.op
    steps = op.expression.steps if isinstance(op, Arithmetic) and op.is_expression else 0
    if steps > _LONG_EXPRESSION:
        return _FOR_LONG_EXPRESSIONS
    is_quick = op.arithmetic and steps <= 2 and not any(model.backend.live for model in models)
    return _FOR_ARITHMETIC if is_quick else _FOR_FUNCTIONS


def engines_for(engine: str, effort: Effort, samples: int, distributions: int) -> tuple[str, str]:
    """For the sampling, and for the analyses, whose many rows do not depend on the samples.

    A long expression takes so long to compile that `auto` leaves small runs to NumPy altogether.
    """
    is_long = effort is _FOR_LONG_EXPRESSIONS
    chosen = choose_engine(engine, samples) if is_long else choose_engine(engine)
    is_brief = engine == "auto" and samples * distributions <= _FEW_SAMPLES
    return "numpy" if is_brief else chosen, chosen


@dataclass(frozen=True)
class Plan:
    setting: Setting
    models: list[Model]
    domain: Domain
    distributions: tuple[str, ...]
    samples: int
    seed: int
    sampling_engine: str
    engine: str

    @cached_property
    def sampler(self) -> Sampler:
        return sampler(self.setting.op, self.domain, self.distributions)

    @property
    def formulas(self) -> tuple[Graph, ...]:
        """Backends with the same steps are run once."""
        return tuple(dict.fromkeys(model.formula for model in self.models))

    def workers(self, jobs: int | None) -> int:
        """A real library may not be thread-safe, so it gets one."""
        return 1 if any(model.backend.live for model in self.models) else jobs or available_cores()

    def random(self, *purpose: object) -> np.random.Generator:
        return np.random.default_rng(stream_key(self.seed, *purpose))

    def reference(self, operands: Sequence[Array]) -> StoredReference:
        return StoredReference(self.setting, operands, self.engine)

    def scores(self, formulas: Sequence[Graph], operands: Sequence[Array]) -> list[ScoreArrays]:
        reference = self.reference(operands)
        return [self.scores_against(reference, formula) for formula in formulas]

    def scores_against(self, reference: StoredReference, formula: Graph) -> ScoreArrays:
        return reference.scores(*computed(self.setting, [formula], reference.operands, self.engine))


class Analyses(NamedTuple):
    """What follows the sampling."""

    search: bool
    only_fails: str | None
    budget: int
    advice: bool
    axes: dict[str, list[int]] | None
    # The row that the others are judged against.
    against: Model | None = None
