"""Sweeps of the functions, beside Arb and GNU MPC. Times are CPU time on one core."""

import subprocess
import sys
import time
from dataclasses import replace
from functools import partial
from statistics import geometric_mean

import flint

import cplxdiag
from benchmarks.interfaces import CPLXDIAG
from benchmarks.peers.c_loops import mpc_function_seconds
from benchmarks.sweeps import DISTRIBUTIONS
from benchmarks.timing import best, duration, table, unit_operands
from cplxdiag.ops.functions import FUNCTIONS
from cplxdiag.sweep.chunks import scoring_loop
from cplxdiag.sweep.statistics.scoring_loop import FEWEST_FOR_ONE_PROGRAM

BACKEND, SAMPLES = "torch-scalar", FEWEST_FOR_ONE_PROGRAM
_EXPRESSIONS = ("(z-1)/(z+1)", "(a*b + c)/(d - e)*a", "a + b/(c + d/(e + f))", "z**-12")
# A child's peak memory starts from its parent's, so a small process starts the command.
_MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
"""
_ACB = flint.acb
# Where Arb has no such function, the peer is the nearest one that it has.
_IN_ARB = {
    "abs": _ACB.__abs__,
    "angle": _ACB.arg,
    "pow": _ACB.__pow__,
    "log2": _ACB.log,
    "log10": _ACB.log,
    "exp2": _ACB.exp,
    "sigmoid": _ACB.exp,
}


def arb_seconds(op, rows=5000):
    """python-flint's bare call at 100 bits, on operands that are converted beforehand."""
    function = _IN_ARB.get(op) or getattr(_ACB, op)
    columns = [list(map(_ACB, z.tolist())) for z in unit_operands(op, "complex128", rows)]
    with flint.ctx.workprec(100):
        return best(lambda: list(map(function, *columns)), clock=time.process_time) / rows


def sweep_seconds(op, dtype, dist):
    """For each sample: drawing it, the backend, the reference, the error and the statistics."""
    options = {"dtype": dtype, "dist": dist, "backends": BACKEND, "jobs": 1}
    run = partial(cplxdiag.run_sweep, op, advice=False, **options)
    plan = replace(run(samples=1).plan, samples=SAMPLES, sampling_engine="compiled")
    scoring_loop(plan).program()  # compiles
    return best(partial(run, samples=SAMPLES), 1, time.process_time) / SAMPLES


def _both_dtypes(op, dist):
    return [sweep_seconds(op, dtype, dist) for dtype in ("complex128", "complex64")]


@table("op", *DISTRIBUTIONS, "Arb", "over `unit`", "MPC", "over `unit`")
def per_sample():
    """Each distribution has complex128, then complex64."""
    over_arb, over_mpc = [], []
    for op in (function.name for function in FUNCTIONS):
        times = [_both_dtypes(op, dist) for dist in DISTRIBUTIONS]
        unit, arb, mpc = times[0][0], arb_seconds(op), mpc_function_seconds(op)
        over_arb.append(arb / unit)
        over_mpc += [mpc / unit] if mpc else []
        yield (
            op,
            *(" / ".join(map(duration, pair)) for pair in times),
            *(duration(arb), f"{arb / unit:.1f}×"),
            *((duration(mpc), f"{mpc / unit:.0f}×") if mpc else ("", "")),
        )
    means = f"{geometric_mean(over_arb):.1f}×", "", f"{geometric_mean(over_mpc):.0f}×"
    yield "geometric mean", *[""] * (len(DISTRIBUTIONS) + 1), *means


@table("op", "CPU time", "peak memory")
def default_sweeps():
    for op in (*(function.name for function in FUNCTIONS), *_EXPRESSIONS):
        command = [CPLXDIAG, "sweep", "--op", op, "--jobs", "1"]
        printed = subprocess.check_output([sys.executable, "-c", _MEASURE, *command])
        seconds, megabytes = map(float, printed.split())
        yield f"`{op}`", duration(seconds), f"{megabytes:.0f} MB"
