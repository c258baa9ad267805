"""`accurate` keeps its promises. benchmarks/accuracy.py is the long form of these tests."""

import os
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from cplxdiag import emulate, ulp_error
from cplxdiag.backends.models import trace
from cplxdiag.backends.registry import backend_named
from cplxdiag.formats.floats import Format
from cplxdiag.graph.nodes import walk
from cplxdiag.graph.primitives import Primitive
from cplxdiag.ops.registry import OPS
from cplxdiag.reference.oracle.reference import exact_result
from tests.backends.promises import (
    BY_CONDITION,
    errors_of,
    excusing_overflow,
    limit_of,
    special_operands,
    strained_operands,
)
from tests.support import setting_of

ACCURATE = backend_named("accurate")
ROWS = int(os.environ.get("CPLXDIAG_TEST_ROWS", 1000))
DTYPES = ["complex64", "complex128"]
FUNCTIONS = [name for name, op in OPS.items() if not op.arithmetic]
# One op for each way in which a formula avoids subnormals.
FLUSHED = ["div", "abs2", "lerp", "add", "rsqrt", "log1p", "exp2", "tanh", "acos", "atanh"]
SETTINGS = [
    *product(OPS, DTYPES, [False]),
    *product(FLUSHED, ["complex64"], [True]),
    *product(["div", "mul", "lerp", "add"], ["complex32"], [True]),
]


def accurate(op, *operands, **modes):
    return emulate(op, *operands, backend="accurate", **modes)


def bits(z):
    return np.ascontiguousarray(z).view(np.uint8).tolist()


@pytest.mark.parametrize("op", OPS)
def test_it_needs_no_wider_type_and_no_complex_library_call(op):
    setting = setting_of(op, "complex64")
    nodes = walk(trace(ACCURATE, setting).graph)
    assert {node.type for node in nodes if isinstance(node.type, Format)} == {setting.fmt}
    assert not any(node.literal.is_complex for node in nodes if node.primitive is Primitive.CALL)
    assert f"ithin {limit_of(op)}" in ACCURATE.promises[op]


@pytest.mark.parametrize(("op", "dtype", "ftz"), SETTINGS)
def test_errors_are_within_the_promise(op, dtype, ftz):
    setting = setting_of(op, dtype, ftz=ftz)
    operands = strained_operands(setting, ROWS)
    results = accurate(op, *operands, dtype=dtype, ftz=ftz)
    errors = excusing_overflow(setting, operands, results, errors_of(setting, operands, results))
    assert 0 < errors.max() <= limit_of(op), [z[errors.argmax()] for z in operands]


@pytest.mark.parametrize("op", ["div", "add", "expm1", "exp2"])
def test_the_measure_sees_a_broken_promise(op):
    setting = setting_of(op, "complex64")
    operands = strained_operands(setting, 300)
    results = accurate(op, *operands)
    with np.errstate(all="ignore"):
        slightly_off = np.where(np.isfinite(results), results * np.float32(1 + 2**-16), results)
    for wrong in (slightly_off, np.full_like(results, np.inf)):
        errors = excusing_overflow(setting, operands, wrong, errors_of(setting, operands, wrong))
        assert errors.max() > limit_of(op)


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("op", [name for name in FUNCTIONS if name != "pow"])
def test_special_values_and_the_signs_of_zeros_and_cuts(op, dtype):
    fmt = setting_of(op, dtype).fmt
    operands = special_operands(fmt)
    if op in BY_CONDITION:
        operands = operands[abs(operands.imag) != fmt.largest]
    for z, got in zip(operands.tolist(), accurate(op, operands).tolist(), strict=True):
        exact = exact_result(op, [z], fmt)
        if exact is None:
            continue
        parts = zip((got.real, got.imag), exact[:2], exact.open_sign, strict=True)
        for part, truth, open_sign in parts:
            wanted = fmt.round(truth)
            assert (np.isnan(part), np.isinf(part)) == (np.isnan(wanted), np.isinf(wanted)), z
            underflows = wanted == 0 != truth
            if not (open_sign or underflows or np.isnan(wanted)):
                assert np.signbit(part) == np.signbit(wanted), z


@pytest.mark.parametrize("dtype", ["complex32", *DTYPES])
def test_lerp_is_exact_at_both_ends(dtype):
    start, end, _ = strained_operands(setting_of("lerp", dtype), 500)
    assert bits(accurate("lerp", start, end, 0, dtype=dtype)) == bits(start)
    assert bits(accurate("lerp", start, end, 1, dtype=dtype)) == bits(end)


@pytest.mark.parametrize("dtype", DTYPES)
def test_lerp_between_huge_ends_does_not_overflow(dtype):
    huge = setting_of("lerp", dtype).fmt.largest * (1 - 1j)
    weights = np.array([0.25, 0.5, 0.75])
    got = accurate("lerp", -huge, huge, weights, dtype=dtype)
    assert got.tolist() == [-0.5 * huge, 0, 0.5 * huge]


def test_a_real_alpha_is_applied_part_by_part():
    assert accurate("add", 1 + 1j, complex(np.inf, 2), 3) == complex(np.inf, 7)
    assert accurate("sub", 1 + 1j, complex(2, np.inf), 3) == complex(-5, -np.inf)


@pytest.mark.parametrize("dtype", DTYPES)
def test_whole_powers_that_fit_are_exact(dtype):
    fmt = setting_of("pow", dtype).fmt
    bases = [complex(a, b) for a, b in product(range(-3, 4), repeat=2) if a or b]
    cases = [*product(bases, range(10)), *product([1 + 1j, -2, 0.5j, 8 - 8j], range(-31, 32))]
    x, y = np.array(cases).T
    for case, got in zip(cases, accurate("pow", x, y, dtype=dtype).tolist(), strict=True):
        re, im, *_ = exact_result("pow", case, fmt)
        assert (Fraction(got.real), Fraction(got.imag)) == (re, im), case


@pytest.mark.parametrize(
    ("x", "y", "power"),
    [
        (0, 0, 1),
        (0, 2, 0),
        (0, 0.5 + 3j, 0),
        (np.nan, 0, 1),
        (-1, 1001, -1),
        (2, 100, 2.0**100),
        (complex(2.0**60, 2.0**-140), 2, complex(2.0**120, 2.0**-79)),
    ],
)
def test_powers_at_the_edges(x, y, power):
    assert accurate("pow", x, y, dtype="complex64") == power


def test_log1p_where_three_rounding_errors_cancel():
    """Of a binade's points nearest the circle |1 + z| = 1, the very nearest."""
    y = np.arange(2**23, 2**24, 3) * 2.0**-35
    x = (-y * y / (1 + np.sqrt(1 - y * y))).astype(np.float32).astype(float)
    nearest = np.argpartition(abs(2 * x + y * y + x * x), 500)[:500]
    z = np.append(x[nearest] + 1j * y[nearest], -5.9458387e-08 + 0.0003448431j).astype(np.complex64)
    assert ulp_error("log1p", z, observed=accurate("log1p", z)).max() <= 8


def test_a_flushed_angle_still_has_its_logarithm_to_base_two():
    z = complex(2.0**30, 0.875 * 2.0**-96)
    got = accurate("log2", z, dtype="complex64", ftz=True)
    assert got.real == 30
    assert got.imag * 2.0**126 == pytest.approx(0.875 / np.log(2))
