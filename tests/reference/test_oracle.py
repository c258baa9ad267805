"""The oracle and its scores against published values, GMP's rationals and the definitions."""

import cmath
import csv
import math

import gmpy2
import numpy as np
import pytest

import cplxdiag
from cplxdiag.formats.arrays import same_bits
from cplxdiag.formats.floats import BINARY32, BINARY64
from cplxdiag.reference.oracle.reference import exact_result
from cplxdiag.reference.oracle.scoring import score
from tests.support import DATA, cli, number, sampled_operands, setting_of

INF, NAN = math.inf, math.nan


def rows_of(name):
    with (DATA / "cases" / name).open() as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("row", rows_of("baudin-smith.csv"))
def test_baudin_and_smith(row):
    x, y, quotient = np.array([*map(float.fromhex, row.values())]).view(np.complex128)
    assert same_bits(np.array(exact_result("div", (x, y), BINARY64).rounded(BINARY64)), quotient)


@pytest.mark.parametrize("row", rows_of("public-reports.csv"), ids=lambda row: row["source"][19:])
def test_public_reports(row):
    record = cli(
        f"compare --op {row['op']} --dtype {row['dtype']} {row['x']} {row['y']} --json"
    ).json
    reference, right = number(record["reference"]), complex(row["right"])
    if record["reference_kind"] == "class-only":
        assert (cmath.isinf(reference), reference == 0) == (cmath.isinf(right), right == 0)
    else:
        assert reference == right


def times(x, y):
    return x[0] * y[0] - x[1] * y[1], x[0] * y[1] + x[1] * y[0]


def over(x, y):
    return [part / (y[0] ** 2 + y[1] ** 2) for part in times(x, (y[0], -y[1]))]


def plus(x, y, sign=1):
    return x[0] + sign * y[0], x[1] + sign * y[1]


DEFINITIONS = {
    "div": over,
    "mul": times,
    "lerp": lambda start, end, weight: plus(start, times(weight, plus(end, start, -1))),
    "add": lambda x, y, alpha: plus(x, times(alpha, y)),
    "sub": lambda x, y, alpha: plus(x, times(alpha, y), -1),
    "reciprocal": lambda z: over((1, 0), z),
    "abs2": lambda z: (times(z, (z[0], -z[1]))[0], 0),
}


@pytest.mark.parametrize(
    ("dtype", "bits"), [("complex32", 16), ("complex64", 32), ("complex128", 64)]
)
@pytest.mark.parametrize("op", DEFINITIONS)
def test_against_gmp(op, dtype, bits):
    setting, checked = setting_of(op, dtype), 0
    for case in np.stack(sampled_operands(setting, 150), axis=1).tolist():
        if all(map(cmath.isfinite, case)) and case[-1]:
            truth = DEFINITIONS[op](*((gmpy2.mpq(z.real), gmpy2.mpq(z.imag)) for z in case))
            exact = exact_result(op, case, setting.fmt)
            assert [gmpy2.mpq(part) for part in exact[:2]] == list(truth)
            with gmpy2.context(gmpy2.ieee(bits)):
                assert exact.rounded(setting.fmt) == complex(
                    *(gmpy2.mpfr(gmpy2.mpq(part)) for part in truth)
                )
            checked += 1
    assert checked > 450


TINY = 2.0**-149


@pytest.mark.parametrize(
    ("op", "operands", "got", "status", "ulps", "rel_u"),
    [
        ("div", (1, 3), 11184811 * 2.0**-25, "correct", (1 / 3, 0), 0.5),
        ("mul", (1, 1), 1 + 2.0**-23, "inexact", (1, 0), 2),
        ("mul", (1, 1), 1 - 2.0**-24, "inexact", (0.5, 0), 1),
        ("lerp", (1, 0, 2.0**-60), 1 + 2.0**-23, "inexact", (2, 0), 2),  # the ulp under 1 is halved
        ("mul", (3 + 4j, 1), 3 + 4j + 2.0**-12, "inexact", (1024, 0), 4096 / 5),
        ("mul", (1, 1), 1 + 2.0**-12, "inexact", (2048, 0), 4096),
        ("mul", (1, 1), 1 + 2.0**-12 + 2.0**-23, "inaccurate", (2049, 0), 4098),
        ("mul", (1, 1), 1 + 2.0**-30 * 1j, "inexact", (0, 2.0**119), 2.0**-6),
        ("mul", (TINY, 1), 0, "inexact", (1, 0), 2),
        ("mul", (TINY, 1.25), 0, "false-zero", (1.25, 0), 2.5),
        ("mul", (2.0**100, 2.0**100 + 1j), complex(INF, 2.0**100), "correct", (0, 0), 0),
        ("mul", (2.0**100, 2.0**100), -INF, "false-inf", (INF, 0), INF),
        ("mul", (2.0**100, 2.0**100), 1, "false-finite", (INF, 0), INF),
        ("mul", (1, 1), complex(INF, NAN), "false-nan", (INF, INF), INF),
        ("div", (1, 0), complex(NAN, -INF), "correct", (0, 0), 0),
        ("div", (1, 0), complex(NAN, NAN), "false-nan", (INF, INF), INF),
        ("div", (0, 0), 0, "false-zero", (INF, INF), INF),
        ("div", (3e38 + 3e38j, complex(INF, INF)), 0, "correct", (0, 0), 0),
        ("div", (1, complex(INF, NAN)), 1, "false-finite", (INF, INF), INF),
        ("mul", (INF, 0), INF, "false-inf", (INF, INF), INF),
        ("add", (INF + 1j, 1j, 2), INF + 3j, "correct", (0, 0), 0),
        ("add", (INF, -3e38, 3e38), INF, "correct", (0, 0), 0),
        ("add", (1j, INF, 1), complex(INF, NAN), "false-nan", (0, INF), INF),
        ("sqrt", (complex(-INF, NAN),), complex(NAN, -INF), "correct", (0, 0), 0),
        ("mul", (NAN, 1), 1, "unspecified", (NAN, NAN), NAN),
        ("lerp", (0, INF, 0.5), 1, "unspecified", (NAN, NAN), NAN),
        ("add", (0, INF, 1j), 1, "unspecified", (NAN, NAN), NAN),
    ],
)
def test_scores_follow_the_definitions(op, operands, got, status, ulps, rel_u):
    operands = np.array(operands, np.complex64)
    verdict = score(complex(got), exact_result(op, operands, BINARY32), BINARY32)
    assert verdict.status.label == status
    assert verdict[1:4] == pytest.approx((*ulps, rel_u), rel=1e-9, nan_ok=True)
    fast = cplxdiag.ulp_error(op, *operands, observed=got)
    assert fast == pytest.approx(max(ulps), rel=2**-20, abs=2**-20, nan_ok=True)


def test_an_error_too_large_for_a_double_saturates():
    verdict = score(1e300 + 0j, exact_result("mul", (1e-300, 1), BINARY64), BINARY64)
    assert verdict.ulp == verdict.rel_u == BINARY64.largest
