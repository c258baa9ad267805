"""The pasted assertion is run, as it is printed, on operands that the advice never saw.

With CPLXDIAG_TEST_ROWS set, this covers every op, distinct formula and dtype, with three seeds.
"""

import os
from functools import cache

import numpy
import pytest

import cplxdiag
from cplxdiag import libm
from cplxdiag.ops.registry import OPS
from tests.support import cli
from tests.sweep.unseen_operands import unseen_operands

ROWS = int(os.environ.get("CPLXDIAG_TEST_ROWS", 0))
EVERY = [
    (op, dtype, "all")
    for op in OPS
    for dtype in ("complex32", "complex64", "complex128")
    if OPS[op].arithmetic or dtype != "complex32"
]
SOME = [
    ("acos", "complex64", "torch-avx2"),
    ("asin", "complex64", "zarch"),
    ("sub", "complex32", "torch-avx2"),
    ("mul", "complex64", "xla"),
]


def advice_by_formula(op, dtype, backends, seed):
    sweep = cplxdiag.run_sweep(op, dtype=dtype, backends=backends, samples=2000, seed=seed, jobs=1)
    distinct = {model.formula: model.name for model in sweep.plan.models}.values()
    return [advice for advice in cplxdiag.as_json(sweep)["advice"] if advice["backend"] in distinct]


@pytest.mark.parametrize(("op", "dtype", "backends"), EVERY if ROWS else SOME)
def test_the_assertion_passes_everywhere_in_the_range_for_any_seed(op, dtype, backends):
    by_seed = [advice_by_formula(op, dtype, backends, seed) for seed in range(3 if ROWS else 1)]
    assert by_seed[0]
    for of_one_formula in zip(*by_seed, strict=True):
        assert len({advice["obstacle"] for advice in of_one_formula}) == 1
        if case := of_one_formula[0].get("counterexample"):
            assert backends == "all"
            assert case["status"] not in ("correct", "inexact")
            continue
        for key in ("rtol", "atol"):
            tolerances = [advice[key] for advice in of_one_formula]
            assert max(tolerances) <= 4 * min(tolerances)
        for seed, advice in enumerate(of_one_formula):
            operands = unseen_operands(
                advice["range"], advice["zero_parts"], dtype, ROWS or 9000, seed
            )
            actual = cplxdiag.emulate(
                op, *operands.values(), backend=advice["backend"], dtype=dtype
            )
            expected = cplxdiag.correctly_rounded(op, *operands.values(), dtype=dtype)
            names = {"numpy": numpy, "actual": actual, "expected": expected, **operands}
            exec(advice["code"]["numpy"], names)


def test_a_range_leaves_out_the_circle_on_which_log1p_takes_a_shortcut():
    z = numpy.complex64(-1.7731335e-8 + 0.00018831535j)
    advice = advised("--op log1p --dtype complex64 -b torch-cuda")
    error = abs(
        cplxdiag.emulate("log1p", z, backend="torch-cuda") - cplxdiag.correctly_rounded("log1p", z)
    )
    assert advice["range"]["z"]["low"] > -z.real or error <= advice["atol"]


@cache
def advised(command):
    (advice,) = cli(f"sweep {command} -n 100 --jobs 1 --json").json["advice"]
    return advice


def passes(library, advice, **arrays):
    if library == "torch":
        module = pytest.importorskip("torch")
        arrays = {name: module.from_numpy(array) for name, array in arrays.items()}
    try:
        exec(advice["code"][library], {library: pytest.importorskip(library), **arrays})
    except AssertionError:
        return False
    return True


@pytest.mark.parametrize(
    ("op", "backend", "z"),
    [("acos", "torch-avx2", 0.9999999999999998), ("asin", "zarch", 1.00000001)],
)
def test_the_assertion_passes_beside_a_branch_point(op, backend, z):
    advice, z = advised(f"--op {op} -b {backend}"), numpy.array([z], complex)
    actual, expected = cplxdiag.emulate(op, z, backend=backend), cplxdiag.correctly_rounded(op, z)
    assert advice["range"]["z"]["low"] < 1e-6 < 10 < advice["range"]["z"]["high"]
    assert advice["rtol"] < 1e-11
    assert passes("numpy", advice, actual=actual, expected=expected)


