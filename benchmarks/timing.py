"""Measurements, and the rows that report them."""

import subprocess
import time
from itertools import chain

import numpy as np

import cplxdiag
from benchmarks.peers.python_loops import mpmath_errors
from cplxdiag.formats.floats import format_of
from cplxdiag.ops.registry import OPS


def table(*headings):
    """Makes a generator of rows give the lines of a Markdown table, each as it is measured."""

    def decorate(rows):
        def lines():
            rule = ["---", *["--:"] * (len(headings) - 1)]
            return (f"| {' | '.join(cells)} |" for cells in chain([headings, rule], rows()))

        return lines

    return decorate


comparisons = table("work", "time", "peer", "its time", "ratio")


def comparison(work, seconds, peer, peer_seconds):
    """A row of `comparisons`."""
    speedup = peer_seconds / seconds
    factor = float(f"{max(speedup, 1 / speedup):.3g}")
    ratio = f"{factor:,g}× {'its time' if speedup < 1 else 'faster'}"
    return work, duration(seconds), peer, duration(peer_seconds), ratio


def duration(seconds):
    units = (("ns", 1e-9), ("µs", 1e-6), ("ms", 1e-3), ("s", 1))
    name, size = next((unit for unit in units if seconds < 999.5 * unit[1]), units[-1])
    return f"{seconds / size:.3g} {name}"


def best(work, repeats=3, clock=time.perf_counter):
    times = []
    for _ in range(repeats):
        start = clock()
        work()
        times.append(clock() - start)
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
