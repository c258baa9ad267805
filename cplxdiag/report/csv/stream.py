"""A line for each row of a file, with figures from the fast reference.

No cell needs quoting: all are numbers, or names made of letters, digits, _, -, + and @.
"""

from collections.abc import Iterator

import numpy as np

from cplxdiag.formats.arrays import Array
from cplxdiag.formats.text_columns import picked, real_texts, separated
from cplxdiag.reference.batch import ScoreArrays
from cplxdiag.reference.status import Status
from cplxdiag.sweep.table import Table

_PARTS = ("re", "im")
_RESULT_FIELDS = (*_PARTS, "status", "ulp_max", "rel_u")


def table_lines(table: Table) -> Iterator[str]:
    numbers = (*table.setting.op.operands, "reference")
    header = [*table.place(0), *(f"{name}_{part}" for name in numbers for part in _PARTS)]
    header += [f"{model.name}_{field}" for model in table.columns for field in _RESULT_FIELDS]
    yield ",".join(header + ["matches"] * (table.observed is not None)) + "\n"
    for chunk in table.chunks():
        columns = [list(map(str, places.tolist())) for places in chunk.places.values()]
        columns += [part for z in (*chunk.operands, chunk.reference) for part in _parts(z)]
        results = np.array(_result_cells(chunk.results), object)
        columns += [picked(results, index) for index in chunk.result_index]
        if table.observed is not None:
            matches, which = chunk.matches(table)
            columns.append(picked(list(map(" ".join, matches)), which))
        for line in separated(columns, ","):
            yield line + "\n"


def _parts(values: Array) -> list[list[str]]:
    return [real_texts(values.real), real_texts(values.imag)]


def _result_cells(results: ScoreArrays) -> list[str]:
    statuses = picked([status.label for status in Status], results.status)
    errors = [real_texts(error, nan="") for error in (results.ulp, results.rel_u)]
    return list(separated([*_parts(results.value), statuses, *errors], ","))
