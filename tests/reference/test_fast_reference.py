"""A quick share of the fast reference's promise, and which rows it decides without the oracle."""

import os

import numpy as np
import pytest

from cplxdiag.engines.selection import build, can_compile
from cplxdiag.formats.floats import BINARY64, DTYPES, format_of
from cplxdiag.graph.nodes import uses
from cplxdiag.graph.primitives import Primitive
from cplxdiag.graph.sinks import store
from cplxdiag.ops.registry import OPS, op_named
from cplxdiag.ops.setting import Setting
from cplxdiag.reference import batch
from cplxdiag.reference.fast.measure import fast_reference
from cplxdiag.reference.status import Status
from cplxdiag.reference.stored import StoredReference
from tests.reference.hard_operands import hard_operands
from tests.reference.promise import check_promise
from tests.support import columns, needs_compiler, sampled_operands, setting_of

ROWS = int(os.environ.get("CPLXDIAG_TEST_ROWS", 400))
ARITHMETIC = [op.name for op in OPS.values() if op.arithmetic]
FUNCTIONS = [op.name for op in OPS.values() if not op.arithmetic]


@pytest.mark.parametrize("dtype", ["complex32", "complex64", "complex128"])
@pytest.mark.parametrize("op", ARITHMETIC)
def test_arithmetic_ops(op, dtype):
    setting, engines = setting_of(op, dtype), ["numpy", *["compiled"] * can_compile()]
    check_promise(setting, sampled_operands(setting, ROWS), *engines)


@pytest.mark.parametrize("dtype", ["complex32", "complex64", "complex128"])
def test_real_alpha_goes_part_by_part(dtype):
    setting = setting_of("sub", dtype)
    check_promise(setting, sampled_operands(setting, ROWS, True), "numpy")


@pytest.mark.parametrize("op", ["lerp", "add"])
def test_host_scalar_beside_complex32(op):
    setting = setting_of(op, "complex32", scalar=True)
    check_promise(setting, sampled_operands(setting, ROWS, op == "add"), "numpy")


def check_function(op, dtype, engine):
    setting = setting_of(op, dtype, opmath=dtype == "complex32")
    kinds = sampled_operands(setting, ROWS // 8), hard_operands(setting, ROWS // 16)
    operands = [np.concatenate(column) for column in zip(*kinds, strict=True)]
    check_promise(setting, operands, engine, every_rival=False)


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("op", FUNCTIONS)
def test_functions(op, dtype):
    check_function(op, dtype, "numpy")


@needs_compiler
@pytest.mark.parametrize(
    ("op", "dtype"), [("tanh", "complex128"), ("asin", "complex64"), ("exp2", "complex32")]
)
def test_functions_compiled(op, dtype):
    check_function(op, dtype, "compiled")


def rows_left_open(setting, operands):
    """Those in which some result's error would need the oracle."""
    reference = fast_reference(setting.op.name, setting.operands, setting.fmt)
    is_open = reference.undecided | reference.near_tie
    is_open |= reference.ulp_in_doubt[0] | reference.ulp_in_doubt[1]
    inputs = dict(zip(setting.op.operands, operands, strict=True))
    return build((store("open", is_open),))(len(operands[0]), inputs)["open"]


@pytest.mark.parametrize(
    ("op", "cases"),
    [
        ("tanh", [1000, 1e300 + 1j, 2.0**-600, complex(np.inf, 2), complex(0, np.nan)]),
        ("cos", [0, 1e-200, 1e-200j, 1e-300 + 1e-200j, 6381956970095103 * 2.0**797]),
        ("asin", [1e-300, 2.0**-1000, 2.0**-1000 * 1j, 1, 1e308 + 1e308j]),
        ("exp", [0, -1e-300, 709.782712893384, -1e300 + 1e300j]),
        ("sqrt", [4, -3 + 4j, complex(1, 3 * 5e-324), 2.0**1000 + 1j]),
        ("log", [1, 0, 0.6 + 0.8j, complex(1, 2.0**-500)]),
    ],
)
def test_results_beside_a_float_need_no_oracle(op, cases):
    setting, operands = setting_of(op), [np.array(cases, complex)]
    assert not rows_left_open(setting, operands).any()
    check_promise(setting, operands, "numpy")


def test_near_a_tie_only_a_result_that_may_be_correct_needs_the_oracle(monkeypatch):
    """√(1 − u) is 1 − u/2 − u²/8 − ..., just below the midpoint of 1 − u and 1."""
    u, asked, exact_scores = BINARY64.u, [], batch.exact_scores
    monkeypatch.setattr(
        batch, "exact_scores", lambda *args: asked.extend(*args[2]) or exact_scores(*args)
    )
    results = np.array([1 - 2 * u, 1 - u, 1, 1 + 2 * u, 1 - u + 1e-300j, np.inf])
    stored = StoredReference(setting_of("sqrt"), [np.full(len(results), 1 - u + 0j)], "numpy")
    scores = stored.scores(results)
    assert asked == [1 - u, 1]
    assert np.flatnonzero(scores.status == Status.CORRECT).tolist() == [1]
    assert scores.ulp_re[:4] == pytest.approx([1.5, 0.5, 0.5, 2.5])
    assert (stored.values == 1 - u).all()


def test_near_the_threshold_of_overflow_every_result_does():
    """a·b is the midpoint of the largest float and 2¹⁰²⁴."""
    setting = Setting(op_named("a*b*c + d"), BINARY64)
    cases = [(2**27 - 1, (2**27 + 1) * 2.0**970, 1, d) for d in (1e-300, -1e-300)]
    stored = StoredReference(setting, columns(np.array(cases, complex)), "numpy")
    assert stored.values.tolist() == [np.inf, BINARY64.largest]
    assert stored.scores(np.ones(2, complex)).status.tolist() == [
        Status.FALSE_FINITE,
        Status.INACCURATE,
    ]


def test_few_rows_get_what_many_do():
    setting = setting_of("log1p", "complex64")
    (z,) = sampled_operands(setting, 100)
    many, few = (batch.references(setting, [rows]) for rows in (z, z[::10]))
    np.testing.assert_array_equal(few, many[::10])
    errors = [batch.ulp_errors(setting, [rows], rows) for rows in (z, z[::10])]
    np.testing.assert_allclose(errors[1], errors[0][::10], rtol=2.0**-20, atol=2.0**-20)


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("op", [*OPS, "(a*b + c)/(d - e)*a", "z**-101"])
def test_no_library_function_enters_a_reference_or_an_error(op, dtype):
    setting = Setting(op_named(op), format_of(dtype))
    scores = batch.score_sinks(setting, (batch.observed_graph(setting),), batch.ScoreArrays._fields)
    assert not uses([*batch.reference_sinks(setting), *scores], Primitive.CALL)
