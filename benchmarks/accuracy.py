"""Measures what `accurate` promises, beside glibc and PyTorch, and prints Markdown rows.

python -m benchmarks.accuracy [--samples N] [--dtype DTYPE] [OP ...]
"""

import argparse
from functools import partial

import numpy as np

import cplxdiag
from cplxdiag.backends.models import trace
from cplxdiag.backends.registry import backend_named
from cplxdiag.diagnose.results import emulated
from cplxdiag.graph.library import LIBRARY
from cplxdiag.kernels.libraries.pytorch import PyTorch
from cplxdiag.sweep.domain import OperandDomain
from cplxdiag.sweep.sampling.distributions import DISTRIBUTIONS, sampler, samples_at
from tests.backends.promises import (
    BY_CONDITION,
    errors_of,
    excusing_overflow,
    limit_of,
    strained_operands,
)
from tests.support import setting_of

ACCURATE = backend_named("accurate")
CHUNK = 250_000
# Evaluations of the search, which looks for the largest ulp error and rel_u.
BUDGET = 10**6


class Errors:
    """The largest finite error, and how many results break the promise."""

    def __init__(self):
        self.largest, self.broken, self.rows = 0.0, 0, 0

    def add(self, errors, limit):
        self.largest = max(self.largest, errors[np.isfinite(errors)].max(initial=0))
        self.broken += np.count_nonzero(~(errors <= limit))
        self.rows += len(errors)

    def __str__(self):
        if not self.rows:
            return ""
        largest = f"{self.largest:.2f}" if self.largest < 100 else f"{self.largest:.0e}"
        return f"{largest} ({self.broken / self.rows * 100:.2g}%)" if self.broken else largest


def samples(setting, first, last):
    """Those rows of each distribution of a sweep with seed 0."""
    domain = [OperandDomain(name, fmt) for name, fmt in setting.operand_formats.items()]
    graph = sampler(setting.op, domain, DISTRIBUTIONS)
    for start in range(first, last, CHUNK):
        rows = np.arange(start, min(start + CHUNK, last))
        for name in DISTRIBUTIONS:
            yield samples_at(graph, name, 0, rows, "compiled")


def searched(setting):
    """The cases that a search ends with. It knows nothing of a condition, so it skips those ops."""
    if setting.op.name in BY_CONDITION:
        return
    options = {"dtype": setting.fmt.dtype, "backends": "accurate", "advice": False, "jobs": 1}
    sweep = cplxdiag.run_sweep(
        setting.op.name, samples=10**4, search=True, budget=BUDGET, **options
    )
    cases = [case.operands for result in sweep.results for case in result.examples.values()]
    yield [np.array(column, setting.fmt.carrier.dtype) for column in zip(*cases, strict=True)]


def peers(setting):
    """glibc's and PyTorch's functions, or None for one that lacks the op."""
    op, glibc, torch = setting.op.name, None, None
    if f"c{op}" in LIBRARY:
        formula = partial(cplxdiag.libm, op)
        glibc = partial(cplxdiag.emulate, op, backend=formula, dtype=setting.fmt.dtype)
    if not setting.op.multiplier and op != "abs2":  # its alpha is one number for a whole call
        torch = PyTorch("cpu").function(setting)
    return glibc, torch


def measure(op, dtype, count, peer_count):
    setting, limit = setting_of(op, dtype), limit_of(op)
    model, functions = trace(ACCURATE, setting), peers(setting)
    ours, theirs = Errors(), [Errors() for _ in functions]

    def measure_ours(operands):
        (results,) = emulated(setting, [model], operands)
        errors = errors_of(setting, operands, results)
        ours.add(excusing_overflow(setting, operands, results, errors), limit)

    for operands in samples(setting, 0, peer_count):
        for function, errors in zip(functions, theirs, strict=True):
            if function:
                results = function(*operands).astype(operands[0].dtype)
                errors.add(errors_of(setting, operands, results), limit)
    for operands in samples(setting, 0, count):
        measure_ours(operands)
    for operands in (*searched(setting), strained_operands(setting, CHUNK)):
        measure_ours(operands)
    return ours, *theirs


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("ops", nargs="*", default=list(ACCURATE.formulas))
    parser.add_argument("--dtype", default="complex64", choices=["complex64", "complex128"])
    parser.add_argument("--samples", type=float, default=1e7, help="of each distribution")
    parser.add_argument("--peer-samples", type=float, default=2.5e5, help="the first of those")
    options = parser.parse_args()
    print("| op | limit | `accurate` | glibc | PyTorch |\n|---|--:|--:|--:|--:|")
    broken = 0
    for op in options.ops:
        columns = measure(op, options.dtype, int(options.samples), int(options.peer_samples))
        print(f"| {op} | {limit_of(op)} | {' | '.join(map(str, columns))} |", flush=True)
        broken += columns[0].broken
    raise SystemExit(bool(broken))
