"""A file of cases, for programs."""

from cplxdiag.report.json.fusions import fusions_json
from cplxdiag.report.json.results import ranking_json, result_json
from cplxdiag.report.json.values import Json, setting_json
from cplxdiag.report.json.verdict import verdict_json
from cplxdiag.report.wording.remarks import remark_sentences
from cplxdiag.sweep.table import TableSummary
from cplxdiag.sweep.verdict.verdict import table_verdict


def table_json(summary: TableSummary) -> Json:
    table = summary.table
    record = {
        **setting_json(table.setting),
        "rows": table.rows,
        "ignored": [other.name for other in table.remarks.ignored],
        "empty_results": table.remarks.empty_results,
        "empty_lines": list(table.remarks.empty_lines),
        "notes": remark_sentences(table.remarks),
        "fusions": fusions_json(summary.fusions),
        "verdict": verdict_json(table_verdict(summary), "rows"),
        "results": [result_json(table.setting, result, table) for result in summary.results],
    }
    if summary.observed:
        observed = result_json(table.setting, summary.observed, table)
        record["observed"] = observed | {
            "matches": summary.matches[0].names if summary.matches[0].rows else [],
            "ranking": ranking_json(summary.matches),
            "near": ranking_json(summary.near),
        }
    return record
