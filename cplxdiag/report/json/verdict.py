"""The verdict on a sweep or a file of cases, for programs."""

from cplxdiag.ops.setting import Setting
from cplxdiag.report.json.results import example_json
from cplxdiag.report.json.values import Json
from cplxdiag.report.wording.remedy import emit_command
from cplxdiag.report.wording.verdict import names_of, verdict_sentences
from cplxdiag.sweep.verdict.findings import Finding
from cplxdiag.sweep.verdict.ranking import Standing
from cplxdiag.sweep.verdict.verdict import Verdict


def verdict_json(verdict: Verdict, noun: str = "operands") -> Json:
    setting, remedy = verdict.setting, verdict.remedy
    findings = [*verdict.findings, *filter(None, [verdict.ill_conditioned])]
    return {
        "text": " ".join(verdict_sentences(verdict, noun)),
        "best": names_of(verdict.best),
        "formulas": list(map(_standing, verdict.standings)),
        "cases": [finding_json(setting, found) for found in findings],
        "remedy": remedy
        and {
            "backend": remedy.model.name,
            "operations": remedy.operations,
            "failing_backend": remedy.failing and remedy.failing.name,
            "failing_operations": remedy.failing_operations,
            "command": emit_command(setting, remedy),
        },
    }


def finding_json(setting: Setting, found: Finding) -> Json:
    return {
        "backend": found.model.name,
        **example_json(setting, [found.model], found.case),
        "cause": found.cause and found.cause._asdict(),
        "cause_from": found.alike and found.alike.name,
    }


def _standing(standing: Standing) -> Json:
    return {
        "backends": names_of([standing]),
        "fails": standing.fails,
        "operands": {
            kind.value: {
                "samples": result.samples,
                "failures": result.avoidable_failures,
                "ill_conditioned": result.ill_conditioned,
            }
            for kind, result in standing.results.items()
        },
    }
