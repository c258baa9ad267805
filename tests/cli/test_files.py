import csv
import io
import subprocess

import numpy as np
import pytest

from cplxdiag.ops.registry import OPS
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
        assert (record["reference"], record["observed"]["matches"]) == (
            single["reference"],
            single["observed"]["matches"],
        )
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
