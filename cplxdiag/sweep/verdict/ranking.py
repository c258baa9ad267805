"""Each distinct formula's results by kind of operand, best first."""

import math
from collections.abc import Mapping, Sequence
from enum import StrEnum
from functools import reduce
from typing import NamedTuple

from cplxdiag.backends.backend import Role
from cplxdiag.backends.models import Model
from cplxdiag.ops.setting import Graph
from cplxdiag.sweep.advice.results import Advice
from cplxdiag.sweep.sampling.distributions import EXHAUSTIVE
from cplxdiag.sweep.statistics.results import Result


class Operands(StrEnum):
    """Kinds of operand. A failure on an earlier kind is the more serious."""

    ORDINARY = "ordinary"
    HARD = "hard"
    EXTREME = "extreme"
    # Every value of the format, or every row of a file.
    ALL = "all"


OPERANDS_OF = {
    "unit": Operands.ORDINARY,
    "cancel": Operands.HARD,
    "wide": Operands.EXTREME,
    "edge": Operands.EXTREME,
    EXHAUSTIVE: Operands.ALL,
    "input": Operands.ALL,
}
# Counts of failures that differ by less than this many standard deviations are a tie. Formulas
# share their samples, so the true deviation is smaller than that of independent counts.
_TIE = 2


class Standing(NamedTuple):
    """How one formula fared. No ill-conditioned case counts as a failure here."""

    # The backends that have this formula, with the user's own first.
    models: list[Model]
    results: dict[Operands, Result]
    advice: Advice | None

    @property
    def model(self) -> Model:
        return self.models[0]

    @property
    def is_own(self) -> bool:
        return self.model.backend.role is Role.YOURS

    @property
    def typical(self) -> Result:
        """On ordinary operands, or on the nearest kind that was sampled."""
        return next(iter(self.results.values()))

    @property
    def worst_errors(self) -> tuple[float, float]:
        """In ulp and rel_u, on the typical operands. One false NaN makes them infinite."""
        result = self.typical
        if any(
            case.is_avoidable_failure and math.isinf(case.score.rel_u)
            for case in result.examples.values()
        ):
            return math.inf, math.inf
        return result.ulp.max, result.rel_u.max

    @property
    def failures(self) -> int:
        return sum(result.avoidable_failures for result in self.results.values())

    @property
    def fails_on(self) -> list[Operands]:
        """Among the samples, or in a search."""
        return [
            kind
            for kind, result in self.results.items()
            if result.avoidable_failures
            or any(case.is_avoidable_failure for case in result.examples.values())
        ]

    @property
    def defies_tolerances(self) -> bool:
        """Whether the trials for advice met a case that leaves it no safe range."""
        case = self.advice and self.advice.counterexample
        return bool(case and not case.ill_conditioned)

    @property
    def fails(self) -> bool:
        return bool(self.fails_on) or self.defies_tolerances

    @property
    def tier(self) -> tuple[bool, bool]:
        """What outweighs any count of failures."""
        return Operands.ORDINARY in self.fails_on or self.defies_tolerances, self.fails


def standings_of(results: Sequence[Result], advice: Mapping[str, Advice]) -> list[Standing]:
    """Best first: by tier, by the count of failures, and then by the largest rel_u."""
    by_formula: dict[Graph, dict[str, Model]] = {}
    for result in sorted(results, key=lambda result: result.model.backend.role is not Role.YOURS):
        by_formula.setdefault(result.model.formula, {})[result.model.name] = result.model
    standings = []
    for models in by_formula.values():
        name, pooled = next(iter(models)), {}
        for kind in Operands:
            if own := [r for r in results if r.model.name == name and OPERANDS_OF[r.dist] is kind]:
                pooled[kind] = reduce(Result.pooled, own)
        standings.append(Standing(list(models.values()), pooled, advice.get(name)))

    def rank(standing: Standing) -> tuple[object, ...]:
        largest = standing.typical.rel_u.max
        return standing.tier, standing.failures, math.inf if math.isnan(largest) else largest

    return sorted(standings, key=rank)


def best_of(standings: Sequence[Standing]) -> list[Standing]:
    """The first, and those that the samples cannot tell from it."""
    first = standings[0]
    is_sampled = Operands.ALL not in first.results

    def ties(other: Standing) -> bool:
        noise = _TIE * math.sqrt(other.failures + first.failures) if is_sampled else 0
        return other.tier == first.tier and other.failures - first.failures <= noise

    return list(filter(ties, standings))
