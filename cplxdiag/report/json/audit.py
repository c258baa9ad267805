"""An audit, for programs. The record is also a baseline."""

from cplxdiag.auditing.results import Audit, Change, Finding, OpResult
from cplxdiag.auditing.stored import KIND, packed, stored_outcomes
from cplxdiag.report.json.results import dependence_json, example_json
from cplxdiag.report.json.values import SCHEMA, Json, complex_json, error_json
from cplxdiag.report.wording.audit_findings import finding_sentence, reproducer
from cplxdiag.report.wording.changes import change_sentence
from cplxdiag.report.wording.commands import array_replay

_KEY = ("backend", "op", "dtype")


def audit_json(audit: Audit) -> Json:
    host, libraries = audit.environment
    record = {
        "schema": SCHEMA,
        "kind": KIND,
        "seed": audit.seed,
        "partial": audit.partial,
        "environment": {
            **host,
            "libraries": {name: {**facts} for name, facts in libraries.items()},
        },
    }
    if comparison := audit.comparison:
        record |= {
            "regressions": [_change(change, True) for change in comparison.regressions],
            "improvements": [_change(change, False) for change in comparison.improvements],
            "environment_changes": [
                {"name": name, "before": before, "after": after}
                for name, (before, after) in comparison.environment.items()
            ],
        }
    arrays: dict[bytes, int] = {}
    results = [_result(result, arrays) for result in audit.results]
    return record | {"results": results, "arrays": list(map(packed, arrays))}


def audit_entries(record: Json) -> list[Json]:
    """Each result as a record that stands alone, without what only a baseline needs."""
    shared = {key: record[key] for key in ("schema", "seed", "partial", "environment")}
    return [
        shared
        | {key: value for key, value in result.items() if key != "stored"}
        | {
            key: [each for each in record[key] if all(each[k] == result[k] for k in _KEY)]
            for key in ("regressions", "improvements")
            if key in record
        }
        for result in record["results"]
    ]


def _named(result: OpResult) -> Json:
    return {key: getattr(result, key) for key in _KEY}


def _result(result: OpResult, arrays: dict[bytes, int]) -> Json:
    return _named(result) | {
        "verdict": result.verdict,
        "evidence": result.model and result.model.backend.evidence_of(result.op),
        "samples": result.samples,
        "failures": result.failures,
        "ill_conditioned": result.ill_conditioned,
        "worst_rel_u": error_json(result.worst_rel_u),
        "varies": result.varies,
        "notes": list(result.notes),
        "findings": [_finding(result, finding) for finding in result.findings],
        "stored": result.outcomes and stored_outcomes(result.outcomes, arrays),
    }


def _finding(result: OpResult, finding: Finding) -> Json:
    assert result.model
    setting, model, cause = result.setting, result.model, finding.cause
    in_array = array_replay(setting, model.backend, finding.case.array)
    return {
        "kind": finding.fault.label,
        "cases": finding.cases,
        "sentence": finding_sentence(setting, finding),
        **example_json(setting, [model], finding.case),
        **({"array_command": in_array} if in_array else {}),
        "reference": complex_json(finding.reference),
        "exception": finding.exception or None,
        "cause": cause and {"backend": finding.formula or model.name, **cause._asdict()},
        "dependence": finding.dependence and dependence_json(setting, model, finding.dependence),
        "reproducer": "\n".join(reproducer(result, finding)) or None,
    }


def _change(change: Change, is_regression: bool) -> Json:
    return _named(change.result) | {
        "kind": change.kind,
        "cases": change.cases,
        "sentence": change_sentence(change, is_regression),
        "case": change.finding and _finding(change.result, change.finding),
    }
