import csv
import io
import subprocess

import numpy as np
import pytest

from cplxdiag.formats.arrays import joined
from cplxdiag.formats.text_columns import hex_texts, real_texts
from cplxdiag.ops.registry import OPS
from cplxdiag.report.json.values import complex_json
from tests.support import DATA, by_backend, cli, number, process, strict_json

BAUDIN_SMITH = DATA / "cases" / "baudin-smith.csv"

# Cases with both parts correctly rounded, as counted on the real implementations.
CORRECT = {
    10: "accurate",
    9: "julia lapack gcc",
    5: "clang libcudacxx cucomplex thrust",
    3: "metaljl numpy cpython cpython311 gcc-fortran go",
    0: "metal gcc-limited rust xla",
}


def test_baudin_and_smith_counts():
    results = by_backend(cli("compare --json --input", BAUDIN_SMITH).json)
    for count, names in CORRECT.items():
        assert {results[name]["status"]["correct"] for name in names.split()} == {count}
    assert (
        results["gcc"]["worst"]["false-inf"]["row"],
        results["gcc"]["worst"]["false-inf"]["line"],
    ) == (4, 5)


def test_a_file_as_a_spreadsheet_saves_it_gives_the_same_table():
    header, *rows = BAUDIN_SMITH.read_text().replace(",", ";").splitlines()
    saved = "\ufeff" + "\r\n".join(
        ["Hard divisions;;;;;", header.upper(), *rows[:4], ";;;;;", *rows[4:], "", ""]
    )
    output = subprocess.check_output(process("compare --input - --json"), input=saved.encode())
    messy, clean = strict_json(output), cli("compare --json --input", BAUDIN_SMITH).json
    for ours, theirs in zip(messy["results"], clean["results"], strict=True):
        assert all(ours[key] == theirs[key] for key in ("status", "ulp", "rel_u"))


@pytest.mark.parametrize(
    "name",
    ["div-complex64", "mul-complex128", "lerp-complex64", "add-complex128", "asin-complex64"],
)
def test_a_recorded_backend_is_ranked_first(name, tmp_path):
    op = name.partition("-")[0]
    with np.load(DATA / "recordings" / f"{name}.npz") as recording:
        for backend in [key for key in recording.files[1::5] if not key.endswith("-packed")]:
            big_endian = recording["operands"].astype(recording["operands"].dtype.newbyteorder(">"))
            np.savez(tmp_path / "cases.npz", operands=big_endian, observed=recording[backend])
            record = cli(f"compare --op {op} --json --input", tmp_path / "cases.npz").json
            assert record["dtype"] == name.partition("-")[2]
            assert backend in record["observed"]["matches"]
            assert record["observed"]["ranking"][0]["share"] >= (1 if OPS[op].arithmetic else 0.9)


def test_streams_have_one_record_a_row_that_agrees_with_the_single_case(tmp_path):
    path = tmp_path / "cases.csv"
    path.write_text(
        "note,y,x,observed\nfirst,3+4j,1+2j,0.44+0.08j\n\nsecond,0,1,nan+nanj\nthird,49,49,1\n"
    )
    records = [
        strict_json(line) for line in cli("compare --format jsonl --input", path).out.splitlines()
    ]
    assert [(record["row"], record["line"]) for record in records] == [(1, 2), (2, 4), (3, 5)]
    for record in records:
        single = cli(
            "compare --json",
            *(z["hex"] for z in record["inputs"]),
            "--observed",
            record["observed"]["value"]["hex"],
        ).json
        assert record["reference"] == single["reference"]
        # One value is tried against older releases too.
        newest = [name for name in single["observed"]["matches"] if "@" not in name]
        assert record["observed"]["matches"] == newest
        for fast, exact in zip(record["results"], single["results"], strict=True):
            assert (fast["backend"], fast["value"], fast["status"]) == (
                exact["backend"],
                exact["value"],
                exact["status"],
            )
            assert float(fast["rel_u"]) == pytest.approx(float(exact["rel_u"]), abs=1e-6)
    rows = list(csv.DictReader(io.StringIO(cli("compare --format csv --input", path).out)))
    assert [float(row["numpy_re"]) for row in rows] == [
        number(by_backend(r)["numpy"]["value"]).real for r in records
    ]
    assert "reproduced bit for bit" in cli("compare --input", path).out
    assert cli("compare -b gcc --format csv --max-ulp 2 --input", path).status == 1


def test_a_bad_cell_is_reported_with_its_place(tmp_path):
    (tmp_path / "cases.csv").write_text("x,y\n1,2\n3,oops\n")
    run = cli("compare --input", tmp_path / "cases.csv")
    assert run.status == 2
    assert "line 3, column 2" in run.err


