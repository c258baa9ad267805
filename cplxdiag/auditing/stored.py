"""The baseline format: how `audit --json` holds cases and outcomes, and reading them back.

Cases are stored bit for bit, so a baseline does not depend on the samplers that drew them. Nothing
in a baseline is ever run or imported. docs/audit.md describes the format.
"""

import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from cplxdiag.auditing.cases import Cases
from cplxdiag.auditing.results import Environment, Outcomes
from cplxdiag.errors import InputError, quoted
from cplxdiag.formats.arrays import Array
from cplxdiag.formats.floats import format_of
from cplxdiag.ops.registry import op_named
from cplxdiag.ops.setting import Setting

KIND = "audit"
_NEWEST_SCHEMA = 1
# A few kilobytes of zlib can stand for gigabytes.
_MOST_CASES = 1 << 20
_MOST_GRADE = 3


class Saved(NamedTuple):
    """One result of a baseline. An op that could not be checked has no outcomes."""

    outcomes: Outcomes | None
    varies: bool


class Baseline(NamedTuple):
    environment: Environment
    seed: int
    results: Mapping[tuple[str, Setting], Saved]

    @property
    def backends(self) -> list[str]:
        return list(dict.fromkeys(name for name, _ in self.results))

    def for_backends(self, names: Sequence[str]) -> "Baseline":
        """A lone backend stands for any other. Several are paired by name."""
        held = self.backends
        if len(held) == len(names) == 1:
            facts = {names[0]: self.environment.libraries.get(held[0], {})}
            results = {(names[0], setting): saved for (_, setting), saved in self.results.items()}
            return Baseline(self.environment._replace(libraries=facts), self.seed, results)
        if set(held) != set(names):
            raise InputError(
                f"the baseline has the backends {quoted(', '.join(held))}, and this audit has "
                f"{quoted(', '.join(names))}. Give the same --live and -b as when it was made."
            )
        return self


def stored_outcomes(outcomes: Outcomes, arrays: dict[bytes, int]) -> dict[str, Any]:
    """Ops share many operands. `arrays` gathers the distinct ones, and numbers them."""

    def number(values: Array) -> int:
        return arrays.setdefault(values.astype(_little_endian(values.dtype)).tobytes(), len(arrays))

    return {
        "cases": [list(map(number, block)) for block in outcomes.cases.blocks],
        "grades": packed(outcomes.grades.tobytes()),
        "errors": packed(outcomes.error_levels.tobytes()),
    }


def packed(data: bytes) -> str:
    return b64encode(zlib.compress(data)).decode()


def read_baseline(path: str | Path) -> Baseline:
    name = quoted(str(path))
    try:
        record = json.loads(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"cannot read the baseline {name}: {error.strerror}.") from None
    except (ValueError, RecursionError):
        raise InputError(
            f"{name} is not a baseline: it is not JSON, or is cut short. "
            "Make one with `cplxdiag audit --json`."
        ) from None
    return baseline_from(record, name)


def baseline_from(record: Any, name: str) -> Baseline:
    schema = record.get("schema") if isinstance(record, dict) else None
    if isinstance(schema, int) and schema > _NEWEST_SCHEMA:
        raise InputError(
            f"{name} has schema {schema}, and this cplxdiag reads up to {_NEWEST_SCHEMA}. "
            "Use a newer cplxdiag, or make the baseline again."
        )
    if schema != _NEWEST_SCHEMA or record.get("kind") != KIND:
        raise InputError(f"{name} is not a baseline. Make one with `cplxdiag audit --json`.")
    if record.get("partial"):
        raise InputError(f"{name} is from an audit that was interrupted, so it is no baseline.")
    try:
        return _baseline(record)
    except InputError as error:
        raise InputError(f"the baseline {name} is damaged or too new: {error}") from None
    except (LookupError, TypeError, ValueError, AttributeError, zlib.error) as error:
        reason = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(f"the baseline {name} is damaged: {reason}.") from None


def _baseline(record: dict[str, Any]) -> Baseline:
    arrays = dict(enumerate(record["arrays"]))

    @cache
    def array(number: int, dtype: str) -> Array:
        return _unpacked(arrays[number], dtype)

    results = {}
    for result in record["results"]:
        setting = Setting(op_named(result["op"]), format_of(result["dtype"])).checked()
        outcomes = None
        if (stored := result["stored"]) is not None:
            read = partial(array, dtype=setting.fmt.carrier.dtype)
            cases = Cases([list(map(read, block)) for block in stored["cases"]])
            grades, errors = (_unpacked(stored[key], "uint8") for key in ("grades", "errors"))
            outcomes = _consistent(setting, Outcomes(cases, grades, errors))
        results[_typed(result["backend"], str), setting] = Saved(
            outcomes, _typed(result["varies"], bool)
        )
    if not results:
        raise ValueError("it has no results")
    host = dict(record["environment"])
    libraries = {name: _texts(facts) for name, facts in host.pop("libraries").items()}
    return Baseline(Environment(_texts(host), libraries), _typed(record["seed"], int), results)


def _consistent(setting: Setting, outcomes: Outcomes) -> Outcomes:
    blocks, rows = outcomes.cases.blocks, len(outcomes.grades)
    is_whole = (
        all(len(block) == len(setting.op.operands) for block in blocks)
        and all(len(z) == len(block[0]) > 0 for block in blocks for z in block)
        and sum(len(block[0]) for block in blocks) == rows == len(outcomes.error_levels) > 0
        and outcomes.grades.max() <= _MOST_GRADE
    )
    if not is_whole:
        raise ValueError(f"the cases and outcomes of {setting.op.name} do not agree")
    return outcomes


def _unpacked(text: str, dtype: str) -> Array:
    inflater, stored = zlib.decompressobj(), _little_endian(dtype)
    data = inflater.decompress(b64decode(text, validate=True), _MOST_CASES * stored.itemsize)
    if not inflater.eof:
        raise ValueError(f"an array is cut short, or has over {_MOST_CASES:,} elements")
    return np.frombuffer(data, stored).astype(dtype)


def _little_endian(dtype: Any) -> np.dtype[Any]:
    little: np.dtype[Any] = np.dtype(dtype).newbyteorder("<")
    return little


def _typed(value: Any, kind: type) -> Any:
    if not isinstance(value, kind):
        raise TypeError(f"{value!r:.40} is not of type {kind.__name__}")
    return value


def _texts(facts: Mapping[str, Any]) -> dict[str, str]:
    return {name: str(value) for name, value in facts.items()}
