import cmath
import os
from itertools import product

import numpy as np
import pytest

import cplxdiag
from cplxdiag.backends.registry import choose
from cplxdiag.diagnose.case import evaluate_case
from cplxdiag.ops.registry import OPS
from tests.support import sampled_operands, setting_of, share

DTYPES = ("complex32", "complex64", "complex128")
ROWS = int(os.environ.get("CPLXDIAG_TEST_ROWS", 400)) // 40


def outcome(op, *operands, backend, **options):
    return cplxdiag.compare(op, *operands, backends=backend, explain=True, **options).outcomes[0]


@pytest.mark.parametrize(
    ("op", "operands", "dtype", "backend", "kind", "step"),
    [
        ("div", ("2e38", "0.5+0.5j"), "complex64", "zarch", "overflow", "scaled_numerator.re"),
        ("div", ("0", "1e-36"), "complex64", "default", "underflow", "squared_divisor"),
        ("div", ("1", "1e20"), "complex64", "default", "overflow", "squared_divisor"),
        ("div", ("1", "1e-20"), "complex64", "metal", "overflow", "inverse_square"),
        ("div", ("1e-39", "1e-39"), "complex64", "numpy", "overflow", "inverse"),
        ("div", ("1e-39", "1e-39"), "complex64", "xla", "underflow", None),
        ("div", ("1", "inf"), "complex64", "zarch", "invalid", "scaled_divisor.re"),
        ("div", ("1+3j", "1+3j"), "complex128", "xla", "cancellation", "numerator.im"),
        ("div", ("3.4028235e38", "1.0000001"), "complex64", "torch-mps", None, None),
        ("mul", ("1e20+1e20j", "1e20+1e20j"), "complex64", "default", "overflow", "result.re"),
        ("add", ("1+1j", "inf"), "complex64", "torch-avx2", "invalid", "scaled_y.im"),
        ("lerp", ("0", "1+2j", "0.5"), "complex128", "jiterator-2022", "formula", None),
        ("lerp", ("-3e38", "3e38", "0.25"), "complex64", "default", "overflow", "span.re"),
        ("asin", ("1e4j",), "complex64", "zarch", "cancellation", "log_argument.re"),
        ("acos", ("1+1e-40j",), "complex128", "torch-avx2", "cancellation", "result.re"),
        ("sqrt", ("-1",), "complex128", "libcxx", "cancellation", "result.re"),
        ("abs", ("nan+infj",), "complex64", "textbook", "formula", "squared_modulus"),
        ("rsqrt", ("-infj",), "complex128", "torch-scalar", "invalid", None),
        ("mul", ("inf", "1j"), "complex128", "numpy", "invalid", "result.re"),
        ("atan", ("2j",), "complex64", "zarch", "formula", None),
    ],
)
def test_blames_the_step_that_did_the_damage(op, operands, dtype, backend, kind, step):
    result = outcome(op, *operands, backend=backend, dtype=dtype)
    assert (result.cause and result.cause.kind) == kind
    if step:
        assert result.cause.step == step
        assert step in result.cause.sentence
    assert [s.name for s in result.steps if s.blamed] == ([result.cause.step] if kind else [])


def test_an_exact_zero_shows_no_residue_of_the_working_precision():
    steps = outcome("sqrt", "-1", backend="libcxx").steps
    assert [step.exact for step in steps if step.name == "result.re"] == [0]


def test_a_wrong_sign_and_a_cancellation_are_both_named():
    sentence = outcome("acos", "1e7", backend="rust").cause.sentence
    assert "result.im has the wrong sign" in sentence
    assert "cancels" in sentence


def test_a_wrong_special_case_is_named_by_its_condition():
    result = outcome("acos", "1", backend="torch-mps", dtype="complex64")
    assert result.value == np.float32(np.pi)
    assert "== 1" in result.cause.short
    assert "sets result.re to the constant 3.1415927" in result.cause.sentence


@pytest.mark.parametrize("backend", ["vsx", "default", "metal"])
def test_finds_nothing_wrong_with_a_correct_result(backend):
    assert outcome("div", "2e38", "0.5+0.5j", backend=backend, dtype="complex64").cause is None


def test_an_overflow_that_does_not_reach_the_result_is_shown_but_not_blamed():
    result = outcome("div", "1e-30", "1e30", backend="default", dtype="complex64")
    assert result.cause is None
    assert "overflow" in [step.event for step in result.steps]


