"""What the records of sweeps and of files share."""

from collections.abc import Sequence

from cplxdiag.backends.models import Model
from cplxdiag.diagnose.live import Dependence, LiveReport
from cplxdiag.diagnose.matching import Match
from cplxdiag.ops.setting import Setting
from cplxdiag.report.json.fusions import fusions_json
from cplxdiag.report.json.values import Json, complex_json, error_json, score_json
from cplxdiag.report.wording.commands import array_replay, replay
from cplxdiag.report.wording.dependences import dependence_sentence
from cplxdiag.sweep.statistics.results import Example, Result
from cplxdiag.sweep.statistics.summary import ILL_CONDITIONED, METRICS, NONZERO_PART
from cplxdiag.sweep.table import Table


def result_json(setting: Setting, result: Result, table: Table | None = None) -> Json:
    def example(case: Example) -> Json:
        place = table.place(case.row) if table and case.row is not None else {}
        record = place | example_json(setting, [result.model], case)
        if command := array_replay(setting, result.model.backend, case.array):
            record["array_command"] = command
        return record

    stray, ill_conditioned = map(result.examples.get, (NONZERO_PART, ILL_CONDITIONED))
    return {
        "backend": result.model.name,
        "evidence": result.model.backend.evidence_of(setting.op.name),
        "samples": result.samples,
        "status": {status.label: count for status, count in result.status.items()},
        **{
            metric: {
                name: error_json(error) for name, error in getattr(result, metric)._asdict().items()
            }
            for metric in METRICS
        },
        "ill_conditioned": result.ill_conditioned,
        "first_ill_conditioned": example(ill_conditioned) if ill_conditioned else None,
        "nonzero_parts": result.nonzero_parts,
        "worst_nonzero_part": example(stray) if stray else None,
        "worst": {label: example(case) for label, case in result.worst.items()},
    }


def example_json(setting: Setting, models: Sequence[Model], case: Example) -> Json:
    return {
        "inputs": [complex_json(z) for z in case.operands],
        "value": complex_json(case.value),
        **score_json(case.score),
        "ill_conditioned": case.ill_conditioned,
        "command": replay(setting, case.operands, [model.backend for model in models], case.value),
    }


def ranking_json(matches: Sequence[Match]) -> list[Json]:
    return [
        {"backend": name, "rows": m.rows, "share": m.share} for m in matches for name in m.names
    ]


def live_json(setting: Setting, report: LiveReport) -> Json:
    return {
        "backend": report.model.name,
        "samples": report.samples,
        "matches": ranking_json(report.matches),
        "near": ranking_json(report.near),
        "fusions": fusions_json(report.fusions),
        "dependences": [
            dependence_json(setting, report.model, found) for found in report.dependences
        ],
    }


def dependence_json(setting: Setting, live: Model, found: Dependence) -> Json:
    return {
        "kind": found.kind,
        "inputs": [complex_json(z) for z in found.operands],
        "results": [
            {"length": place.length, "index": place.element, "value": complex_json(place.value)}
            for place in (found.first, found.second)
        ],
        "neighbour": [complex_json(z) for z in found.neighbour],
        "links": [{"index": index, "depends_on": source} for index, source in found.links],
        "borrowed_branch": found.borrowed_branch,
        "sentence": dependence_sentence(setting, found),
        "command": array_replay(setting, live.backend, found.array),
    }
