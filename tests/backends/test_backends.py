"""Backends and modes that have no recording, against values worked out from their definitions."""

import csv
from fractions import Fraction

import numpy as np
import pytest

import cplxdiag
from cplxdiag import InputError, emulate
from cplxdiag.backends.backend import Evidence
from cplxdiag.backends.registry import BACKENDS
from cplxdiag.formats.arrays import same_bits
from tests.support import DATA, cli, sampled_operands, setting_of

INF, NAN = np.inf, np.nan


def assert_same(got, wanted):
    assert same_bits(np.asarray(got), np.asarray(wanted)).all(), (got, wanted)


def names(*operands, **options):
    return [outcome.model.name for outcome in cplxdiag.compare(*operands, **options).outcomes]


def test_jiterator_adds_two_real_lerps():
    assert emulate("lerp", 0, 1 + 2j, 0.5, backend="jiterator-2022") == 0.5
    assert emulate("lerp", 1 + 2j, 3 + 6j, 0.25 + 0.75j, backend="jiterator-2022") == 1.5 + 5


def test_mps_lerp_has_one_branch_so_weight_one_misses_the_end():
    assert emulate("lerp", 1e8, 1, 1, backend="torch-mps", dtype="complex64") == 0
    assert emulate("lerp", 1e8, 1, 1, backend="default", dtype="complex64") == 1


def test_mps_divides_by_a_real_part_by_part():
    assert emulate("div", 1e30 + 1j, 1e30, backend="torch-mps", dtype="complex64").real == 1
    assert np.isnan(emulate("div", 1e30, 1e30 + 1j, backend="torch-mps", dtype="complex64").real)


def mps(op, *operands, dtype="complex64"):
    return emulate(op, *operands, backend="torch-mps", dtype=dtype)


def test_mps_widens_complex32_for_div_and_mul_alone():
    z = 300 + 300j
    assert mps("div", z, z, dtype="complex32") == 1
    assert mps("x/y", z, z, dtype="complex32") == 1
    assert mps("mul", z, z, dtype="complex32").real == 0
    assert mps("mul", 2.0**-10, 2.0**-10, dtype="complex32") == 2.0**-20
    assert mps("square", z, dtype="complex32").real == -INF
    assert mps("reciprocal", z, dtype="complex32") == 0


def test_mps_has_no_product_for_an_alpha_of_one_or_zero():
    assert_same(mps("add", complex(INF, 1), complex(INF, 1)), complex(INF, 2))
    assert_same(mps("x-y", 1j, complex(INF, 2)), complex(-INF, -1))
    assert mps("sub", 1e-40 + 2j, NAN, 0) == np.complex64(1e-40 + 2j)


def test_mps_fuses_and_flushes_as_its_bitcode_says():
    a = 1 + 2.0**-12  # a·a rounds to 1 + 2**-11, and loses 2**-24
    z, lost = complex(a, a), 2.0**-24
    assert mps("mul", z, z).real == lost
    assert mps("mul", z, z.conjugate()).imag == -lost
    assert mps("add", 0, z, z.conjugate()).imag == lost
    assert mps("lerp", 0, z, z.conjugate()).imag == lost
    assert mps("div", z, z).imag > 0
    assert mps("add", 1e-40, 0) == mps("mul", 1e-20, 1e-20) == 0


def test_every_backend_says_what_it_stands_for():
    records = {record["name"]: record for record in cli("backends --json").json["backends"]}
    assert len(records) == len(BACKENDS)
    fields = ("system", "architecture", "versions", "source")
    assert [records["go"][key] for key in fields] == [
        "Go",
        "x86-64",
        ["1.19.8"],
        "Go 1.19.8, runtime/complex.go",
    ]
    for record in records.values():
        assert record["system"]
        if record["role"] == "shipped kernel" and record["evidence"].startswith("recorded"):
            assert record["architecture"]
            assert record["versions"]


def test_real_views_have_no_cross_terms():
    assert_same(emulate("add", 1 + 1j, INF, 2, backend="torch-mps-views"), complex(INF, 1))
    assert_same(emulate("add", 1 + 1j, INF, 2, backend="torch-mps"), complex(INF, NAN))
    assert emulate("sub", 1 + 1j, 2 + 3j, 2, backend="torch-mps-views") == -3 - 5j


def test_real_views_refuse_a_complex_alpha():
    with pytest.raises(InputError, match="real alpha only"):
        emulate("add", 1, 1, 1j, backend="torch-mps-views")
    assert "torch-mps-views" not in names("add", 1, 1, 1j)
    assert "torch-mps-views" in names("add", 1, 1, 2)
    sweep = cplxdiag.run_sweep("add", backends="torch-mps-views", samples=500, advice=False)
    assert {
        case.operands[2].imag for result in sweep.results for case in result.worst.values()
    } == {0}


def test_a_host_scalar_is_not_rounded_to_complex32():
    weight = 1 - 2.0**-13
    options = {"backend": "torch-cuda", "dtype": "complex32"}
    assert emulate("lerp", 1024, 0, weight, **options) == 0
    assert emulate("lerp", 1024, 0, weight, scalar=True, **options) == 0.125


