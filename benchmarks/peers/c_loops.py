"""Builds and times the C peers. They need gcc, and Debian's libmpc-dev."""

import subprocess
import tempfile
from functools import cache
from pathlib import Path

import cplxdiag
from cplxdiag.emit.languages.c import DIALECT
from cplxdiag.formats.floats import format_of
from cplxdiag.report.source_code import backend_functions

HERE = Path(__file__).parent
FOUR = ("zarch", "vsx", "default", "metal")
FLAGS = "-O3 -march=native -mprefer-vector-width=512 -ffp-contract=off -fno-trapping-math"


@cache
def nanoseconds(loop, dtype, samples):
    """The time of one sample, best of three."""
    fmt = format_of(dtype)
    functions = [
        backend_functions(cplxdiag.describe_backend(name, "div", dtype=dtype), "c") for name in FOUR
    ]
    header = f"typedef {DIALECT.types[fmt]} real;\n#define PRECISION {fmt.precision}\n"
    libraries = ["-lmpc", "-lmpfr"] * (loop == "mpc_loop") + ["-lm"]
    # With AVX2, GCC 12 would fuse a formula as it pairs up the two parts in that scalar loop.
    flags = FLAGS.split() + ["-fno-tree-slp-vectorize"] * (loop == "mpc_loop")
    with tempfile.TemporaryDirectory() as folder:
        inlined = "".join(functions).replace("\nvoid ", "\nstatic inline void ")
        Path(folder, "formulas.h").write_text(header + inlined)
        program = Path(folder, loop)
        build = ["gcc", *flags, "-I", folder, HERE / f"{loop}.c", "-o", program, *libraries]
        subprocess.run(build, check=True)
        runs = [subprocess.check_output([program, str(samples)], text=True) for _ in range(3)]
    _check_against_sweep(runs[0], dtype)
    return min(float(run.split()[0]) for run in runs) / samples * 1e9


def mpc_function_seconds(op, samples=5000):
    """The time of one call, or None if MPC lacks the function."""
    with tempfile.TemporaryDirectory() as folder:
        program, source = Path(folder, "mpc_functions"), HERE / "mpc_functions.c"
        subprocess.run(["gcc", "-O2", source, "-o", program, "-lmpc", "-lmpfr"], check=True)
        printed = subprocess.check_output([program, op, str(samples)], text=True)
    return float(printed) / samples if printed else None


def _check_against_sweep(output, dtype):
    """A peer that measured something else would be no peer."""
    results = cplxdiag.run_sweep(dtype=dtype, dist="unit", advice=False).results
    for result, line in zip(results, output.splitlines()[1:], strict=True):
        median = float(line.split()[0])
        assert abs(median / result.ulp.p50 - 1) < 0.1, (result.model.name, median)