def test_arrays_are_spelled_as_single_values_are():
    rng = np.random.default_rng(1)
    edges = [0.0, -0.0, np.inf, -np.inf, np.nan, -np.nan, 5e-324, -1e-310, 1.0, 1e16, 1e-5]
    doubles = np.append(np.frombuffer(rng.bytes(8000)), edges * 20)
    values = joined(doubles, rng.permutation(doubles))
    assert hex_texts(values) == [complex_json(z)["hex"] for z in values.tolist()]
    assert [float(text).hex() for text in real_texts(doubles)] == list(map(float.hex, doubles))


@pytest.fixture
def compare(tmp_path):
    def compare(text, options=""):
        (tmp_path / "cases.csv").write_text(text)
        return cli(f"compare {options} --input", tmp_path / "cases.csv", columns=200)

    return compare


def test_every_format_says_what_was_not_read(compare):
    text = "x,y,observed,[bold]note\n1j,2,,a\n,,,\n4j,2,2j,b\n"
    record = compare(text, "-b gcc --json").json
    assert [record[key] for key in ("rows", "ignored", "empty_results", "empty_lines")] == [
        2,
        ["[bold]note"],
        1,
        [3],
    ]
    assert len(record["notes"]) == 3
    for sentence in record["notes"]:
        assert sentence in compare(text, "-b gcc").out
        for form in ("csv", "jsonl"):
            assert sentence in compare(text, f"-b gcc --format {form}").err


@pytest.mark.parametrize(
    ("titles", "cells", "status"),
    [
        ("obseved", "9", 2),
        ("Result", "9", 2),
        ("q", "9j", 2),
        ("q_re,q_im", "9,9", 2),
        ("expected", "2j", 0),
        ("tolerance,result", "0.5,passed", 0),
        ("observed,other", "2j,9j", 0),
    ],
)
def test_a_limit_refuses_ignored_results(compare, titles, cells, status):
    text = f"x,y,{titles}\n4j,2,{cells}\n"
    run = compare(text, "-b accurate --max-rel-u 4 --format csv")
    assert run.status == status
    assert ("looks like results" in run.err) == (not run.out) == (status == 2)
    assert compare(text, "-b accurate --format csv").status == 0


def test_a_limit_that_checks_no_row_is_refused(compare):
    run = compare("x,y,observed\nnan,1,5\n", "-b numpy --max-ulp 0")
    assert (run.status, "checked nothing" in run.err) == (2, True)


def test_a_limit_holds_only_the_users_results_unless_backends_are_named(compare):
    text = "x,y,observed\n1e300+1e300j,1e300+1e300j,1\n"
    assert compare(text, "--max-ulp 1").status == 0
    assert compare(text, "--max-ulp 1 -b gcc-limited").status == 1


def quotients(dtype, spelling, rows=20, scale=1):
    x, y = np.random.default_rng(3).normal(size=(2, 2 * rows)).view(complex).astype(dtype)
    x = x * scale
    lines = (",".join(map(spelling, row)) for row in zip(x, y, x / y, strict=True))
    return "\n".join(["x,y,observed", *lines])


def printf(spec):
    return lambda z: f"({z.real:{spec}},{z.imag:{spec}})"


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (quotients("c8", printf(".17g")), "", "are complex64 values"),
        (quotients("c8", printf(".9g")), "", "are complex64 values"),
        (quotients("c8", str), "", "give --dtype complex64"),
        (quotients("c8", printf("g")), "--dtype complex64", "too few digits"),
        (quotients("c16", printf(".5g"), rows=1), "", "too few digits"),
        ("1+2i,3+1i,0.5+0.5i\n3.25-4i,0.5+1.3i,-1.8428-3.2088i\n", "", "too few digits"),
        (quotients("c16", printf(".15g")), "", "too few digits"),
        (quotients("c16", printf(".18f"), scale=1e-9), "", "too few digits"),
        (quotients("c16", printf("f"), scale=1e-3), "", "too few digits"),
    ],
    ids=lambda _: "",
)
def test_results_saved_with_less_precision_are_not_blamed(compare, text, options, message):
    run = compare(text, f"-b numpy {options}")
    assert (run.status, message in run.err) == (2, True)


@pytest.mark.parametrize(
    ("text", "options", "failures"),
    [
        (quotients("c16", str), "", 0),
        (quotients("c8", str), "--dtype complex64", 0),
        (quotients("c8", printf(".17g"), rows=1), "--dtype complex128", 1),
        ("x,y,observed\n1+2j,3+4j,0.44+0.08j\n0.3,0.1,3\n49,49,1\n", "", 0),
        ("x,y,observed\n1+2j,3+4j,0.4401+0.08j\n1+2j,3+4j,0.44+0.08001j\n", "", 2),
        ("x,y,observed\n1,3,0\n1,3,1\n1,3,0.5\n1,3,nan\n", "", 4),
    ],
    ids=lambda _: "",
)
def test_short_results_are_scored_where_printing_explains_nothing(compare, text, options, failures):
    statuses = compare(text, f"-b numpy --json {options}").json["observed"]["status"]
    assert sum(statuses.values()) - statuses["correct"] - statuses["inexact"] == failures
