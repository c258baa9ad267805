"""sweep --save-cases."""

import csv
from pathlib import Path

import numpy as np
import pytest

import cplxdiag
from cplxdiag.api.files import read_table
from cplxdiag.formats.arrays import joined, same_bits
from cplxdiag.reference.oracle.exact import reference_of
from cplxdiag.reference.oracle.reference import exact_result
from tests.support import cli

QUICK = "sweep -n 300 --no-advice --jobs 1 --engine numpy"


def saved(path):
    """The file's arrays, as a user's test would read them."""
    if path.suffix == ".npz":
        columns = dict(np.load(path))
    else:
        header, *rows = csv.reader(path.read_text().splitlines())
        columns = dict(zip(header, map(np.array, zip(*rows, strict=True)), strict=True))
    for name in [title.removesuffix("_re") for title in columns if title.endswith("_re")]:
        columns[name] = joined(*(columns[f"{name}_{part}"].astype(float) for part in ("re", "im")))
    return columns


@pytest.mark.parametrize("suffix", [".csv", ".npz"])
@pytest.mark.parametrize("dtype", ["complex32", "complex64", "complex128"])
def test_cases_are_exact_and_read_back_in_their_dtype(tmp_path, dtype, suffix):
    path = tmp_path / f"hard{suffix}"
    assert cli(f"{QUICK} -b numpy --dtype {dtype} --json --save-cases", path).status == 0
    columns, table = saved(path), read_table("div", path, backends="numpy")
    fmt = table.setting.fmt
    assert fmt.dtype == dtype
    assert table.observed is None
    assert not any(other.looks_like_results for other in table.remarks.ignored)
    assert 200 <= len(columns["reason"]) <= 500
    for name, read in zip("xy", table.operands, strict=True):
        assert same_bits(read.astype(complex), columns[name].astype(complex)).all()
    assert np.signbit(columns["x"].real[columns["x"].real == 0]).any()
    cases = zip(columns["x"].tolist(), columns["y"].tolist(), strict=True)
    wanted = np.array([reference_of(exact_result("div", case, fmt), fmt) for case in cases])
    assert same_bits(columns["expected"].astype(complex), wanted).all()


def test_each_reason_is_true(tmp_path):
    path = tmp_path / "hard.npz"
    cplxdiag.run_sweep(backends="numpy", samples=300, advice=False, engine="numpy", save_cases=path)
    columns = saved(path)

    def having(reason):
        rows = np.array([reason in text.split("; ") for text in columns["reason"]])
        assert rows.any(), reason
        return columns["x"][rows], columns["y"][rows]

    for outcome in (True, False):
        _, y = having(f"branch of numpy: abs(y.re) >= abs(y.im) is {str(outcome).lower()}")
        assert ((abs(y.real) >= abs(y.imag)) == outcome).all()
    assert np.isnan(cplxdiag.emulate("div", *having("false-nan in numpy"), backend="numpy")).all()
    assert abs(having("landmark: y at or beside 1j")[1] - 1j).max() < 1e-15
    having("worst rel_u of numpy in unit")


def test_cases_keep_to_the_ranges_and_fixed_operands(tmp_path):
    path = tmp_path / "hard.npz"
    assert cli(f"{QUICK} -b numpy --range 0.5:4 --fix y=3j --json --save-cases", path).status == 0
    columns = saved(path)
    parts = abs(columns["x"].view(float))
    assert (columns["y"] == 3j).all()
    assert 0.5 <= parts.min() <= parts.max() <= 4


@pytest.mark.parametrize(
    ("name", "message"),
    [("hard.txt", ".csv or .npz"), ("no/hard.csv", "does not exist"), ("a" * 300 + ".csv", "long")],
    ids=["suffix", "folder", "length"],
)
def test_a_bad_path_is_refused_before_the_sweep(tmp_path, name, message):
    run = cli("sweep -n 1e13 --save-cases", tmp_path / name)
    assert run.status == 2
    assert message in run.err


def test_a_failed_write_leaves_the_earlier_file(tmp_path, monkeypatch):
    def half(self, contents):
        self.write_text("x_re,")
        raise OSError(28, "No space left on device")

    path = tmp_path / "hard.csv"
    path.write_text("earlier")
    monkeypatch.setattr(Path, "write_bytes", half)
    run = cli(f"{QUICK} -b numpy --dist unit --save-cases", path)
    assert (run.status, list(tmp_path.iterdir()), path.read_text()) == (2, [path], "earlier")
    assert "No space left" in run.err


def test_a_dtype_column_must_name_one_dtype(tmp_path):
    path = tmp_path / "cases.csv"
    path.write_text("x,y,dtype\n1,3,complex64\n1,3,complex128\n")
    assert "complex128 and complex64" in cli("compare --op div --input", path).err
    record = cli("compare --op div -b numpy --dtype complex64 --json --input", path).json
    assert (record["dtype"], record["ignored"]) == ("complex64", ["dtype"])
