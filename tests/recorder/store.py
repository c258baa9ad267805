"""Reads, compares and writes the recordings."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .expressions import EXPRESSIONS

ROOT = Path(__file__).parents[1] / "data" / "recordings"


@dataclass(frozen=True)
class Recording:
    """One backend's array in one file. The path is relative to ROOT."""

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


def load(backend):
    """Return a backend's recordings, and the operands that still await one."""
    recordings = []
    for path in sorted(ROOT.rglob("*.npz")):
        with np.load(path) as arrays:
            if backend in arrays or (backend, path.parent.name) == ("torch-cuda", "cuda"):
                operands, results = arrays["operands"], arrays.get(backend)
                recordings.append(Recording(path.relative_to(ROOT), operands, results))
    return recordings


def save(directory, path, backend, results):
    """Replace one array in directory/path, which starts as a copy of the stored file."""
    target = directory / path
    with np.load(target if target.exists() else ROOT / path) as existing:
        arrays = {**existing, backend: results}
    target.parent.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(target, **arrays)


def differing_rows(first, second):
    """Return a mask of the rows whose bits differ. Any NaN equals any other."""
    return ~(_same_bits(first.real, second.real) & _same_bits(first.imag, second.imag))


def _same_bits(first, second):
    equal = (first == second) & (np.signbit(first) == np.signbit(second))
    return equal | (np.isnan(first) & np.isnan(second))
