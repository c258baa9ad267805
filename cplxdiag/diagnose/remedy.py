"""What to use in place of a formula that failed."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from cplxdiag.backends.backend import Evidence
from cplxdiag.backends.models import Model, obstacle, trace
from cplxdiag.backends.registry import BACKENDS, choose
from cplxdiag.diagnose.case import Case
from cplxdiag.diagnose.description import operations_of
from cplxdiag.diagnose.results import results_of
from cplxdiag.ops.setting import Graph, Setting
from cplxdiag.reference.oracle.reference import exact_result
from cplxdiag.reference.oracle.scoring import score
from cplxdiag.reference.status import Score

RECOMMENDED = "accurate"


class Remedy(NamedTuple):
    """A formula that was seen not to fail on the cases in question."""

    model: Model
    # On ordinary operands: its operations, and those of the failing formula if they are known.
    operations: int
    failing: Model | None
    failing_operations: int | None


def recommended(
    setting: Setting, cases: Sequence[Sequence[complex]], failing: Model | None
) -> Remedy | None:
    """Our own formula, unless it lacks the op or fails on one of the cases too."""
    if obstacle(BACKENDS[RECOMMENDED], setting):
        return None
    model = trace(BACKENDS[RECOMMENDED], setting)
    if any(_scores(setting, [model], case)[0].status.is_failure for case in cases):
        return None
    return _remedy(setting, model, failing)


def remedies(case: Case, failing: Model | None) -> list[Remedy]:
    """The best formula shown, unless it fails, and ours. Failing both, the best that is known."""
    setting = case.setting
    ours = recommended(setting, [case.operands], failing)
    scored = [(o.model, o.score) for o in case.outcomes if not o.model.backend.live]
    if not ours and all(verdict.status.is_failure for _, verdict in scored):
        known = choose(setting, ["all"], [], setting.has_complex_alpha(case.operands))
        scored = list(zip(known, _scores(setting, known, case.operands), strict=True))
    sound = [(verdict.badness, model) for model, verdict in scored if not verdict.status.is_failure]
    least = min((badness for badness, _ in sound), default=None)
    best = [model for badness, model in sound if badness == least]
    if not best or any(model.name == RECOMMENDED for model in best):
        return [ours] if ours else []
    return [_remedy(setting, best[0], failing), *([ours] if ours else [])]


def _scores(setting: Setting, models: Sequence[Model], case: Sequence[complex]) -> list[Score]:
    exact = exact_result(setting.op.name, case, setting.fmt)
    return [score(value, exact, setting.fmt) for value in results_of(setting, models, case)]


def _remedy(setting: Setting, model: Model, failing: Model | None) -> Remedy:
    cost = _cost(model.formula, setting)
    if failing is None or failing.backend.live or failing.backend.evidence is Evidence.GIVEN:
        return Remedy(model, cost, None, None)
    return Remedy(model, cost, failing, _cost(failing.formula, setting))


@lru_cache(maxsize=16)
def _cost(formula: Graph, setting: Setting) -> int:
    return sum(operations_of(formula, setting).values())
