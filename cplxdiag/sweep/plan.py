"""What a sweep is to do."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cplxdiag.backends.models import Model
from cplxdiag.formats.arrays import Array
from cplxdiag.formats.floats import BINARY64
from cplxdiag.ops.setting import Graph, Setting
from cplxdiag.reference.batch import ScoreArrays, scores
from cplxdiag.sweep.domain import Domain
from cplxdiag.sweep.executors import available_cores
from cplxdiag.sweep.sampling.distributions import Sampler, sampler
from cplxdiag.sweep.sampling.draws import stream_key

MAX_SAMPLES = 10**13


class Throughput(IntEnum):
    """About how many rows of an op are scored in the same time."""

    ORACLE = 1 << 8
    LIBRARY = 1 << 14
    ARITHMETIC = 1 << 21


def throughput_of(setting: Setting, models: Sequence[Model]) -> Throughput:
    if setting.op.arithmetic:
        return (
            Throughput.LIBRARY
            if any(model.backend.live for model in models)
            else Throughput.ARITHMETIC
        )
    # A huge exponent leaves no digit of the phase in any hardware type.
    mostly_oracle = setting.fmt is BINARY64 or setting.op.name in ("pow", "exp2", "expm1")
    return Throughput.ORACLE if mostly_oracle else Throughput.LIBRARY


DEFAULT_SAMPLES = {
    Throughput.ORACLE: 5_000,
    Throughput.LIBRARY: 100_000,
    Throughput.ARITHMETIC: 1_000_000,
}


@dataclass(frozen=True)
class Plan:
    setting: Setting
    models: list[Model]
    domain: Domain
    distributions: tuple[str, ...]
    samples: int
    seed: int
    engine: str

    @property
    def throughput(self) -> Throughput:
        return throughput_of(self.setting, self.models)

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

    def scores(self, formulas: Sequence[Graph], operands: Sequence[Array]) -> list[ScoreArrays]:
        return scores(self.setting, formulas, operands, self.engine)


class Analyses(NamedTuple):
    """What follows the sampling."""

    search: bool
    only_fails: str | None
    budget: int
    advice: bool
    axes: dict[str, list[int]] | None
