"""Which results a user's limits apply to, and the sentence that names the worst offender."""

import shlex
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from cplxdiag.backends.backend import GIVEN, Backend, Role
from cplxdiag.diagnose.case import Case
from cplxdiag.errors import InputError
from cplxdiag.ops.setting import Setting
from cplxdiag.reference.limits import Limits
from cplxdiag.reference.status import Score, Status
from cplxdiag.report.wording.commands import array_replay, replay
from cplxdiag.report.wording.phrases import figure

if TYPE_CHECKING:
    from cplxdiag.diagnose.live_arrays import LiveArray
    from cplxdiag.sweep.statistics.results import Result


class Checked(NamedTuple):
    """One result that is held to the limits."""

    backend: Backend
    operands: tuple[complex, ...]
    value: complex
    score: Score
    row: int | None = None
    # The short array around it, where a live library gives it only there.
    array: "LiveArray | None" = None
    # As it was pasted, if that was rounded. The score is then the least that it can have.
    text: str | None = None


def excess_text(limits: Limits, score: Score, at_least: bool = False) -> str:
    if score.status.is_false:
        return f"{score.status.label}, which exceeds any limit"
    return " and ".join(
        f"{metric} {'of at least ' if at_least else ''}{getattr(score, metric):.7g} "
        f"exceeds the limit of {limits.given[metric]:.7g}"
        for metric in limits.exceeded(score)
    )


def case_offence(case: Case, limits: Limits, backends_named: bool) -> str | None:
    if not limits.given:
        return None
    if case.exact is None:
        raise _nothing_checked()
    results = [Checked(o.model.backend, case.operands, o.value, o.score) for o in case.outcomes]
    if seen := case.observation:
        rounded_text = None if seen.pinned else seen.text
        results.append(Checked(GIVEN, case.operands, seen.value, seen.best, text=rounded_text))
    held = _held([result.backend for result in results], backends_named)
    if worst := _worst((result for result in results if result.backend.name in held), limits):
        return _offence_text(case.setting, limits, worst)
    if seen and (metrics := limits.exceeded(seen.worst)):
        least, most = (figure(getattr(bound, metrics[0])) for bound in (seen.best, seen.worst))
        raise InputError(
            f"the observed value has too few digits to decide: its {metrics[0]} is between "
            f"{least} and {most}, and the limit is {limits.given[metrics[0]]:.7g}. "
            "Print all of its digits."
        )
    return None


def results_offence(
    setting: Setting, results: Sequence["Result"], limits: Limits, backends_named: bool
) -> str | None:
    """For a file or a sweep. `backends_named` says whether the user gave -b."""
    worst = worst_offender(results, limits, backends_named)
    return worst and _offence_text(setting, limits, worst)


def worst_offender(
    results: Sequence["Result"], limits: Limits, backends_named: bool
) -> Checked | None:
    if not limits.given:
        return None
    names = _held([result.model.backend for result in results], backends_named)
    held = [result for result in results if result.model.name in names]
    if all(result.status[Status.UNSPECIFIED] == result.samples for result in held):
        raise _nothing_checked()
    examples = (
        Checked(result.model.backend, case.operands, case.value, case.score, case.row, case.array)
        for result in held
        for case in result.examples.values()
    )
    return _worst(examples, limits)


def _held(shown: Sequence[Backend], backends_named: bool) -> set[str]:
    """Beside the user's own code or results, backends that nobody named are only for comparison."""
    own = [backend for backend in shown if backend.role is Role.YOURS]
    return {backend.name for backend in (own if own and not backends_named else shown)}


def _nothing_checked() -> InputError:
    return InputError(
        "the limit checked nothing: every result is unspecified, "
        "which means that no standard defines it, as for a NaN operand."
    )


def _worst(results: Iterable[Checked], limits: Limits) -> Checked | None:
    offenders = [result for result in results if limits.exceeded(result.score)]
    return max(offenders, key=lambda offender: limits.severity(offender.score), default=None)


def _offence_text(setting: Setting, limits: Limits, worst: Checked) -> str:
    if worst.text:
        command = f"{replay(setting, worst.operands, ())} --observed {shlex.quote(worst.text)}"
    else:
        in_array = array_replay(setting, worst.backend, worst.array)
        command = in_array or replay(setting, worst.operands, [worst.backend], worst.value)
    excess = excess_text(limits, worst.score, at_least=bool(worst.text))
    return f"{worst.backend.name}: {excess}. Replay: {command}"
