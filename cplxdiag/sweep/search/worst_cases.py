"""What follows the sampling of one formula and distribution: search, then shrink."""

from threading import Event

from cplxdiag.sweep.plan import Analyses, Plan
from cplxdiag.sweep.search.directed import Search, largest_rel_u, largest_ulp, search_region
from cplxdiag.sweep.search.only_fails import lone_failure
from cplxdiag.sweep.search.shrink import shrunk
from cplxdiag.sweep.statistics.results import Result


def with_worst_cases(plan: Plan, analyses: Analyses, result: Result, stop: Event) -> Result:
    formula = result.model.formula
    if analyses.search:
        search, tenth = Search(plan, result.dist, [formula], stop), analyses.budget // 10
        result = result.including(search.run(largest_rel_u, 9 * tenth))
        result = result.including(search.run(largest_ulp, tenth))

    maxima = {
        name: case for name, case in result.examples.items() if name != case.score.status.label
    }
    if any(model.name == analyses.only_fails and model.formula == formula for model in plan.models):
        # Any failure will do, which takes far fewer steps than the largest error.
        budget = max(analyses.budget // 100, min(analyses.budget, 20_000))
        found = lone_failure(plan, result, budget, stop)
        failures = [found] if found else []
    else:
        examples = [case for name, case in result.examples.items() if name not in maxima]
        region = search_region(plan, result.dist)
        failures = [shrunk(plan, [formula], case, region) for case in examples]
    return result._replace(examples=maxima).including(failures)
