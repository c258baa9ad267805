"""One case under several backends."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from cplxdiag.backends.models import Model
from cplxdiag.diagnose.explain import Cause, Step, explain
from cplxdiag.diagnose.results import results_of
from cplxdiag.engines.trace import node_values
from cplxdiag.formats.digits import exact_text, hex_text
from cplxdiag.formats.environment import default_environment
from cplxdiag.formats.floats import Format
from cplxdiag.ops.functions.definition import Function, OlderValue
from cplxdiag.ops.setting import Setting
from cplxdiag.reference.conditioning import is_ill_conditioned
from cplxdiag.reference.oracle.exact import Exact, reference_of
from cplxdiag.reference.oracle.reference import exact_result
from cplxdiag.reference.oracle.scoring import score
from cplxdiag.reference.status import Score

if TYPE_CHECKING:
    from cplxdiag.diagnose.fusions.search import FusionSearch
    from cplxdiag.diagnose.observed import Observation


class Outcome(NamedTuple):
    model: Model
    value: complex
    score: Score
    notes: list[str]
    # Steps are there when they were asked for. A cause is too, and always for a failure.
    steps: list[Step] | None = None
    cause: Cause | None = None
    # A failure by its status, whose error is small against the op's scale.
    ill_conditioned: bool = False

    @property
    def is_avoidable_failure(self) -> bool:
        return self.score.status.is_failure and not self.ill_conditioned


class Case(NamedTuple):
    setting: Setting
    operands: tuple[complex, ...]
    exact: Exact | None
    reference: complex
    outcomes: list[Outcome]
    observation: "Observation | None" = None
    # On how the input was taken, such as a pasted type that was overridden.
    notes: Sequence[str] = ()
    fusions: Sequence["FusionSearch"] = ()

    @default_environment()
    def groups(self) -> list[list[Outcome]]:
        """Outcomes with equal bits together, best first."""
        groups: dict[str, list[Outcome]] = {}
        for outcome in self.outcomes:
            groups.setdefault(hex_text(outcome.value), []).append(outcome)
        return sorted(groups.values(), key=lambda group: group[0].score.badness)

    def older_value(self) -> OlderValue | None:
        """The special value of a standard before C23, if one of the results has it."""
        op = self.setting.op
        older = op.older_value(self.operands[0]) if isinstance(op, Function) else None
        shown = {hex_text(outcome.value) for outcome in self.outcomes}
        if self.observation:
            shown.add(hex_text(self.observation.value))
        return older if older and hex_text(older.value) in shown else None


def evaluate_case(
    setting: Setting,
    models: Sequence[Model],
    operands: Sequence[complex],
    with_steps: bool = False,
) -> Case:
    fmt = setting.fmt
    exact = exact_result(setting.op.name, operands, fmt)
    outcomes = [
        Outcome(model, value, score(value, exact, fmt), model.notes(setting, operands))
        for model, value in zip(models, results_of(setting, models, operands), strict=True)
    ]
    wanted = [
        outcome
        for outcome in outcomes
        if (with_steps or outcome.score.status.is_failure) and not outcome.model.backend.live
    ]
    inputs = dict(zip(setting.op.operands, np.array(operands, fmt.carrier.dtype), strict=True))
    scores = {outcome.model.graph: outcome.score for outcome in wanted}
    values = node_values([node for graph in scores for node in graph], inputs)
    explained = {
        graph: explain(graph, values, fmt, verdict, exact) for graph, verdict in scores.items()
    }
    reference = reference_of(exact, fmt)
    for place, outcome in enumerate(outcomes):
        steps, cause = explained.get(outcome.model.graph, ([], None))
        outcomes[place] = outcome._replace(
            steps=steps if with_steps else None,
            cause=cause,
            ill_conditioned=is_ill_conditioned(
                setting, operands, reference, outcome.value, outcome.score.status
            ),
        )

    return Case(setting, tuple(operands), exact, reference, outcomes)


def exact_parts(exact: Exact, fmt: Format) -> list[str]:
    """A few digits more than the format has."""
    digits = math.ceil(fmt.precision * math.log10(2)) + 4
    return [
        exact_text(part, digits, excess)
        for part, excess in zip((exact.re, exact.im), exact.excess, strict=True)
    ]


def floats_apart(value: complex, other: complex, fmt: Format) -> list[int | None]:
    """For each part, how many floats lie from one to the other. None if either is NaN."""
    return [
        None if math.isnan(a) or math.isnan(b) else abs(fmt.ordinal(a) - fmt.ordinal(b))
        for a, b in ((value.real, other.real), (value.imag, other.imag))
    ]
