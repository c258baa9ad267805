"""A record for each row of a file, with figures from the fast reference.

Thousands of rows share one record, whose values are columns of text. The JSON encoder lays that
record out once, and each line is the layout with one row's texts in the gaps.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from cplxdiag.formats.arrays import Array
from cplxdiag.formats.text_columns import Piece, concatenated, hex_texts, picked, real_texts
from cplxdiag.reference.batch import ScoreArrays
from cplxdiag.reference.status import Score, Status
from cplxdiag.report.json.values import Json, complex_json, score_json, setting_json
from cplxdiag.sweep.table import Table

# Under this key, a column holds members of the object, keys and all.
_MEMBERS = "\0"
# How the encoder writes what stands in for a column, with that key if it has it.
_GAP = re.compile(r'(?:"\\u0000":)?"\\u0000"')


class _Column:
    """JSON text for each row."""

    def __init__(self, texts: list[str]) -> None:
        self.texts = texts


def jsonl_lines(table: Table) -> Iterator[str]:
    names = [model.name for model in table.models]
    for chunk in table.chunks():
        members = np.array(_members(_results(chunk.results)), object)
        results = [{_MEMBERS: _Column(picked(members, index))} for index in chunk.result_index]
        record = {
            **setting_json(table.setting),
            **{key: _Column(list(map(str, at.tolist()))) for key, at in chunk.places.items()},
            "inputs": [_complex(z) for z in chunk.operands],
            "reference": _complex(chunk.reference),
            "results": [{"backend": name} | results[n] for n, name in enumerate(names)],
        }
        if table.observed is not None:
            matches, which = chunk.matches(table)
            texts = picked(list(map(json.dumps, matches)), which)
            record["observed"] = results[-1] | {"matches": _Column(texts)}
        yield from concatenated([*_pieces(record), "\n"])


def _results(results: ScoreArrays) -> Json:
    errors = {"re": results.ulp_re, "im": results.ulp_im, "max": results.ulp}
    errors["rel_u"] = results.rel_u
    columns = {key: real_texts(error, nan="null", quote='"') for key, error in errors.items()}
    columns["status"] = picked([json.dumps(status.label) for status in Status], results.status)
    score = _shaped_like(score_json(Score(Status.CORRECT, 0, 0, 0)), columns)
    return {"value": _complex(results.value), **score}


def _complex(values: Array) -> Json:
    parts = {"re": values.real, "im": values.imag}
    columns = {key: real_texts(part, nan='"nan"', quote='"') for key, part in parts.items()}
    columns["hex"] = [f'"{text}"' for text in hex_texts(values)]
    return _shaped_like(complex_json(0j), columns)


def _shaped_like(example: Json, columns: dict[str, list[str]]) -> Json:
    """A single case's object, with the column of the same name in place of each value."""
    return {
        key: _shaped_like(value, columns) if isinstance(value, dict) else _Column(columns[key])
        for key, value in example.items()
    }


def _members(record: Json) -> list[str]:
    """Each row's object without its braces."""
    opening, *inner, closing = _pieces(record)
    return list(concatenated([opening[1:], *inner, closing[:-1]]))


def _pieces(record: Json) -> list[Piece]:
    columns: list[list[str]] = []

    def gap(column: Any) -> str:
        columns.append(column.texts)
        return "\0"

    first, *rest = _GAP.split(json.dumps(record, default=gap, separators=(",", ":")))
    pieces: list[Piece] = [first]
    for column, text in zip(columns, rest, strict=True):
        pieces += [column, text]
    return pieces
