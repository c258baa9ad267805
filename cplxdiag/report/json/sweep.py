"""A sweep or a file of cases, for programs."""

from cplxdiag.backends.models import Model
from cplxdiag.reference.status import Status
from cplxdiag.report.json.against import against_json
from cplxdiag.report.json.fusions import fusions_json
from cplxdiag.report.json.results import example_json, live_json, result_json
from cplxdiag.report.json.values import (
    Json,
    complex_json,
    real_json,
    setting_json,
)
from cplxdiag.report.json.verdict import verdict_json
from cplxdiag.report.wording.against import pair_replay, verdict_text
from cplxdiag.report.wording.assertions import assertions, scale_text, tolerance_override
from cplxdiag.report.wording.tolerance import recheck
from cplxdiag.sweep.advice.adviser import TOLERANCE_MARGIN
from cplxdiag.sweep.advice.results import Advice
from cplxdiag.sweep.against.comparison import Comparison
from cplxdiag.sweep.maps import ErrorMap
from cplxdiag.sweep.plan import Plan
from cplxdiag.sweep.run import Sweep, exclusive_failures
from cplxdiag.sweep.statistics.results import Result
from cplxdiag.sweep.verdict.verdict import sweep_verdict


def sweep_json(sweep: Sweep) -> Json:
    plan, setting = sweep.plan, sweep.plan.setting
    record = {
        **setting_json(setting),
        "seed": plan.seed,
        "engine": plan.sampling_engine,
        "partial": sweep.partial,
        "maxima": "proven" if sweep.proven else "observed",
        "search_budget": sweep.analyses.budget if sweep.analyses.search else None,
        "notes": list(sweep.notes),
        "fusions": fusions_json(sweep.fusions),
        "verdict": verdict_json(sweep_verdict(sweep)),
        "results": [_result(sweep, result) for result in sweep.results],
        "advice": [
            _advice(plan, m, sweep.advice[m.name]) for m in plan.models if m.name in sweep.advice
        ],
    }
    if sweep.against:
        record["against"] = _comparison(plan, sweep.against)
    if sweep.analyses.only_fails:
        cases = [example_json(setting, plan.models, case) for case in exclusive_failures(sweep)]
        record["only_fails"] = {"backend": sweep.analyses.only_fails, "cases": cases}
    if sweep.maps:
        record["maps"] = list(map(_map, sweep.maps))
    if plane := sweep.plane:
        record["plane"] = {
            "maps": list(map(_map, plane.maps)),
            "cuts": [list(map(complex_json, ends)) for ends in plane.cuts],
            "points": [complex_json(complex(point)) for point in plane.points],
        }
    if sweep.live_reports:
        reports = [live_json(setting, report) for report in sweep.live_reports]
        record |= {"live": reports[0], "live_reports": reports}
    return record


def _result(sweep: Sweep, result: Result) -> Json:
    record = {"dist": result.dist} | result_json(sweep.plan.setting, result)
    if sweep.against and result.model.name in sweep.against.judgements:
        record["against"] = against_json(sweep.plan, sweep.against, result.model, result.dist)
    return record


def _comparison(plan: Plan, comparison: Comparison) -> Json:
    verdicts = [
        {
            "backend": new.name,
            "verdict": judgement.change.value,
            "sentence": verdict_text(plan, comparison, new),
            "operations": judgement.operations,
            "advice": judgement.advice and _between(plan, new, comparison.old, judgement.advice),
        }
        for new in plan.models
        if (judgement := comparison.judgements.get(new.name))
    ]
    old = {"backend": comparison.old.name, "operations": comparison.operations}
    return old | {"verdicts": verdicts}


def _between(plan: Plan, new: Model, old: Model, advice: Advice) -> Json:
    """Advice for a test of two rows against each other."""
    record = _advice(plan, new, advice)
    if advice.counterexample:
        command = pair_replay(plan, new, old, advice.counterexample.operands)
        record["counterexample"]["command"] = command
    if advice.tolerance:
        del record["command"]
        record["code"] = assertions(plan.setting.op, advice.tolerance, note=False)
        record["tolerance_override"] = tolerance_override(plan, advice)
    return record


def _advice(plan: Plan, model: Model, advice: Advice) -> Json:
    record: Json = {"backend": model.name, "samples": advice.samples, "margin": TOLERANCE_MARGIN}
    record["obstacle"] = advice.obstacle and advice.obstacle.value
    if not (tolerance := advice.tolerance):
        case = advice.counterexample and example_json(plan.setting, [model], advice.counterexample)
        return record | {"range": None, "rtol": None, "atol": None, "counterexample": case}
    return record | {
        "range": {name: span._asdict() for name, span in advice.ranges.items()},
        "zero_parts": list(advice.zero_parts),
        "largest_error_u": advice.largest_error,
        "rtol": tolerance.rtol,
        "atol": tolerance.atol,
        "scale": scale_text(plan.setting.op),
        "yardstick": tolerance.yardstick.value,
        "skips_poles": tolerance.skips_poles,
        "code": assertions(plan.setting.op, tolerance),
        "command": recheck(plan, model.backend, advice),
    }


def _map(chart: ErrorMap) -> Json:
    return {
        "backend": chart.backend,
        "across": chart.across._asdict(),
        "up": chart.up._asdict(),
        "status": [[Status(cell).label for cell in row] for row in chart.status.tolist()],
        "rel_u": [list(map(real_json, row)) for row in chart.rel_u.tolist()],
        "overflows": chart.overflows.tolist(),
    }
