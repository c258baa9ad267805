"""The Python calls, and whole processes."""

import compileall
import sys
import tempfile
from pathlib import Path

import numpy as np

import cplxdiag
from benchmarks.peers import python_loops
from benchmarks.peers.c_loops import FOUR
from benchmarks.timing import best, comparison, comparisons, mpmath_loop, process, unit_operands
from cplxdiag.engines import selection
from cplxdiag.formats.floats import format_of

CPLXDIAG = str(Path(sys.executable).with_name("cplxdiag"))
IMPORTS = "import numpy, click, rich.table"


@comparisons
def python_calls():
    for dtype in ("complex64", "complex128"):
        for rows in (100, 1_000_000):
            # So that a first call is one, whatever was compiled for the rows before.
            selection._recently_built.cache_clear()
            selection._usage_of.cache_clear()
            yield from _three_calls(dtype, rows)


def _three_calls(dtype, rows):
    x, y = unit_operands("div", dtype, rows)
    precision, xs, ys = format_of(dtype).precision, x.tolist(), y.tolist()
    got = cplxdiag.emulate("div", x, y, backend="default")
    calls = {
        "emulate": (
            lambda: cplxdiag.emulate("div", x, y, backend="vsx"),
            lambda: python_loops.gmpy2_emulate(precision, xs, ys),
        ),
        "correctly_rounded": (
            lambda: cplxdiag.correctly_rounded("div", x, y),
            lambda: python_loops.gmpy2_correctly_rounded(precision, xs, ys),
        ),
        "ulp_error": (
            lambda: cplxdiag.ulp_error("div", x, y, observed=got),
            lambda: python_loops.gmpy2_ulp_error(precision, xs, ys, got.tolist()),
        ),
    }
    for name, (ours, theirs) in calls.items():
        first, kept = best(ours, 1), []
        looped = best(lambda: kept.append(theirs()), 1 if rows > 1000 else 5)  # noqa: B023
        slack = 2.0**-20 if name == "ulp_error" else 0
        np.testing.assert_allclose(ours(), kept[0], rtol=slack, atol=slack)
        work, large = f"`{name}`, {rows:,} {dtype}", rows > 1000
        yield comparison(work, best(ours, 5), "gmpy2 loop", looped)
        if large:
            yield comparison(f"{work}, first call", first, "gmpy2 loop", looped)
        else:
            best(ours, 500)
            yield comparison(f"{work}, after 500 calls", best(ours, 5), "gmpy2 loop", looped)


@comparisons
def single_cases():
    """Each run is followed by one of the peer, so that a busy moment hits both."""
    compileall.compile_dir(Path(cplxdiag.__file__).parent, quiet=1)  # as installing it does
    for arguments in (
        "--help",
        "div 1+2j 3+4j",
        "div 1e300+1j 1e-300j --explain",
        "compare 1e300+1j 1e-300j",
        "compare 1+3j 1+3j --observed 1-1.66533e-17j",
        "compare --op asin 1e4j --explain",
    ):
        commands = [CPLXDIAG, *arguments.split()], [sys.executable, "-c", IMPORTS]
        ours, peer = np.min(
            [[process(command, 1) for command in commands] for _ in range(20)], axis=0
        )
        yield comparison(f"`{arguments}`", ours, f"`{IMPORTS}`", peer)


@comparisons
def large_commands():
    """The peer's time is that of a few cases, scaled up."""
    everyone = [outcome.model.name for outcome in cplxdiag.compare("div", 1, 1).outcomes]
    looped = mpmath_loop("div", "complex128", everyone, rows=200)
    with tempfile.TemporaryDirectory() as folder:
        for suffix, rows in (("npy", 100), ("npy", 1_000_000), ("csv", 100), ("csv", 100_000)):
            x, y = unit_operands("div", "complex128", rows)
            path, table = Path(folder, f"cases.{suffix}"), np.stack([x, y, x / y], axis=1)
            if suffix == "npy":
                np.save(path, table)
            else:
                np.savetxt(
                    path,
                    table,
                    "%.17g%+.17gj," * 2 + "%.17g%+.17gj",
                    header="x,y,observed",
                    comments="",
                )
            seconds = process([CPLXDIAG, "compare", "--input", path])
            yield comparison(
                f"`compare --input`, {rows:,} rows of .{suffix}",
                seconds,
                "mpmath loop",
                looped * rows,
            )
        for form in ("csv", "jsonl"):
            seconds = process([CPLXDIAG, "compare", "--input", path, "--format", form], 1)
            yield comparison(f"the last, streamed as {form}", seconds, "mpmath loop", looped * rows)
    for arguments, rows in (("-n 1000", 4000), ("", 4_000_000)):
        seconds = process([CPLXDIAG, "sweep", "--op", "lerp", *arguments.split()])
        peer = mpmath_loop("lerp", "complex128", FOUR) * rows
        yield comparison(
            f"`{f'sweep --op lerp {arguments}'.strip()}`", seconds, "mpmath loop", peer
        )