def test_a_last_bit_across_the_overflow_threshold_is_rounding():
    # 1/y rounds up, and then the largest float times it is beyond the range.
    largest = np.finfo(np.float32).max
    divisors = np.nextafter(np.float32(1), 0) - np.arange(2000, dtype=np.float32) * 2**-24
    x = (largest * divisors.astype(np.float64)).astype(np.float32)
    got = cplxdiag.emulate("div", x, divisors, backend="numpy")
    row = np.flatnonzero(
        np.isinf(got) & np.isfinite(cplxdiag.correctly_rounded("div", x, divisors))
    )[0]
    assert outcome("div", x[row], divisors[row], backend="numpy").cause.kind == "rounding"


def test_steps_follow_the_branch_taken():
    def expressions(y):
        return {
            step.name: step.expression for step in outcome("div", "1+2j", y, backend="go").steps
        }

    assert expressions("3+1j")["ratio"] == "y.im / y.re"
    assert expressions("1+3j")["ratio"] == "y.re / y.im"


SETTINGS = [
    *product([op.name for op in OPS.values() if op.arithmetic], DTYPES, [False, True]),
    *product(
        ["asin", "acos", "atan", "sgn", "rsqrt", "log1p", "expm1", "pow"],
        ["complex64"],
        [False, True],
    ),
]


@pytest.mark.parametrize(("op", "dtype", "ftz"), share(SETTINGS, 5))
def test_every_failure_gets_a_cause(op, dtype, ftz):
    setting = setting_of(op, dtype, ftz=ftz)
    models = choose(setting, ["all"], complex_alpha=True)
    failures = 0
    for case in np.stack(
        sampled_operands(setting, ROWS * (4 if op == "abs2" else 1)), axis=1
    ).tolist():
        for result in evaluate_case(setting, models, case).outcomes:
            if result.score.status.is_failure:
                failures += 1
                assert result.cause, (result.model.name, case)
                # These formulas are identities, so exact arithmetic would have been right.
                if (
                    OPS[op].arithmetic
                    and result.model.name != "jiterator-2022"
                    and all(map(cmath.isfinite, case))
                ):
                    divides_by_zero = op in ("div", "reciprocal") and case[-1] == 0
                    assert divides_by_zero or result.cause.kind not in ("formula", "invalid"), (
                        result.model.name,
                        case,
                    )
    assert failures or op not in ("div", "asin", "lerp")


@pytest.mark.parametrize(
    ("z", "texts"), [("1e4+2j", ["<-1e1500", ">1e1500"]), ("-1e4+2j", [">-1e-1500", "<1e-1500"])]
)
def test_an_astronomical_step_is_given_as_a_bound(z, texts):
    (result,) = cplxdiag.as_json(cplxdiag.compare("exp", z, backends="zarch", explain=True))[
        "results"
    ]
    assert [step["exact"] for step in result["steps"]] == texts


def test_a_rounding_that_only_chose_a_branch_is_not_blamed_for_a_nan():
    cause = outcome("log1p", "0.1+infj", backend="torch-scalar").cause
    assert cause.kind == "invalid"
    assert "makes a NaN" in cause.sentence


def test_a_constants_exact_value_does_not_depend_on_the_other_backends():
    def scaled(z):
        return z.times(0.6931471805599453)

    alone, beside = (
        cplxdiag.compare("exp2", 1, formulas=[scaled], backends=names, explain=True).outcomes[-1]
        for names in ("scaled", "zarch,scaled")
    )
    assert alone.steps == beside.steps


def test_a_library_call_rounds_to_binary16():
    def modulus(z):
        return cplxdiag.Complex(cplxdiag.hypot(*z), 0)

    result = outcome("abs", 1 + 1j, backend="modulus", formulas=[modulus], dtype="complex32")
    assert (result.value, round(result.score.ulp, 3)) == (1.4140625, 0.155)


def test_exact_exponentials_keep_their_size_however_large():
    def quotient(z):
        return cplxdiag.Complex(cplxdiag.libm("exp", z.re) / cplxdiag.libm("exp", z.re - 1), 0)

    result = outcome("tanh", 1e6, backend="quotient", formulas=[quotient])
    assert float(result.steps[-2].exact) == pytest.approx(cmath.e, rel=1e-15)
