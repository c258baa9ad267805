"""What one case comes to, in a sentence or two."""

import cmath
from collections.abc import Sequence

from cplxdiag.diagnose.case import Case, Outcome
from cplxdiag.formats.digits import complex_text, hex_text
from cplxdiag.reference.status import Status
from cplxdiag.report.wording.phrases import FAILURE_PHRASES, figure, ill_conditioning, some_of


def case_sentences(case: Case) -> list[str]:
    if case.exact is None:
        return ["No standard defines this result, so no value is right or wrong."]
    failing = [outcome for outcome in case.outcomes if outcome.is_avoidable_failure]
    excused = [outcome for outcome in case.outcomes if outcome.ill_conditioned]
    sentences = [_on_failures(case, failing)] if failing else []
    if excused:
        sentences.append(
            f"The large error of {_subject(case, excused)} is no failure, since this case is "
            f"ill-conditioned: {ill_conditioning(case.setting.op)}."
        )
    return sentences or [_on_errors(case)]


def _on_failures(case: Case, failing: Sequence[Outcome]) -> str:
    statuses = {outcome.score.status for outcome in failing}
    if len(failing) == 1:
        text = f"{failing[0].model.name} {FAILURE_PHRASES[statuses.pop()]}"
    else:
        text = f"{_subject(case, failing, 'All')} fail"
    if case.exact and case.exact.class_only:
        return f"{text}."
    return f"{text}: the result should be {complex_text(case.reference, case.setting.fmt)}."


def _on_errors(case: Case) -> str:
    inexact = [outcome for outcome in case.outcomes if outcome.score.status is not Status.CORRECT]
    is_alone = len(case.outcomes) == 1
    if not inexact:
        whose = case.outcomes[0].model.name if is_alone else "Every backend"
        return f"{whose}'s result is {_rightness(case)}."
    worst = max(inexact, key=lambda outcome: outcome.score.rel_u)
    error = f"a rel_u of {figure(worst.score.rel_u)}"
    if is_alone:
        return f"{worst.model.name} does not fail, but is not correctly rounded: it has {error}."
    return f"No backend fails. The largest error is {worst.model.name}'s, {error}."


def _rightness(case: Case) -> str:
    if case.exact and case.exact.class_only:
        return "of the right class"
    right = "correctly rounded" if cmath.isfinite(case.reference) else "correct"
    values = {hex_text(outcome.value) for outcome in case.outcomes}
    if values == {hex_text(case.reference)} or not cmath.isfinite(case.reference):
        return right
    return f"{right}, signs of zeros aside"


def _subject(case: Case, outcomes: Sequence[Outcome], every: str = "all") -> str:
    count, total = len(outcomes), len(case.outcomes)
    if count == total > 2:
        return f"{every} {total} backends"
    return (
        some_of([o.model.name for o in outcomes]) if count <= 3 else f"{count} of {total} backends"
    )
