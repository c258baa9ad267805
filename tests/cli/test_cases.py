import csv
import io
import math
import re

import numpy as np
import pytest

from cplxdiag.backends.registry import BACKENDS
from cplxdiag.ops.registry import OPS
from tests.support import by_backend, cli, number, share, strict_json


def test_the_first_example():
    record = cli("div 1e300+1j 1e-300j --json").json
    assert (record["reference"]["re"], record["reference"]["im"]) == (9.999999999999999e299, "-inf")
    assert [
        (r["backend"], r["value"]["re"], r["value"]["im"], r["status"]) for r in record["results"]
    ] == [
        ("zarch", "nan", "-inf", "false-nan"),
        *((name, "inf", "-inf", "false-inf") for name in ("vsx", "default", "metal")),
    ]
    assert record["results"][0]["ulp"] == {"re": "inf", "im": 0, "max": "inf"}
    table = cli("div 1e300+1j 1e-300j").out
    assert all(
        text in table
        for text in (
            "9.999999999999999e299-infj",
            "e600j",
            "no binary64",
            "torch-zarch",
            "overflow in",
        )
    )


def test_negative_operands_and_signed_zeros_need_no_escape():
    record = cli("div -0x1.8p0-0j -b vsx -inf --dtype complex64 --json").json
    assert [z["hex"] for z in record["inputs"]] == [
        "-0x1.8000000000000p+0-0x0.0p+0j",
        "-inf+0x0.0p+0j",
    ]
    again = cli("div --json", *(z["hex"] for z in record["inputs"])).json
    assert again["inputs"] == record["inputs"]


def test_compare_groups_equal_bits_best_first():
    record = cli("compare 49 49 -b numpy,gcc,julia,rust --json").json
    assert record["groups"] == [
        {"backends": ["gcc", "rust"], "floats_apart": {"re": 0, "im": 0}},
        {"backends": ["numpy", "julia"], "floats_apart": {"re": 1, "im": 0}},
    ]


def test_every_backend_fits_one_screen():
    lines = cli("compare 1e300+1j 1e-300j").out.splitlines()
    assert len(lines) <= 40
    assert max(map(len, lines)) <= 80
    words = set(re.split(r"[\s,*]+", " ".join(lines)))
    assert {name for name, backend in BACKENDS.items() if "div" in backend.formulas} <= words


def test_ibm_z_asin_cancels_to_infinity():
    assert (
        by_backend(cli("compare --op asin --dtype complex64 1e4j --json").json)["zarch"]["status"]
        == "false-inf"
    )


def test_special_references_are_marked():
    assert "class only" in cli("div 1 0").out
    assert "ZeroDivisionError" in by_backend(cli("compare 1 0 --json").json)["cpython"]["notes"][0]
    result = cli("lerp 0 inf 0.5 --json").json["results"][0]
    assert (result["status"], result["rel_u"]) == ("unspecified", None)
    assert result["ulp"] == {"re": None, "im": None, "max": None}
    assert "torch-mps*" in cli("div 1 2 -b torch-mps").out


@pytest.mark.parametrize("op", share(OPS, 5))
def test_ops_are_explained_in_every_format(op):
    operands = " ".join(("-1e308+0.75j", "0.5-2j", "0.25")[: len(OPS[op].operands)])
    outputs = {
        form: cli(f"compare --op {op} {operands} --explain --format {form}")
        for form in ("table", "json", "jsonl", "csv", "markdown")
    }
    assert {(run.status, run.err) for run in outputs.values()} == {(0, "")}
    record = outputs["json"].json
    assert strict_json(outputs["jsonl"].out) == record
    rows = list(csv.DictReader(io.StringIO(outputs["csv"].out)))
    got = [complex(float(row["value_re"]), float(row["value_im"])) for row in rows]
    np.testing.assert_array_equal(got, [number(result["value"]) for result in record["results"]])
    assert all(
        result["steps"][-1]["value"] == result["value"]["im"] for result in record["results"]
    )


@pytest.mark.parametrize("columns", [20, 40, 60, 80, 200])
def test_digits_are_never_cut(columns):
    command = (
        "div -1.2345678901234567e-100+7.654321098765432e-99j "
        "3.3333333333333335e100-1.1111111111111112e101j"
    )
    table = cli(command, columns=columns).out
    for result in cli(command, "--json").json["results"]:
        assert all(repr(abs(result["value"][part])) in table for part in ("re", "im"))
    assert max(map(len, table.splitlines())) <= max(columns, 40)


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ("49 49 -b numpy --max-ulp 0.5", 0),
        ("49 49 -b numpy --max-ulp 0.49", 1),
        ("49 49 -b numpy --max-rel-u 0.9", 1),
        ("1 0 -b default --max-ulp inf", 1),
        ("nan 1 --max-ulp 0", 2),
        ("49 49 --observed 0x1p0 --max-ulp 0", 0),
        ("49 49 --observed 0x1p0 --max-ulp 0 -b numpy", 1),
        ("1e200 1e200 --live numpy --max-ulp 1", 0),
        ("1e200 1e200 --live numpy --max-ulp 1 -b default", 1),
        ("1 1 -b gcc --observed 0x1.1p0 --max-ulp 4", 1),
    ],
)
def test_a_limit_sets_the_exit_status(options, status):
    run = cli(f"compare {options} --json")
    assert run.status == status
    assert strict_json(run.out)["op"] == "div"
    assert ("Replay: cplxdiag" in run.err) == (status == 1)


def test_a_sweep_names_its_worst_offender():
    command = "sweep --op mul --dist unit -b vsx,default -n 1e4 --no-advice --max-rel-u"
    largest = max(result["rel_u"]["max"] for result in cli(command, 3, "--json").json["results"])
    run = cli(command, largest * 0.999)
    assert run.status == 1
    assert f"rel_u {largest:.7g} exceeds" in run.err
    assert cli(command, largest).status == 0


def test_backends_lists_describes_and_counts():
    listing = cli("backends --op lerp --json").json["backends"]
    assert {entry["name"] for entry in listing} == {
        name for name in BACKENDS if "lerp" in BACKENDS[name].formulas
    }
    (formula,) = cli("backends default --op div --json").json["formulas"]
    assert formula["operations"] == {"mul": 6, "div": 2, "add": 3}
    assert {"name": "squared_divisor", "expression": "y.re * y.re + y.im * y.im"} in formula[
        "steps"
    ]
    assert all(cli(f"backends {name}").status == 0 for name in BACKENDS)


@pytest.mark.parametrize("x", [20, 30, 40, 100, 300, 1000])
def test_a_tiny_error_is_shown_with_its_true_digits(x):
    (result,) = cli(f"compare --op tanh {x} -b torch-scalar --json").json["results"]
    # 1 − tanh x is all but 2·exp(−2x), and an ulp below 1 is 2⁻⁵³.
    assert result["ulp"]["re"] == pytest.approx(2 * math.exp(-2 * x) * 2**53, rel=1e-3, abs=0)
