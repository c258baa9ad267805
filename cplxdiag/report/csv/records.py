"""JSON records flattened into the rows of a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Iterator
from typing import Any

from cplxdiag.ops.registry import op_named

Json = dict[str, Any]

_AGAINST = ("same", "better", "worse", "new_failures", "fixed_failures", "max_difference_u")


def csv_lines(rows: Iterable[Json]) -> Iterator[str]:
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    for number, row in enumerate(rows):
        writer.writerows([row, row.values()] if number == 0 else [row.values()])
        yield buffer.getvalue()
        buffer.seek(0)
        buffer.truncate()


def case_rows(case: Json) -> Iterator[Json]:
    """A row for each backend."""
    seen = [{"backend": "observed", **case["observed"]}] if "observed" in case else []
    for result in (*case["results"], *seen):
        row = {"op": as_text(case["op"]), "dtype": case["dtype"], "backend": result["backend"]}
        for name, value in zip(op_named(case["op"]).operands, case["inputs"], strict=True):
            row |= _parts(name, value)
        row |= _parts("reference", case["reference"]) | _parts("value", result["value"])
        row |= {f"ulp_{part}": (result["ulp"] or {}).get(part) for part in ("re", "im", "max")}
        row |= {"rel_u": result["rel_u"], "status": result["status"]}
        row["evidence"] = result.get("evidence")
        if "steps" in case["results"][0]:
            row["cause"] = (result.get("cause") or {}).get("sentence")
        yield row | ({"matches_observed": result["backend"] in seen[0]["matches"]} if seen else {})


def sweep_rows(sweep: Json) -> Iterator[Json]:
    for result in sweep["results"]:
        row = {"op": as_text(sweep["op"])}
        row |= {key: sweep[key] for key in ("dtype", "seed", "partial")}
        row |= {key: result[key] for key in ("backend", "evidence", "dist", "samples")} | result[
            "status"
        ]
        for metric in ("ulp", "rel_u"):
            row |= {f"{metric}_{name}": error for name, error in result[metric].items()}
            row[f"{metric}_command"] = result["worst"].get(metric, {}).get("command")
        row["nonzero_parts"] = result["nonzero_parts"]
        if "against" in sweep:
            row["against"] = sweep["against"]["backend"]
            row |= {key: result.get("against", {}).get(key) for key in _AGAINST}
        yield row


def backend_rows(backends: Iterable[Json]) -> Iterator[Json]:
    for backend in backends:
        for formula in backend["formulas"]:
            row = {
                "backend": backend["name"],
                **{key: formula[key] for key in ("op", "role", "evidence")},
            }
            yield row | {
                "operations": sum(formula["operations"].values()),
                "ops": " ".join(backend["ops"]),
                "about": backend["about"],
                "source": as_text(backend["source"]),
            }


def _parts(name: str, value: Json) -> Json:
    return {f"{name}_re": value["re"], f"{name}_im": value["im"]}


def as_text(cell: str) -> str:
    """A user's file name or expression must not start a spreadsheet formula."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell
