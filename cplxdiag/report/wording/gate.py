"""The sentence that names the worst offender against a limit."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from cplxdiag.backends.backend import GIVEN, Backend
from cplxdiag.diagnose.case import Case
from cplxdiag.errors import InputError
from cplxdiag.ops.setting import Setting
from cplxdiag.reference.limits import Limits
from cplxdiag.reference.status import Score
from cplxdiag.report.wording.commands import replay

if TYPE_CHECKING:
    from cplxdiag.sweep.statistics.results import Result


class _Candidate(NamedTuple):
    backend: Backend
    operands: tuple[complex, ...]
    value: complex
    score: Score


def excess_text(limits: Limits, score: Score) -> str:
    if score.status.is_false:
        return f"{score.status.label}, which exceeds any limit"
    return " and ".join(
        f"{metric} {getattr(score, metric):.7g} exceeds the limit of {limits.given[metric]:.7g}"
        for metric in limits.exceeded(score)
    )


def case_offence(case: Case, limits: Limits) -> str | None:
    candidates = [
        _Candidate(o.model.backend, case.operands, o.value, o.score) for o in case.outcomes
    ]
    if (seen := case.observation) and seen.score:
        candidates.append(_Candidate(GIVEN, case.operands, seen.value, seen.score))
    elif seen and limits.given:
        raise InputError(
            "the observed value has too few digits to be held to a limit. Give all of them."
        )
    return _offence(case.setting, limits, candidates)


def results_offence(setting: Setting, results: Iterable["Result"], limits: Limits) -> str | None:
    candidates = (
        _Candidate(result.model.backend, case.operands, case.value, case.score)
        for result in results
        for case in result.examples.values()
    )
    return _offence(setting, limits, candidates)


def _offence(setting: Setting, limits: Limits, candidates: Iterable[_Candidate]) -> str | None:
    offenders = [candidate for candidate in candidates if limits.exceeded(candidate.score)]
    if not offenders:
        return None
    worst = max(offenders, key=lambda offender: limits.severity(offender.score))
    command = replay(setting, worst.operands, [worst.backend], worst.value)
    return f"{worst.backend.name}: {excess_text(limits, worst.score)}. Replay: {command}"
