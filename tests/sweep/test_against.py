"""sweep --against."""

import csv
import os
import shlex
from collections import Counter
from fractions import Fraction

import numpy
import pytest

import cplxdiag
from cplxdiag.reference.batch import exact_scores
from cplxdiag.sweep.sampling.distributions import samples_at
from tests.kernels.toolchain import needs_toolchain
from tests.support import ROOT, by_backend, cli, needs_compiler
from tests.sweep.unseen_operands import unseen_operands

ROWS = int(os.environ.get("CPLXDIAG_TEST_ROWS", 0))
QUICK = "--no-advice --jobs 1 --engine numpy"


def judged(record):
    return [result["against"] for result in record["results"] if "against" in result]


def squared_error(x, y, got):
    a, b, c, d, re, im = map(Fraction, map(float, (*parts(x), *parts(y), *parts(got))))
    norm = c * c + d * d
    return (re - (a * c + b * d) / norm) ** 2 + (im - (b * c - a * d) / norm) ** 2


def parts(z):
    return z.real, z.imag


@pytest.mark.parametrize("dtype", ["complex32", "complex64", "complex128"])
def test_counts_are_those_of_exact_rationals(dtype):
    rows = ROWS or 400
    sweep = cplxdiag.run_sweep(
        backends="gcc-limited", against="numpy", dtype=dtype, samples=rows, advice=False,
        dist="unit,wide,cancel", engine="numpy", jobs=1,
    )  # fmt: skip
    for dist, counts in sweep.against.judgements["gcc-limited"].counts.items():
        x, y = samples_at(sweep.plan.sampler, dist, 0, numpy.arange(rows))
        values = [
            cplxdiag.emulate("div", x, y, backend=b, dtype=dtype) for b in ("gcc-limited", "numpy")
        ]
        new, old = exact_scores(sweep.plan.setting, [x, y], values)
        wanted, right = Counter(), cplxdiag.correctly_rounded("div", x, y, dtype=dtype)
        for row in range(rows):
            if new.failed[row] or old.failed[row]:
                keys = [int(s.status[row]) * bool(s.failed[row]) for s in (new, old)]
                wanted["new_failures"] += not old.failed[row]
                wanted["fixed_failures"] += not new.failed[row]
            elif numpy.isfinite([v[row] for v in values]).all() and y[row]:
                misrounded = [
                    numpy.not_equal(parts(v[row]), parts(right[row])).sum() for v in values
                ]
                errors = [squared_error(x[row], y[row], v[row]) for v in values]
                keys = list(zip(errors, misrounded, strict=True))
            else:
                keys = [s.ulp[row] for s in (new, old)]
            wanted["worse" if keys[0] > keys[1] else "better" if keys[0] < keys[1] else "same"] += 1
        assert {name: getattr(counts, name) for name in wanted} == wanted, dist


@needs_compiler
def test_any_engine_and_any_jobs_give_the_same_and_the_counts_add_up():
    command = "sweep -b gcc-limited --against numpy -n 33000 --dist edge --json"
    first, second = (cli(command, *w).json for w in (QUICK.split(), ["--no-advice", "--jobs", 2]))
    assert judged(first) == judged(second)
    (counts,), results = judged(first), by_backend(first)
    assert counts["same"] + counts["better"] + counts["worse"] == 33000
    new, old = (
        sum(
            n
            for status, n in results[name]["status"].items()
            if status.startswith(("false", "ina"))
        )
        for name in ("gcc-limited", "numpy")
    )
    assert counts["new_failures"] - counts["fixed_failures"] == new - old > 0
    assert "against" not in results["numpy"]


def test_regressions_are_short_and_replay():
    record = cli(
        f"sweep -b gcc-limited --against numpy -n 500 --dist unit,wide {QUICK} --json"
    ).json
    assert record["against"]["verdicts"][0]["verdict"] in ("worse", "mixed")
    cases = [case for counts in judged(record) for case in counts["cases"]]
    assert {case["new_failure"] for case in cases} == {True, False}
    for case in cases:
        shown = by_backend(cli(case["command"], "--json").json)
        assert shown["gcc-limited"]["value"] == case["value"]
        assert shown["numpy"]["value"] == case["against"]["value"]
        if case["new_failure"]:
            assert case["cause"]
            assert sum(map(len, shlex.split(case["command"])[2:4])) < 30
        else:
            assert case["rel_u"] > case["against"]["rel_u"]


def test_a_search_finds_the_failure_that_the_samples_missed():
    record = cli(
        f"sweep -b gcc-limited --against accurate -n 1 --dist wide --range 1:1e155 {QUICK} --json"
    ).json
    (counts,) = judged(record)
    assert counts["new_failures"] == 0
    assert counts["cases"][0]["new_failure"]
    assert "a search found one" in record["against"]["verdicts"][0]["sentence"]