def test_complex32_rounds_every_step_as_numpy_halves_do():
    x, y = sampled_operands(setting_of("div", "complex32"), 5000)
    a, b, c, d = (part.astype(np.float16) for z in (x, y) for part in (z.real, z.imag))
    with np.errstate(all="ignore"):
        parts = (a * c + b * d) / (c * c + d * d), (b * c - a * d) / (c * c + d * d)
    wanted = np.stack(parts, axis=1).astype(np.float32).view(np.complex64)[:, 0]
    assert_same(emulate("div", x, y, backend="default", dtype="complex32"), wanted)


def test_opmath_rounds_the_wider_result_once():
    x, y = sampled_operands(setting_of("div", "complex64"), 2000)
    with np.errstate(over="ignore"):
        wanted = emulate("div", x, y, backend="zarch", dtype="complex128").astype(np.complex64)
    assert_same(emulate("div", x, y, backend="zarch", opmath=True), wanted)


def test_ftz_flushes_operands_steps_and_results_with_their_sign():
    def product(x, y):
        return emulate("mul", x, y, ftz=True, dtype="complex64")

    assert_same(product(-1e-40, 1e30), complex(-0.0, 0))
    assert_same(product(-1e-20, 1e-20), complex(-0.0, 0))
    assert product(2e-19 + 1e-20j, 1e-19 + 1e-20j).real == np.float32(2e-19) * np.float32(1e-19)
    assert emulate("mul", 2.0**-7, 2.0**-8, ftz=True, dtype="complex32") == 0


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"opmath": True}, "complex128 has none"),
        ({"dtype": "complex32", "backends": "gcc"}, "tied to complex64 and complex128"),
        ({"dtype": "complex64", "backends": "cpython"}, "tied to complex128"),
        ({"backends": "jiterator-2022"}, "has no div"),
        ({"scalar": True}, "div has none"),
    ],
)
def test_a_combination_with_no_meaning_is_refused(options, reason):
    with pytest.raises(InputError, match=reason):
        cplxdiag.compare("div", 1, 2, **options)


def test_all_leaves_out_what_has_no_meaning():
    assert {"gcc", "julia", "go", "lapack", "cpython"}.isdisjoint(
        names("div", 1, 2, dtype="complex32")
    )
    assert names("div", 1, 2, backends="torch-avx*,rust") == [
        "torch-avx2",
        "torch-avx2-tail",
        "rust",
    ]


def test_accurate_rounds_all_of_baudin_and_smith():
    with (DATA / "cases" / "baudin-smith.csv").open() as file:
        parts = np.array([[*map(float.fromhex, row.values())] for row in csv.DictReader(file)])
    x, y, quotient = parts.view(np.complex128).T
    assert len(x) == 10
    assert np.array_equal(emulate("div", x, y, backend="accurate"), quotient)


@pytest.mark.parametrize("dtype", ["complex32", "complex64", "complex128"])
@pytest.mark.parametrize("op", ["div", "mul", "reciprocal", "square"])
def test_accurate_is_within_five_ulps(op, dtype):
    setting = setting_of(op, dtype)
    operands = sampled_operands(setting, 30_000)
    got = emulate(op, *operands, backend="accurate", dtype=dtype)
    errors = cplxdiag.ulp_error(op, *operands, observed=got, dtype=dtype)
    largest, near = Fraction(setting.fmt.largest), 10 * Fraction(setting.fmt.u)
    for row in np.flatnonzero(errors > 5):
        exact = cplxdiag.compare(
            op, *(z[row] for z in operands), dtype=dtype, backends="accurate"
        ).exact
        assert not exact.class_only
        assert any(abs(abs(part) / largest - 1) <= near for part in exact[:2])


def test_mps_acos_has_the_wrong_constants_at_its_ends():
    assert mps("acos", [1, -1]).tolist() == [np.float32(np.pi), -np.float32(np.pi)]


@pytest.mark.parametrize("backend", ["torch-macos", "torch-cuda"])
def test_functions_read_from_source_are_right_on_ordinary_operands(backend):
    rng = np.random.default_rng(7)
    z = rng.uniform(0.2, 1.2, (200, 2)) * rng.choice([-1, 1], (200, 2)) @ [1, 1j]
    entry = BACKENDS[backend]
    for op in (op for op in entry.formulas if entry.evidence_of(op) is Evidence.SOURCE):
        operands = [z, z[::-1]] if op == "pow" else [z]
        got, wanted = (emulate(op, *operands, backend=each) for each in (backend, "torch-scalar"))
        np.testing.assert_allclose(got, wanted, rtol=1e-14, err_msg=op)


def test_only_the_gpu_takes_a_root_in_polar_form():
    assert emulate("sqrt", -1, backend="torch-macos") == 1j
    assert emulate("sqrt", -1, backend="torch-cuda") == complex(np.cos(np.pi / 2), 1)
