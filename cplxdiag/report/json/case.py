"""One case, for programs."""

from typing import TYPE_CHECKING

from cplxdiag.diagnose.case import Case, Outcome, exact_parts, floats_apart
from cplxdiag.diagnose.exact_steps import step_text
from cplxdiag.report.json.fusions import fusions_json
from cplxdiag.report.json.values import Json, complex_json, real_json, score_json, setting_json
from cplxdiag.report.wording.commands import replay

if TYPE_CHECKING:
    from cplxdiag.diagnose.observed import Observation


def case_json(case: Case) -> Json:
    exact, fmt, groups = case.exact, case.setting.fmt, case.groups()
    kind = "unspecified" if exact is None else "class-only" if exact.class_only else "exact"
    older = case.older_value()
    record = {
        **setting_json(case.setting),
        "inputs": [complex_json(z) for z in case.operands],
        "reference": complex_json(case.reference),
        "reference_kind": kind,
        "exact": dict(zip(("re", "im"), exact_parts(exact, fmt), strict=True))
        if exact and kind == "exact"
        else None,
        "older_value": older and {"value": complex_json(older.value), "kept_by": [*older.kept_by]},
        "notes": list(case.notes),
        "fusions": fusions_json(case.fusions),
        "results": [_outcome(case, outcome) for outcome in case.outcomes],
        "groups": [
            {
                "backends": [outcome.model.name for outcome in group],
                "floats_apart": dict(
                    zip(
                        ("re", "im"),
                        floats_apart(group[0].value, groups[0][0].value, fmt),
                        strict=True,
                    )
                ),
            }
            for group in groups
        ],
    }
    return record | ({"observed": _observation(case.observation)} if case.observation else {})


def _outcome(case: Case, outcome: Outcome) -> Json:
    record = {
        "backend": outcome.model.name,
        "value": complex_json(outcome.value),
        **score_json(outcome.score),
        "evidence": outcome.model.backend.evidence_of(case.setting.op.name),
        "ill_conditioned": outcome.ill_conditioned,
        "notes": outcome.notes,
    }
    if outcome.steps is not None:
        record["steps"] = [
            {
                "name": step.name,
                "expression": step.expression,
                "value": real_json(step.value),
                "exact": step_text(step.exact, 25),
                "event": step.event,
                "blamed": step.blamed,
                "source": step.source,
            }
            for step in outcome.steps
        ]
        record["cause"] = outcome.cause and outcome.cause._asdict()
    return record


def _observation(seen: "Observation") -> Json:
    unscored = {
        "status": None if seen.status is None else seen.status.label,
        "ulp": None,
        "rel_u": None,
    }
    return {
        "value": complex_json(seen.value),
        **(score_json(seen.score) if seen.score else unscored),
        "bounds": {"best": score_json(seen.best), "worst": score_json(seen.worst)},
        "match": seen.match,
        "tentative": seen.tentative,
        "matches": seen.matches,
        "modes": list(seen.modes),
        "print_alike": seen.print_alike,
        "fusions": fusions_json(seen.fusions),
        "mended_in": dict(seen.mended),
        "causes": [{"backends": names, **cause._asdict()} for names, cause in seen.causes],
        "mirror": seen.mirror and seen.mirror._asdict(),
        "flushed_inputs": seen.flushed_operands and [*map(complex_json, seen.flushed_operands)],
        "probes": [
            {
                "inputs": [complex_json(z) for z in probe.operands],
                "command": replay(seen.setting, probe.operands, ()),
                "outcomes": [
                    {"value": complex_json(z), "backends": names} for z, names in probe.outcomes
                ],
            }
            for probe in seen.probes
        ],
    }
