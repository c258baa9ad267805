"""Measurements, and the rows that report them."""

import subprocess
import time
from typing import NamedTuple

import numpy as np

import cplxdiag
from benchmarks.peers.python_loops import mpmath_errors
from cplxdiag.formats.floats import format_of
from cplxdiag.ops.registry import OPS


class Figure(NamedTuple):
    """`target` is the least speed-up over the peer that is wanted: 1/3 allows thrice its time."""

    work: str
    seconds: float
    peer: str
    peer_seconds: float
    target: float | None = None

    def __str__(self):
        speedup = self.peer_seconds / self.seconds
        slower = min(self.target or 1, speedup) < 1
        factor = float(f"{1 / speedup if slower else speedup:.3g}")
        ratio = f"{factor:,g}× {'its time' if slower else 'faster'}"
        verdict = ""
        if self.target:
            wanted = f"≤ {1 / self.target:.3g}×" if self.target < 1 else f"≥ {self.target:g}×"
            verdict = f"{wanted}: {'met' if speedup >= self.target else '**not met**'}"
        cells = (
            self.work,
            duration(self.seconds),
            self.peer,
            duration(self.peer_seconds),
            ratio,
            verdict,
        )
        return f"| {' | '.join(cells)} |"


HEADER = "| work | time | peer | its time | ratio | target |\n|---|--:|---|--:|--:|---|"


def duration(seconds):
    units = (("ns", 1e-9), ("µs", 1e-6), ("ms", 1e-3), ("s", 1))
    name, size = next((unit for unit in units if seconds < 999.5 * unit[1]), units[-1])
    return f"{seconds / size:.3g} {name}"


def best(work, repeats=3):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def process(command, repeats=3):
    return best(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL), repeats)


def unit_operands(op, dtype, rows):
    parts = np.random.default_rng(1).uniform(-1, 1, (len(OPS[op].operands), rows, 2))
    return list(parts.view(np.complex128)[..., 0].astype(format_of(dtype).carrier.dtype))


def mpmath_loop(op, dtype, backends, rows=1500):
    """Seconds for each case."""
    operands = unit_operands(op, dtype, rows)
    results = [
        cplxdiag.emulate(op, *operands, backend=name, dtype=dtype).tolist() for name in backends
    ]
    cases, precision = np.stack(operands, axis=1).tolist(), format_of(dtype).precision
    return best(lambda: mpmath_errors(op, precision, cases, results)) / rows
