"""Reads, compares and writes the recordings.

A shared file has the operands of one op and dtype, and some backends' results for every row. Any
other results are in the backend's own file, for a sample of those rows.
"""

from __future__ import annotations  # old releases of PyTorch need an old Python

import functools
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .expressions import EXPRESSIONS

ROOT = Path(__file__).parents[1] / "data" / "recordings"
OWN_FILES = Path("backends")
SAMPLED_ROWS = 320


@dataclass(frozen=True)
class Recording:
    """One backend's results for one op and dtype. `path` is the shared file, relative to ROOT."""

    path: Path
    operands: np.ndarray
    results: np.ndarray | None  # None until the first recording

    @property
    def op(self):
        return self.path.stem.split("-")[0]

    @property
    def dtype(self):
        return self.path.stem.split("-")[1]

    @property
    def shape(self):
        """One result a row, or one for each expression."""
        rows = len(self.operands)
        return (rows, len(EXPRESSIONS)) if self.op == "expressions" else (rows,)

    @property
    def host_scalar(self):
        return self.path.stem.endswith("-scalar")


def shared_files():
    paths = (path.relative_to(ROOT) for path in sorted(ROOT.rglob("*.npz")))
    return [path for path in paths if path.parent != OWN_FILES]


def in_file(path):
    """Return every backend's recording for the operands of one shared file."""
    shared = _arrays(ROOT / path)
    results = {name: values for name, values in shared.items() if name != "operands"}
    for own in sorted((ROOT / OWN_FILES).glob("*.npz")):
        if _key(path) in _arrays(own):
            results[own.stem] = _arrays(own)[_key(path)]
    return {
        name: Recording(path, _sample(shared["operands"], len(values)), values)
        for name, values in results.items()
    }


def load(backend, new_ops=()):
    """Return a backend's recordings, and the operands that await one: those of `new_ops`.

    A file under cuda/ is for one GPU's quirks, and is taken only by name: cuda/div-complex32.
    """
    recordings = []
    for path in shared_files():
        awaited = Recording(path, _sample(_arrays(ROOT / path)["operands"], SAMPLED_ROWS), None)
        names = {_key(path)} if path.parent.name == "cuda" else {awaited.op, "all"}
        is_wanted = not names.isdisjoint(new_ops)
        if recording := in_file(path).get(backend, awaited if is_wanted else None):
            recordings.append(recording)
    return recordings


def save(directory, path, backend, results):
    """Put one array in its file under the directory, which starts as a copy of the stored one."""
    key = backend
    if backend not in _arrays(ROOT / path):
        path, key = OWN_FILES / f"{backend}.npz", _key(path)
    target = directory / path
    existing = next((file for file in (target, ROOT / path) if file.exists()), None)
    arrays = {**(_arrays(existing) if existing else {}), key: results}
    target.parent.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(target, **arrays)
    _arrays.cache_clear()


@functools.cache
def _arrays(path):
    with np.load(path) as file:
        return dict(file)


def _key(path):
    return path.with_suffix("").as_posix()


def _sample(operands, rows):
    """This many rows, evenly spread; or all, if there are no more."""
    last = len(operands) - 1
    return operands if rows > last else operands[np.arange(rows) * last // (rows - 1)]


def differing_rows(first, second):
    """Return a mask of the rows whose bits differ. Any NaN equals any other."""
    return ~(_same_bits(first.real, second.real) & _same_bits(first.imag, second.imag))


def _same_bits(first, second):
    equal = (first == second) & (np.signbit(first) == np.signbit(second))
    return equal | (np.isnan(first) & np.isnan(second))