@pytest.mark.parametrize("library", ["numpy", "torch"])
@pytest.mark.parametrize("op", ["lerp", "add", "mul", "abs"])
def test_one_wrong_element_fails_whatever_its_neighbours(op, library):
    advice = advised(f"--op {op} --dtype complex64 -b torch-avx2")
    random, operands = numpy.random.default_rng(0), {}
    for name, span in advice["range"].items():
        parts = 2 ** random.uniform(*numpy.log2([span["low"], span["high"]]), (60, 2))
        parts[0] = span["high"] * random.uniform(0.5, 1, 2)
        operands[name] = parts.astype(numpy.float32).view(numpy.complex64).ravel()
    expected = cplxdiag.correctly_rounded(op, *operands.values())
    actual = cplxdiag.emulate(op, *operands.values(), backend="torch-avx2")
    assert passes(library, advice, actual=actual, expected=expected, **operands)
    wrong = [(row, 0) for row in numpy.flatnonzero(abs(expected) > 1e-38)]
    for row, value in [*wrong, (1, numpy.nan), (0, numpy.inf)]:
        spoilt = actual.copy()
        spoilt[row] = value
        assert not passes(library, advice, actual=spoilt, expected=expected, **operands)


def log_with_a_wrong_pole(z):
    logarithm = libm("log", cplxdiag.Complex(z.re + 1, z.im))
    return cplxdiag.Complex(logarithm.re, logarithm.im + 0 * logarithm.re)


@pytest.mark.parametrize("library", ["numpy", "torch"])
@pytest.mark.parametrize("backend", ["torch-scalar", "log_with_a_wrong_pole"])
def test_a_pole_is_checked_where_the_formula_is_right_there(library, backend):
    options = {"dtype": "complex64", "samples": 100, "jobs": 1, "formulas": [log_with_a_wrong_pole]}
    record = cplxdiag.as_json(cplxdiag.run_sweep("log1p", backends=backend, **options))
    advice = next(advice for advice in record["advice"] if advice["backend"] == backend)
    expected = cplxdiag.correctly_rounded("log1p", numpy.array([-1, 0.5], numpy.complex64))
    without_pole, skipped = numpy.nan_to_num(expected), backend != "torch-scalar"
    assert advice["skips_poles"] == skipped
    assert passes(library, advice, actual=expected, expected=expected)
    assert passes(library, advice, actual=without_pole, expected=expected) == skipped
    assert not passes(library, advice, actual=expected + 1e-3, expected=expected)


def test_advice_is_the_same_whatever_the_seed_or_the_order_of_the_chunks():
    options = {"dtype": "complex64", "backends": "vsx", "samples": 99}
    first, second, third = (
        cplxdiag.run_sweep("mul", seed=seed, jobs=jobs, **options).advice["vsx"]
        for seed, jobs in ((0, 1), (0, 4), (1, 1))
    )
    assert first == second
    assert first.ranges == third.ranges
    assert first.tolerance.rtol == pytest.approx(third.tolerance.rtol, rel=0.1)


def test_a_range_stops_short_of_a_pole_that_spoils_the_formula():
    advice = advised("--op sigmoid --dtype complex64 -b torch-scalar")
    assert 2 <= advice["range"]["z"]["high"] < numpy.pi
    assert advice["rtol"] < 100 * 2.0**-24


@pytest.mark.parametrize(
    ("options", "obstacle", "words"),
    [
        ("--op mul -b accurate --range 1e25:1e30", "overflow", "the exact results overflow here"),
        ("--op add -b torch-avx2 --range 1e-44:1e-40", "underflow", "terms underflow here"),
        ("--op 'x/(y-y)' -b gcc", "undefined", "no finite result is defined"),
        ("--op atan -b zarch", "axes", "--range that starts above 0"),
    ],
)
def test_a_range_with_no_advice_is_told_why(options, obstacle, words):
    advice = advised(f"{options} --dtype complex64")
    assert (advice["obstacle"], advice["range"]) == (obstacle, None)
    assert (advice["counterexample"] is not None) == (obstacle == "axes")
    text = cli(f"sweep {options} --dtype complex64 -n 100 --jobs 1").out
    assert words in text
    assert ("no tolerance helps" in text) == (obstacle == "axes")
