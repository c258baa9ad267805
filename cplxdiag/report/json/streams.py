"""A line for each row of a file, with figures from the fast reference.

Spelling numbers takes most of the time, so backends with the same result share its text.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from cplxdiag.formats.arrays import same_bits
from cplxdiag.reference.batch import ScoreArrays
from cplxdiag.reference.status import Score, Status
from cplxdiag.report.json.values import complex_json, score_json, setting_json
from cplxdiag.sweep.table import Chunk, Table

_encode = json.JSONEncoder(allow_nan=False).encode

Spell = Callable[[complex, Score], str]


class _Row(NamedTuple):
    place: dict[str, int]
    operands: Sequence[complex]
    reference: complex
    # For each backend, and then for `observed`.
    texts: Sequence[str]
    matches: list[str] | None


def jsonl_lines(table: Table) -> Iterator[str]:
    def members(value: complex, score: Score) -> str:
        return _encode({"value": complex_json(value), **score_json(score)})[1:-1]

    setting, names = setting_json(table.setting), [_encode(model.name) for model in table.models]
    for place, operands, reference, texts, matches in _rows(table, members):
        givens = {"inputs": [*map(complex_json, operands)], "reference": complex_json(reference)}
        results = (
            f'{{"backend": {name}, {text}}}' for name, text in zip(names, texts, strict=False)
        )
        line = f'{_encode(setting | place | givens)[:-1]}, "results": [{", ".join(results)}]'
        if matches is not None:
            line += f', "observed": {{{texts[-1]}, "matches": {_encode(matches)}}}'
        yield line + "}\n"


def csv_lines(table: Table) -> Iterator[str]:
    """No cell needs quoting: all are numbers, or names made of letters, digits, _ and -."""

    def cells(value: complex, score: Score) -> str:
        errors = "," if score.status is Status.UNSPECIFIED else f"{score.ulp},{score.rel_u}"
        return f"{value.real},{value.imag},{score.status.label},{errors}"

    numbers, fields = (
        (*table.setting.op.operands, "reference"),
        ("re", "im", "status", "ulp_max", "rel_u"),
    )
    header = [*table.place(0), *(f"{name}_{part}" for name in numbers for part in fields[:2])]
    header += [f"{model.name}_{field}" for model in table.columns for field in fields]
    yield ",".join(header + ["matches"] * (table.observed is not None)) + "\n"
    for place, operands, reference, texts, matches in _rows(table, cells):
        givens = (f"{z.real},{z.imag}" for z in (*operands, reference))
        matching = [] if matches is None else [" ".join(matches)]
        yield ",".join([*map(str, place.values()), *givens, *texts, *matching]) + "\n"


def _rows(table: Table, spell: Spell) -> Iterator[_Row]:
    for chunk in table.chunks():
        same = [same_bits(column.value, chunk.scores[-1].value).tolist() for column in chunk.scores]
        cases = zip(*(z.tolist() for z in chunk.operands), strict=True)
        rows = zip(cases, chunk.reference.tolist(), _texts(chunk, spell), strict=True)
        for row, (case, reference, texts) in enumerate(rows):
            matches = None
            if table.observed is not None:
                matches = [
                    m.name for m, equal in zip(table.models, same, strict=False) if equal[row]
                ]
            yield _Row(table.place(chunk.start + row), case, reference, texts, matches)


def _texts(chunk: Chunk, spell: Spell) -> Iterator[Sequence[str]]:
    spelled: dict[tuple[int, bytes], str] = {}

    def texts_of(column: ScoreArrays) -> list[str]:
        keys = list(enumerate(column.value.view(f"V{column.value.itemsize}").tolist()))
        for key, value, score in zip(keys, column.value.tolist(), column.rows(), strict=True):
            if key not in spelled:
                spelled[key] = spell(value, score)
        return [spelled[key] for key in keys]

    distinct = {id(column): column for column in chunk.scores}
    texts = {key: texts_of(column) for key, column in distinct.items()}
    return zip(*(texts[id(column)] for column in chunk.scores), strict=True)
