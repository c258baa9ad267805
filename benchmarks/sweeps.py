"""Sweeps and searches, for each sample, start-up aside."""

from functools import cache

import cplxdiag
from benchmarks.peers.c_loops import FOUR, nanoseconds
from benchmarks.timing import best, comparison, comparisons, duration, mpmath_loop

DTYPES = ("complex64", "complex128")
DISTRIBUTIONS = ("unit", "wide", "cancel", "edge")


@cache
def per_sample(op, dtype, dist, samples, engine="compiled", jobs=1, **options):
    """The first run compiles, and the best one counts."""

    def run():
        sampling = {"dtype": dtype, "dist": dist, "samples": samples, "seed": 11}
        cplxdiag.run_sweep(op, engine=engine, jobs=jobs, advice=False, **sampling, **options)

    return best(run) / samples


def headline(dtype, jobs=1):
    return per_sample("div", dtype, "unit", 100_000_000, jobs=jobs)


@comparisons
def main_job():
    for dtype in DTYPES:
        work, looped = f"div {dtype}", mpmath_loop("div", dtype, FOUR)
        mpc = nanoseconds("mpc_loop", dtype, 500_000) / 1e9
        yield comparison(work, headline(dtype), "C loop over MPC", mpc)
        if dtype == "complex64":
            expert = nanoseconds("expert_loop", dtype, 100_000_000) / 1e9
            yield comparison(work, headline(dtype), "expert's C", expert)
        yield comparison(work, headline(dtype), "mpmath loop", looped)
        yield comparison(f"{work}, two threads", headline(dtype, jobs=2), "one", headline(dtype))
        on_numpy = per_sample("div", dtype, "unit", 2_000_000, "numpy")
        yield comparison(f"{work}, NumPy engine", on_numpy, "mpmath loop", looped)


@comparisons
def distributions():
    for op in ("div", "mul", "lerp"):
        for dtype in DTYPES:
            for dist in DISTRIBUTIONS[op == "div" :]:
                seconds = per_sample(op, dtype, dist, 20_000_000)
                yield comparison(f"{op} {dtype} {dist}", seconds, "div, unit", headline(dtype))


@comparisons
def other_ops():
    """All four distributions, as a sweep runs them, and the slowest. The peer gets only `unit`."""
    runs = [(op, "complex32", 5_000_000) for op in ("div", "lerp")]
    runs += [(op, dtype, 5_000_000) for op in ("add", "reciprocal") for dtype in DTYPES]
    for op, dtype, samples in runs:
        times = {dist: per_sample(op, dtype, dist, samples) for dist in DISTRIBUTIONS}
        slowest = max(times, key=times.get)
        looped = mpmath_loop(op, dtype, FOUR if op in ("div", "lerp") else ["zarch"])
        work = f"{op} {dtype} (slowest: {slowest}, {duration(times[slowest])})"
        yield comparison(work, sum(times.values()) / len(times), "mpmath loop", looped)


@comparisons
def expressions():
    """Five operators beside div, with one backend."""
    text = "(a*b + c)/(d - e)*a"
    for dtype in DTYPES:
        for dist in DISTRIBUTIONS:
            samples = 2_000_000 if dist == "edge" else 5_000_000
            seconds = per_sample(text, dtype, dist, samples, backends="numpy")
            division = per_sample("div", dtype, dist, 5_000_000, backends="numpy")
            yield comparison(f"`{text}` {dtype} {dist}", seconds, "div", division)


@comparisons
def search():
    for dtype in DTYPES:
        for budget in (1_000_000, 100_000_000):

            def run(dtype=dtype, budget=budget):
                options = {"dtype": dtype, "dist": "unit", "backends": "default", "advice": False}
                cplxdiag.run_sweep("mul", samples=1000, search=True, budget=budget, **options)

            looped = mpmath_loop("mul", dtype, ["default"])
            yield comparison(
                f"mul {dtype}, budget {budget:.0e}", best(run) / budget, "mpmath loop", looped
            )
