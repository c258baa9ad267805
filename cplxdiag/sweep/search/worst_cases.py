"""What follows the sampling of one formula and distribution: search, then shrink."""

from threading import Event

import numpy as np

from cplxdiag.formats.arrays import Array, as_arrays
from cplxdiag.reference.batch import ScoreArrays
from cplxdiag.sweep.plan import Analyses, Plan
from cplxdiag.sweep.search.climbing import (
    Search,
    first_fails_alone,
    largest_rel_u,
    largest_ulp,
    search_region,
)
from cplxdiag.sweep.search.shrink import shrunk
from cplxdiag.sweep.statistics.results import Result


def with_worst_cases(plan: Plan, analyses: Analyses, result: Result, stop: Event) -> Result:
    formula, allowed = result.model.formula, search_region(plan, result.dist)
    if analyses.search:
        search, tenth = Search(plan, result.dist, [formula], stop), analyses.budget // 10
        result = result.including(search.run(largest_rel_u, 9 * tenth))
        result = result.including(search.run(largest_ulp, tenth))

    maxima = {
        name: case for name, case in result.examples.items() if name != case.score.status.label
    }
    if any(model.name == analyses.only_fails and model.formula == formula for model in plan.models):
        formulas = [formula, *(other for other in plan.formulas if other != formula)]
        budget = max(analyses.budget // 100, min(analyses.budget, 20_000))
        best = Search(plan, result.dist, formulas, stop).run(first_fails_alone, budget)[0]
        alone = _fails_alone(plan.scores(formulas, as_arrays(best.operands, plan.setting.fmt)))[0]
        failures = [shrunk(plan, formulas, best, allowed, _fails_alone)] if alone else []
    else:
        examples = [case for name, case in result.examples.items() if name not in maxima]
        failures = [shrunk(plan, [formula], case, allowed) for case in examples]
    return result._replace(examples=maxima).including(failures)


def _fails_alone(scored: list[ScoreArrays]) -> Array:
    return np.asarray(first_fails_alone(scored) == len(scored))
