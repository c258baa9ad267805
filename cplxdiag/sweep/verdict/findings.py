"""The cases most worth replaying: short, and each with its cause."""

from typing import NamedTuple

from cplxdiag.backends.backend import Evidence
from cplxdiag.backends.models import Model
from cplxdiag.diagnose.case import evaluate_case
from cplxdiag.diagnose.explain import Cause
from cplxdiag.diagnose.results import results_of
from cplxdiag.formats.digits import hex_text
from cplxdiag.ops.setting import Setting
from cplxdiag.sweep.plan import Plan
from cplxdiag.sweep.search.directed import search_region
from cplxdiag.sweep.search.shrink import shrunk
from cplxdiag.sweep.statistics.results import Example
from cplxdiag.sweep.statistics.summary import ILL_CONDITIONED
from cplxdiag.sweep.verdict.ranking import Standing


class Finding(NamedTuple):
    model: Model
    # The distribution whose range holds the case.
    dist: str
    case: Example
    cause: Cause | None = None
    # A real library and a given result have no steps to blame. Their cause is that of this
    # formula, which has the same bits here and on nearly all other cases.
    alike: Model | None = None


def commonest_failures(standing: Standing) -> list[Finding]:
    """For each kind of operand, the most serious first: a case of the commonest status there."""
    found = []
    for result in standing.results.values():
        if cases := [case for case in result.examples.values() if case.is_avoidable_failure]:
            named = [c for c in cases if c is result.examples.get(c.score.status.label)] or cases
            case = max(named, key=lambda case: result.avoidable[case.score.status])
            found.append(Finding(standing.model, result.dist, case))
    if standing.defies_tolerances and standing.advice and standing.advice.counterexample:
        # Its operands are moderate, so only a failure on ordinary ones comes before it.
        place = int(bool(found) and found[0].dist == "unit")
        found.insert(place, Finding(standing.model, "cancel", standing.advice.counterexample))
    return found


def ill_conditioned_case(standing: Standing) -> Finding | None:
    result = max(standing.results.values(), key=lambda result: result.ill_conditioned)
    case = result.examples.get(ILL_CONDITIONED)
    return case and Finding(standing.model, result.dist, case)


def largest_error(standing: Standing) -> Finding | None:
    case = standing.typical.examples.get("rel_u")
    is_worth_a_look = case and case.score.rel_u > 0 and not case.ill_conditioned
    return (
        Finding(standing.model, standing.typical.dist, case) if case and is_worth_a_look else None
    )


def shortened(plan: Plan, finding: Finding) -> Finding:
    """With short operands that fail in the same way, if the case fails on its own."""
    model, case = finding.model, finding.case
    if case.array or not case.score.status.is_failure:
        return finding
    region = search_region(plan, finding.dist)
    short = shrunk(plan, [model.formula], case, region)
    (alone,) = results_of(plan.setting, [model], short.operands)
    return finding._replace(case=short) if hex_text(alone) == hex_text(short.value) else finding


def with_cause(setting: Setting, finding: Finding, nearest: Model | None) -> Finding:
    """`nearest` is the formula that a real library or given results follow, if there is one."""
    backend = finding.model.backend
    has_steps = not (backend.live or backend.evidence is Evidence.GIVEN)
    if not (model := finding.model if has_steps else nearest):
        return finding
    (outcome,) = evaluate_case(setting, [model], finding.case.operands).outcomes
    if hex_text(outcome.value) != hex_text(finding.case.value):
        return finding
    return finding._replace(cause=outcome.cause, alike=None if has_steps else model)
