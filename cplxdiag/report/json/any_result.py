"""Any result object as JSON."""

from typing import Any

from cplxdiag.diagnose.case import Case
from cplxdiag.diagnose.description import Catalogue, Description
from cplxdiag.report.json.backends import catalogue_json, description_json
from cplxdiag.report.json.case import case_json
from cplxdiag.report.json.sweep import sweep_json
from cplxdiag.report.json.table import table_json
from cplxdiag.sweep.run import Sweep
from cplxdiag.sweep.table import TableSummary

__all__ = ["as_json"]


def as_json(result: Case | TableSummary | Sweep | Catalogue | Description) -> dict[str, Any]:
    """The object that `--json` prints."""
    match result:
        case Case():
            return case_json(result)
        case TableSummary():
            return table_json(result)
        case Sweep():
            return sweep_json(result)
        case Catalogue():
            return catalogue_json(result)
    return description_json(result)