def test_ill_conditioned_cases_are_no_regressions():
    command = "sweep --op add -b torch-scalar --against accurate -n 2000 --dist cancel --range 1:9"
    record = cli(f"{command} {QUICK} --json").json
    assert by_backend(record)["torch-scalar"]["ill_conditioned"] > 0
    (counts,) = judged(record)
    assert counts["new_failures"] == 0
    assert not any(case["ill_conditioned"] or case["new_failure"] for case in counts["cases"])


def test_live_code_with_the_same_bits_is_called_identical():
    sweep = cplxdiag.run_sweep(
        "x+y",
        live=numpy.add,
        against="numpy",
        samples=100,
        dist="edge",
        advice=False,
        engine="numpy",
    )
    record = cplxdiag.as_json(sweep)
    (counts,) = judged(record)
    assert (counts["identical"], counts["max_difference_u"], counts["cases"]) == (100, 0, [])
    assert record["against"]["verdicts"][0]["verdict"] == "identical"


@pytest.mark.parametrize("old", ["old.py", "old.py:f"])
def test_two_functions_with_one_name(tmp_path, monkeypatch, old):
    monkeypatch.chdir(tmp_path)
    for name, body in (("old", "x.re + y.re"), ("new", "x.re + y.re + 1 - 1")):
        (tmp_path / f"{name}.py").write_text(
            f"from cplxdiag import Complex\ndef f(x, y):\n    return Complex({body}, x.im + y.im)\n"
        )
    command = f"sweep --op x+y --formula new.py:f --formula old.py:f -n 200 --dist unit {QUICK}"
    text = cli(command, "--against", old).out
    assert text.split("\n")[1].startswith("new.py:f is worse than old.py:f.")
    rows = list(csv.DictReader(cli(command, "--against", old, "--format", "csv").out.splitlines()))
    assert [(row["backend"], row["better"]) for row in rows] == [("f", "0"), ("my-f", "")]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("-b numpy --against numpy", "needs another row"),
        ("--against nunpy", "Did you mean 'numpy'"),
        ("--against old.cpp:f", "give that code to --formula"),
        ("--against numpy --scheduler nowhere", "drop --scheduler"),
    ],
)
def test_refusals(words, message):
    run = cli(f"sweep {words}")
    assert run.status == 2
    assert message in run.err


SOME = [
    ("div", "complex64", "gcc-limited", "numpy"),
    ("lerp", "complex64", "torch-cuda", "torch-avx2"),
]
MORE = [
    (op, dtype, "torch-cuda", "torch-avx2")
    for op in ("div", "mul", "add", "sqrt", "exp", "log", "log1p", "tanh", "sigmoid", "pow")
    for dtype in ("complex64", "complex128")
]


@pytest.mark.parametrize(("op", "dtype", "new", "old"), SOME + MORE * bool(ROWS))
def test_the_tolerance_between_two_holds_on_unseen_operands(op, dtype, new, old):
    record = cli(
        f"sweep --op {op} --dtype {dtype} -b {new} --against {old} -n 100 --dist unit --json"
    ).json
    advice = record["against"]["verdicts"][0]["advice"]

    def results(ranges):
        operands = unseen_operands(ranges, advice["zero_parts"], dtype, ROWS or 9000, 1)
        values = (
            cplxdiag.emulate(op, *operands.values(), backend=b, dtype=dtype) for b in (new, old)
        )
        return operands | dict(zip(("actual", "expected"), values, strict=True))

    arrays = results(advice["range"])
    exec(advice["code"]["numpy"], {"numpy": numpy, **arrays})
    if op == "div":
        with pytest.raises(AssertionError):
            exec(
                advice["code"]["numpy"],
                {"numpy": numpy, **arrays, "actual": arrays["actual"] * 1.00001},
            )

    if override := advice["tolerance_override"]:
        names = {"torch": numpy, "tol": dict, "toleranceOverride": dict}
        tolerance = eval(override.removeprefix("@"), names)[getattr(numpy, dtype)]
        small = results(
            {n: span | {"high": min(span["high"], 9)} for n, span in advice["range"].items()}
        )
        numpy.testing.assert_allclose(small["actual"], small["expected"], **tolerance)
    else:
        assert advice["skips_poles"]


@needs_toolchain
def test_every_command_for_two_source_files_replays(monkeypatch):
    monkeypatch.chdir(ROOT / "examples" / "pull-request")
    rows = "--formula old.cpp:divide --formula new.cpp:divide --against old.cpp"
    record = cli(f"sweep {rows} -n 50 --dist wide {QUICK} --json").json
    new = by_backend(record)["my-divide"]
    for case in (new["against"]["cases"][0], new["worst"]["rel_u"]):
        values = [result["value"] for result in cli(case["command"], "--json").json["results"]]
        assert case["value"] in values
