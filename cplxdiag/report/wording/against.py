"""The verdict on one row against another, in words."""

from collections.abc import Sequence
from pathlib import PurePath

from cplxdiag.backends.models import Model
from cplxdiag.report.wording.commands import replay
from cplxdiag.report.wording.phrases import FAILURE_PHRASES, figure, listed, percent
from cplxdiag.sweep.against.comparison import Change, Comparison, Judgement, rounding_trend
from cplxdiag.sweep.against.regressions import Regression
from cplxdiag.sweep.plan import Plan

_HEADLINES = {
    Change.IDENTICAL: "gives the same bits as {} on every sample",
    Change.EQUIVALENT: "differs from {} in its bits, but not clearly in accuracy",
    Change.BETTER: "is better than {}",
    Change.WORSE: "is worse than {}",
    Change.MIXED: "is better than {} in some ways and worse in others",
}


def row_label(model: Model, models: Sequence[Model]) -> str:
    """Two formulas with one function name are told apart by their files."""

    def given(row: Model) -> str:
        is_own = row.backend.arguments[:1] == ("--formula",) and "+" not in row.name
        return row.backend.arguments[1] if is_own else row.name

    def function(row: Model) -> str:
        return given(row).rpartition(":")[2]

    namesakes = [given(row) for row in models if function(row) == function(model)]
    if len(namesakes) == 1:
        return model.name
    short = [PurePath(text).name for text in namesakes]
    return PurePath(given(model)).name if len(set(short)) == len(short) else given(model)


def verdict_text(plan: Plan, comparison: Comparison, new: Model) -> str:
    judgement, old = comparison.judgements[new.name], row_label(comparison.old, plan.models)
    sentences = [f"{row_label(new, plan.models)} {_HEADLINES[judgement.change].format(old)}."]
    if judgement.change is not Change.IDENTICAL:
        sentences += [_failures(judgement), *_rounding(judgement)]
    if signs := judgement.total.other_zero_signs:
        sentences.append(f"In {_count(signs, 'sample')} only the sign of a zero differs.")
    if judgement.operations is not None and comparison.operations is not None:
        sentences.append(_cost(judgement.operations, comparison.operations))
    return " ".join(sentences)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}" if number else f"no {noun}"


def _failures(judgement: Judgement) -> str:
    total = judgement.total
    text = f"It mends {_count(total.fixed_failures, 'failure')} and adds "
    if total.new_failures:
        return text + f"{total.new_failures:,} ({percent(total.new_failures, total.samples)})."
    searched = any(case.is_new_failure for case in judgement.cases)
    return text + ("none among the samples, but a search found one." if searched else "none.")


def _rounding(judgement: Judgement) -> list[str]:
    trends = []
    for change, word in ((Change.WORSE, "larger"), (Change.BETTER, "smaller")):
        if names := [n for n, c in judgement.counts.items() if rounding_trend(c) is change]:
            everywhere = len(names) == len(judgement.counts)
            trends.append(word + ("" if everywhere else f" in {listed(names)}"))
    return [f"Other errors are more often {', and '.join(trends)}."] if trends else []


def _cost(new: dict[str, int], old: dict[str, int]) -> str:
    steps = {kind: new.get(kind, 0) - old.get(kind, 0) for kind in old | new}
    if not any(steps.values()):
        return f"Both take {sum(new.values())} operations on ordinary operands."
    by_kind = ", ".join(f"{step:+} {kind}" for kind, step in steps.items() if step)
    totals = f"{sum(new.values())} operations against {sum(old.values())}"
    return f"On ordinary operands it takes {totals} ({by_kind})."


def regression_text(case: Regression) -> str:
    """What the new formula does, to follow its name."""
    new, old = case.new.score, case.old.score
    if not case.is_new_failure:
        return f"has a rel_u of {figure(new.rel_u)}, up from {figure(old.rel_u)}"
    return f"newly {FAILURE_PHRASES[new.status]}" + (f": {case.cause.short}" if case.cause else "")


def pair_replay(plan: Plan, new: Model, old: Model, case: Sequence[complex]) -> str:
    """A command that shows both results. The rows keep their order, on which names depend."""
    backends = [model.backend for model in plan.models if model.name in (new.name, old.name)]
    return replay(plan.setting, case, backends, run_live=True)
