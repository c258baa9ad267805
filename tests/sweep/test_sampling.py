import gc
import subprocess
import sys
import weakref

import numpy as np
import pytest

import cplxdiag
from cplxdiag.diagnose.results import emulated
from cplxdiag.formats.arrays import parts
from cplxdiag.reference.batch import exact_scores
from cplxdiag.reference.status import Status
from cplxdiag.sweep.chunks import scoring_loop
from cplxdiag.sweep.sampling.distributions import DISTRIBUTIONS, samples_at
from tests.support import ROOT, cli, needs_compiler, share


def drawn(sweep, dist):
    plan = sweep.plan
    return samples_at(scoring_loop(plan).operands, dist, plan.seed, np.arange(plan.samples))


@pytest.mark.parametrize(
    ("op", "dtype"),
    [("div", "complex64"), ("lerp", "complex128"), ("mul", "complex32"), ("asin", "complex64")],
)
def test_statistics_are_those_of_the_oracle(op, dtype):
    sweep = cplxdiag.run_sweep(op, dtype=dtype, samples=1501, backends="zarch", advice=False)
    for result in sweep.results:
        operands = drawn(sweep, result.dist)
        setting = sweep.plan.setting
        (truth,) = exact_scores(setting, operands, emulated(setting, [result.model], operands))
        assert (
            list(result.status.values())
            == np.bincount(truth.status, minlength=len(Status)).tolist()
        )
        assert result.nonzero_parts == truth.nonzero_part.sum()
        finite = np.isfinite(truth.rel_u)
        for errors, values in (
            (result.rel_u, truth.rel_u[finite]),
            (result.ulp, truth.ulp[finite & ~truth.nonzero_part]),
        ):
            percentiles = np.percentile(values, [50, 99], method="inverted_cdf")
            assert errors[:2] == pytest.approx(percentiles, rel=0.05, abs=2**-20)
            assert errors.max == pytest.approx(values.max(), rel=2**-20)
        firsts = {
            s.label: int((truth.status == s).argmax())
            for s in Status
            if s.is_failure and s in truth.status
        }
        assert {
            label: case.row for label, case in result.worst.items() if label not in ("ulp", "rel_u")
        } == firsts


@needs_compiler
@pytest.mark.parametrize(
    "options",
    share(
        [
            "--op div --dtype complex64 -n 150001",
            "--op div -n 70001",
            "--op lerp --dtype complex32 -n 70001 --range 1e-3:100 --fix weight=0.3",
            "--op add -b all --ftz --dtype complex64 -n 20001",
            "--op atan --dtype complex64 -n 5001",
            "--op log -n 300",
            "--op mul -b vsx -n 1000 --search --budget 1e5 --dtype complex64",
        ],
        3,
    ),
)
def test_engine_and_jobs_change_nothing(options):
    first, *others = (
        cli(f"sweep {options} --seed 5 --engine {engine} --jobs {jobs} --json --no-advice").json
        for engine, jobs in (("compiled", 1), ("numpy", 3), ("compiled", 2))
    )
    assert first["engine"] == "compiled"
    assert all(other["results"] == first["results"] for other in others)


def test_another_seed_gives_other_samples():
    first, second = (
        cli(f"sweep -n 100 --dist unit --seed {seed} --json --no-advice").json for seed in (1, -1)
    )
    assert first["results"] != second["results"]


@pytest.mark.parametrize(
    "options",
    [
        "--op div -n 20000",
        "--op lerp --dtype complex32 --scalar -b torch-cuda -n 20000",
        "--op mul --dtype complex64 --ftz --opmath -n 20000",
        "--op acos -n 200",
    ],
)
def test_replay_commands_print_the_reported_figures(options):
    results = cli(f"sweep {options} --json --no-advice").json["results"]
    for result in results:
        for label, case in result["worst"].items():
            (replayed,) = cli(case["command"], "--json").json["results"]
            assert replayed["backend"] == result["backend"]
            figures = {"ulp": replayed["ulp"]["max"], "rel_u": replayed["rel_u"]}
            assert figures.get(label, replayed["status"]) == (
                result[label]["max"] if label in figures else label
            )


