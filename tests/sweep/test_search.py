import math

import numpy as np
import pytest

import cplxdiag
from cplxdiag.formats.arrays import as_arrays
from cplxdiag.sweep.sampling.distributions import samples_at
from tests.support import by_backend, cli, needs_compiler, number


@needs_compiler
@pytest.mark.parametrize(
    ("dtype", "backend", "reached", "bound"),
    [("complex128", "default", 2.22, math.sqrt(5)), ("complex64", "vsx", 1.99, 2)],
)
def test_search_nears_the_proven_bound_of_a_product(dtype, backend, reached, bound):
    sweep = cplxdiag.run_sweep(
        "mul", dtype=dtype, dist="unit", backends=backend, search=True, advice=False
    )
    (result,) = sweep.results
    assert reached <= result.rel_u.max <= bound
    assert result.samples == sum(result.status.values()) == 1_000_000
    for z in result.worst["rel_u"].operands:
        assert (
            sweep.plan.setting.fmt.u
            <= min(abs(z.real), abs(z.imag))
            <= max(abs(z.real), abs(z.imag))
            <= 1
        )


@pytest.mark.parametrize("seed", range(10))
def test_only_fails_finds_where_zarch_alone_fails(seed):
    record = cli(
        f"sweep --dtype complex64 --only-fails zarch --seed {seed} --no-advice --json"
    ).json
    examples = [
        case
        for result in record["results"]
        for label, case in result["worst"].items()
        if result["backend"] == "zarch" and label not in ("ulp", "rel_u")
    ]
    assert examples
    assert [case["inputs"] for case in examples] == [
        case["inputs"] for case in record["only_fails"]["cases"]
    ]
    for case in record["only_fails"]["cases"]:
        replayed = by_backend(cli(case["command"], "--json").json)
        assert [
            name
            for name, result in replayed.items()
            if result["status"] not in ("correct", "inexact")
        ] == ["zarch"]
    assert min(len("".join(case["command"].split()[2:4])) for case in examples) <= 20


def test_only_fails_opens_with_its_answer():
    options = "--dtype complex64 -n 100 --budget 1e4 --no-advice"
    nothing = cli(f"sweep -b default,gcc --only-fails gcc {options}").out
    assert nothing.splitlines()[1] == "No case was found in which gcc alone fails."
    assert "No such case" in nothing
    found = cli(f"sweep -b default,gcc --only-fails default {options}").out
    assert found.splitlines()[1].startswith("default alone fails in some cases")


def test_search_and_shrinking_stay_in_the_range():
    record = cli(
        "sweep --dtype complex64 -b default --range 1e15:1e25 --search --budget 1e5 -n 1e3 --json"
    ).json
    cases = [case for result in record["results"] for case in result["worst"].values()]
    assert "false-nan" in [case["status"] for case in cases]
    for z in (number(z) for case in cases for z in case["inputs"]):
        assert 1e15 <= min(abs(z.real), abs(z.imag)) <= max(abs(z.real), abs(z.imag)) <= 1e25


@pytest.mark.parametrize("dtype", ["complex64", "complex128"])
@pytest.mark.parametrize(
    ("op", "suspect", "other"),
    [("mul", "gcc-limited", "gcc"), ("mul", "gcc", "gcc-limited"), ("div", "gcc-fortran", "numpy")],
)
def test_only_fails_finds_a_case_in_each_distribution_whose_samples_hold_one(
    op, dtype, suspect, other
):
    options = {"dtype": dtype, "backends": [suspect, other], "samples": 40_000, "advice": False}
    sweep = cplxdiag.run_sweep(op, only_fails=suspect, budget=1, engine="numpy", **options)
    plan = sweep.plan
    for result in sweep.results[:4]:
        rows = np.arange(plan.samples)
        operands = samples_at(plan.sampler, result.dist, plan.seed, rows)
        own, others = plan.scores(plan.formulas, operands)
        cases = [case for label, case in result.worst.items() if label not in ("ulp", "rel_u")]
        assert cases or not (own.failed & ~others.failed).any()
        for case in cases:
            own, others = plan.scores(plan.formulas, as_arrays(case.operands, plan.setting.fmt))
            assert (own.failed[0], others.failed[0]) == (True, False)


def test_only_fails_finds_a_case_that_needs_an_infinite_operand():
    command = "sweep --op mul --dtype complex64 -b gcc,gcc-limited --only-fails gcc-limited"
    cases = cli(command, "-n", "1e4", "--dist", "edge", "--no-advice", "--json").json["only_fails"]
    replayed = by_backend(cli(cases["cases"][0]["command"], "--json").json)
    assert [replayed[name]["status"] for name in ("gcc", "gcc-limited")] == ["correct", "false-nan"]


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ("--budget 1e4", "--search"),
        ("--live numpy --jobs 2", "one job"),
        ("--scheduler nowhere --jobs 2", "only for a search"),
        ("--op reciprocal --dtype complex32 --exhaustive --seed 0", "--seed"),
        ("--range 1:2 --range x=1:3 --fix y=2", "no operand"),
        ("--map --format csv", "--json"),
        ("--axes x,y --format csv", "--json"),
        ("--only-fails zarch --format csv", "--json"),
    ],
)
def test_an_option_that_would_go_unused_is_refused(options, named):
    run = cli(f"sweep {options}")
    assert (run.status, run.out) == (2, "")
    assert named in run.err
