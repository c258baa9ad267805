"""An audit as the rows of a spreadsheet: one for each backend, op and dtype."""

from collections.abc import Iterable, Iterator

from cplxdiag.report.csv.records import Json, as_text

_PLAIN = ("dtype", "verdict", "samples", "failures", "ill_conditioned", "worst_rel_u", "varies")


def audit_rows(entries: Iterable[Json]) -> Iterator[Json]:
    for entry in entries:
        row = {key: as_text(entry[key]) for key in ("backend", "op")}
        row |= {key: entry[key] for key in (*_PLAIN, "seed", "partial")}
        row["notes"] = as_text(" ".join(entry["notes"]))
        for key in ("findings", "regressions", "improvements"):
            if key in entry:
                row[key] = as_text(" ".join(each["sentence"] for each in entry[key]))
        yield row