@pytest.mark.parametrize("dtype", ["complex32", "complex64", "complex128"])
def test_distributions_cover_what_they_promise(dtype):
    sweep = cplxdiag.run_sweep("lerp", dtype=dtype, samples=50_000, backends="vsx", advice=False)
    fmt = sweep.plan.setting.fmt
    unit, wide, cancel, edge = (
        np.stack(drawn(sweep, name)).astype(complex) for name in DISTRIBUTIONS
    )
    assert np.percentile(parts(unit), [0, 25, 50, 75, 100]) == pytest.approx(
        [-1, -0.5, 0, 0.5, 1], abs=0.01
    )
    assert abs(np.corrcoef(parts(unit).transpose(0, 2, 1).reshape(6, -1)) - np.eye(6)).max() < 0.02
    exponents = np.frexp(parts(wide))[1] - 1
    assert set(np.unique(exponents)) == set(range(fmt.etiny, fmt.emax + 1))
    start, end, weight = cancel
    assert np.mean(abs(start + weight * (end - start)) < abs(start) / 100) > 0.05
    assert all(np.mean(abs(abs(weight) - size) < 8 * fmt.u) > 0.01 for size in (0, 0.5, 1))
    assert {0, fmt.smallest, fmt.smallest_normal, fmt.largest, np.inf} <= set(
        abs(parts(edge)).ravel()
    )
    assert np.isnan(edge).any()


def test_ranges_and_fixed_operands_hold_in_every_distribution():
    ranges = {"*": (1e-3, 1e5), "end": ("2", "3")}
    sweep = cplxdiag.run_sweep(
        "lerp",
        dtype="complex64",
        samples=20_000,
        ranges=ranges,
        fix={"weight": "0.3"},
        advice=False,
    )
    for name in DISTRIBUTIONS:
        start, end, weight = drawn(sweep, name)
        assert 1e-3 <= float(abs(parts(start)).min()) < float(abs(parts(start)).max()) <= 1e5
        assert 2 <= abs(parts(end)).min() < 2.01 < 2.99 < abs(parts(end)).max() <= 3
        assert (weight == np.complex64(0.3)).all()


def test_exhaustive_rows_are_all_the_bit_patterns():
    def stop(stage, done, total):
        assert total == 2**32
        raise KeyboardInterrupt

    sweep = cplxdiag.run_sweep("reciprocal", dtype="complex32", exhaustive=True, progress=stop)
    assert sweep.partial
    assert not sweep.proven
    finished = sweep._replace(partial=False)
    assert finished.proven
    assert [cplxdiag.as_json(each)["maxima"] for each in (sweep, finished)] == [
        "observed",
        "proven",
    ]
    rows = np.random.default_rng(0).integers(0, 2**32, 100_000)
    (z,) = samples_at(scoring_loop(sweep.plan).operands, "exhaustive", 0, rows)
    wanted = np.stack([rows >> 16, rows], axis=1).astype(np.uint16).view(np.float16)
    assert np.array_equal(parts(z), wanted, equal_nan=True)
    assert (np.signbit(parts(z)) == np.signbit(wanted))[~np.isnan(wanted)].all()


@needs_compiler
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_memory_does_not_grow_with_the_samples():
    """A fifth of a byte kept for each sample would show."""
    script = """
import cplxdiag

def sweep(**options):
    cplxdiag.run_sweep(jobs=2, **options)
    print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])

for samples in (2e7, 1.2e8):
    sweep(samples=samples, backends="vsx", dist="unit", dtype="complex64", advice=False)
sweep(samples=5e6)
"""
    output = subprocess.check_output([sys.executable, "-c", script], text=True, cwd=ROOT)
    few, many, whole = (int(kilobytes) / 1024 for kilobytes in output.split())
    assert many < few + 20
    assert whole < 300


def test_sweeps_in_a_loop_let_go_of_their_programs():
    options = {"samples": 1, "backends": "vsx", "dist": "unit", "engine": "numpy", "advice": False}
    programs = [
        weakref.ref(scoring_loop(cplxdiag.run_sweep("mul", fix={"y": y}, **options).plan).program())
        for y in range(3, 13)
    ]
    gc.collect()
    assert [program() is None for program in programs[:2]] == [True, True]
