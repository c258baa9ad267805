"""One row against another, for programs."""

from cplxdiag.backends.models import Model
from cplxdiag.report.json.results import example_json
from cplxdiag.report.json.values import Json, complex_json, score_json
from cplxdiag.report.wording.against import pair_replay
from cplxdiag.sweep.against.comparison import Comparison
from cplxdiag.sweep.against.regressions import Regression
from cplxdiag.sweep.plan import Plan

_FIGURES = (
    "same",
    "better",
    "worse",
    "new_failures",
    "fixed_failures",
    "identical",
    "other_zero_signs",
    "max_difference_u",
)


def against_json(plan: Plan, comparison: Comparison, new: Model, distribution: str) -> Json:
    judgement, old = comparison.judgements[new.name], comparison.old
    counts, cases = judgement.counts[distribution], judgement.regressions.get(distribution, [])
    return {
        "backend": old.name,
        **{name: getattr(counts, name) for name in _FIGURES},
        "cases": [_regression(plan, new, old, case) for case in cases],
    }


def _regression(plan: Plan, new: Model, old: Model, case: Regression) -> Json:
    return example_json(plan.setting, [new], case.new) | {
        "command": pair_replay(plan, new, old, case.new.operands),
        "new_failure": case.is_new_failure,
        "cause": case.cause.sentence if case.cause else None,
        "against": {"value": complex_json(case.old.value), **score_json(case.old.score)},
    }
