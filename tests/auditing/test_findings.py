"""What an audit finds, on NumPy and on libraries with known faults."""

import cmath
import csv
import io
import json
import sys
from types import ModuleType

import numpy as np
import pytest

import cplxdiag
from cplxdiag.formats.digits import hex_text
from cplxdiag.reference.status import Status
from tests.support import cli, number, strict_json

FAULTY = """
import warnings
import numpy as np

def scaled(result, factor):  # a complex product would spoil infinities
    result.real, result.imag = result.real * factor, result.imag * factor
    return result

def sqrt(z):  # loses the sign of a zero, and so the side of its cut
    return np.sqrt(z + 0)

def log(z):  # a second element of a pair is spoilt by a large first one
    factors = np.ones(len(z))
    factors[1::2][abs(z[:-1:2].real) > 4] = 1 + 2**-22
    return scaled(np.log(z), factors)

def exp(z):  # only in whole blocks of 8
    result = np.exp(z)
    body = len(z) // 8 * 8
    result[:body][abs(z[:body].imag) > 1e20] = np.nan
    return result

def sin(z):
    return scaled(np.sin(z), 1 + 2**-15)

def arcsinh(z):
    result = np.arcsinh(z)
    result.imag += 0.0
    return result

def tanh(z):
    return np.where((z.real == 0) & ~np.isfinite(z.imag), complex("nan+nanj"), np.tanh(z))

def cos(z):
    warnings.warn("slow path")
    return np.cos(z)

def tan(z):
    raise NotImplementedError("not yet")

def add(x, y):
    return x + y

def lerp(start, end, weight):
    start, end, weight = (z.astype(np.complex128) for z in (start, end, weight))
    return np.complex64(weight * (end - start)) + start
"""
OPS = "sqrt,log,exp,sin,asinh,tanh,cos,tan,add,lerp,atan"


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    path = tmp_path_factory.mktemp("audit") / "faulty.py"
    path.write_text(FAULTY)
    return path


@pytest.fixture(scope="module")
def faulty(library):
    record = cli(f"audit --op {OPS} --dtype complex64 --json --live", library).json
    return {result["op"]: result for result in record["results"]}


def printed_by(code):
    printed, path = [], sys.path.copy()
    with np.errstate(all="ignore"):
        exec(code, {"print": printed.append})
    sys.path[:] = path
    return [hex_text(complex(value)) for value in printed]


def test_each_fault_gets_its_verdict(faulty):
    verdicts = {op: result["verdict"] for op, result in faulty.items() if op != "lerp"}
    assert verdicts == {
        "sqrt": "fails",
        "log": "neighbours",
        "exp": "extremes",
        "sin": "imprecise",
        "asinh": "signs",
        "tanh": "c11",
        "cos": "ok",
        "tan": "raises",
        "add": "ok",
        "atan": "missing",
    }
    assert [op for op in verdicts if faulty[op]["failures"]] == ["sqrt", "exp"]
    assert faulty["sin"]["worst_rel_u"] == pytest.approx(512, rel=0.02)
    assert "other side of the branch cut" in faulty["sqrt"]["findings"][0]["sentence"]
    assert faulty["cos"]["notes"] == ["It warns: UserWarning: slow path"]
    assert "NotImplementedError: not yet" in faulty["tan"]["notes"][0]


def test_ill_conditioned_cases_are_no_findings(faulty):
    lerp = faulty["lerp"]
    assert lerp["ill_conditioned"] > 50
    assert lerp["verdict"] == "extremes"
    assert not any(finding["ill_conditioned"] for finding in lerp["findings"])


def test_every_reproducer_prints_the_value_that_was_found(faulty):
    findings = [finding for result in faulty.values() for finding in result["findings"]]
    assert "] * 7" in faulty["exp"]["findings"][0]["reproducer"]
    for finding in findings:
        results = finding["dependence"]["results"] if finding["dependence"] else [finding]
        values = [hex_text(number(result["value"])) for result in results]
        assert printed_by(finding["reproducer"]) == values
        assert len({*values, hex_text(number(finding["reference"]))}) > 1


def test_a_fault_of_long_arrays_gets_no_code_that_would_not_show_it():
    audit = cplxdiag.audit(
        lambda z: np.sqrt(z) * (1 + (len(z) > 999)), op="sqrt", dtype="complex64"
    )
    first = cplxdiag.as_json(audit)["results"][0]["findings"][0]
    assert "though not in a short one" in first["sentence"]


def test_numpys_log1p_is_found_and_its_sum_is_not():
    audit = cplxdiag.audit(np, op=["log1p", "add"], dtype=np.complex64)
    log1p, add = cplxdiag.as_json(audit)["results"]
    assert (add["verdict"], add["failures"], add["findings"]) == ("ok", 0, [])
    # A later NumPy may mend it.
    assert (log1p["verdict"] == "fails") == (np.log1p(np.complex64(1e-8)) == 0)
    for finding in log1p["findings"]:
        assert printed_by(finding["reproducer"]) == [hex_text(number(finding["value"]))]


def test_a_known_formula_gives_the_cause(tmp_path):
    (tmp_path / "naive.py").write_text(
        "def mul(x, y):\n"
        "    z = x.copy()\n"
        "    z.real = x.real * y.real - x.imag * y.imag\n"
        "    z.imag = x.real * y.imag + x.imag * y.real\n"
        "    return z\n"
    )
    audit = cplxdiag.audit(str(tmp_path / "naive.py"), op="mul", dtype="complex64")
    assert audit.findings[0][1].cause.kind == "overflow"


def test_a_backend_needs_no_hardware_and_its_command_replays():
    narrow, wide = cli("audit -b torch-mps --op acos --json").json["results"]
    assert (narrow["verdict"], wide["verdict"]) == ("fails", "missing")
    worst = narrow["findings"][0]
    replayed = cli(worst["command"], "--json").json["results"][0]
    assert (replayed["value"], replayed["status"]) == (worst["value"], worst["status"])
    assert worst["cause"]["backend"] == "torch-mps"


def test_cmath_may_raise_only_where_no_result_is_finite():
    audit = cplxdiag.audit("cmath", op="exp,pow,lerp")
    results = {result.op: result for result in audit.results if result.dtype == "complex128"}
    assert (results["exp"].failures, results["lerp"].verdict) == (0, "missing")
    assert "It raises OverflowError on some operands." in results["exp"].notes
    assert {result.verdict for result in audit.results if result.dtype == "complex64"} == {
        "missing"
    }
    assert any(each.exception == "ZeroDivisionError" for each in results["pow"].findings)
    assert all(cmath.isfinite(f.reference) for f in results["pow"].findings if f.exception)


def test_a_fair_exception_is_no_failure_in_the_map():
    (result,) = cplxdiag.audit("cmath", op="exp", dtype="complex128", maps=True).results
    assert result.error_map.overflows.any()
    assert result.error_map.status.max() < Status.INACCURATE


@pytest.mark.parametrize("narrows", ["asarray", "exp"])
def test_a_module_that_narrows_is_not_scored_as_wide(monkeypatch, narrows):
    module = ModuleType("narrowing")
    module.asarray, module.exp = np.asarray, np.exp
    setattr(module, narrows, lambda z: getattr(np, narrows)(z).astype(np.complex64))
    monkeypatch.setitem(sys.modules, "narrowing", module)
    narrow, wide = cplxdiag.audit("narrowing", op="exp").results
    assert (narrow.samples > 0, wide.verdict) == (True, "other-dtype")
    assert "computes in complex64, not complex128" in cli("compare --op exp 1 --live narrowing").err


def test_the_report_ranks_findings_and_fits_the_screen(library):
    run = cli("audit --op exp,sin,sqrt,atan --dtype complex64 --live numpy --live", library)
    assert run.status == 0
    headings = [line for line in run.out.splitlines() if line[:1].isdigit() and line[1] == "."]
    assert [heading.split()[2] for heading in headings[:3]] == ["sqrt", "sin", "exp"]
    assert run.out.splitlines()[0].startswith("Audit of NumPy")
    assert all(len(line) <= 80 for line in run.out.splitlines() if not line.startswith("  "))


def test_other_formats(library, tmp_path):
    pytest.importorskip("matplotlib")
    command = f"audit --op sqrt,atan --dtype complex64 --live {library} --format"
    assert "```\nimport runpy" in cli(command, "markdown", "--plot", tmp_path / "all.png").out
    assert (tmp_path / "all.png").read_bytes().startswith(b"\x89PNG")
    rows = list(csv.DictReader(io.StringIO(cli(command, "csv").out)))
    lines = list(map(strict_json, cli(command, "jsonl").out.splitlines()))
    for records in (rows, lines):
        assert [(each["op"], each["verdict"]) for each in records] == [
            ("sqrt", "fails"),
            ("atan", "missing"),
        ]


def test_ctrl_c_gives_what_was_gathered(tmp_path):
    path = tmp_path / "slow.py"
    path.write_text("from numpy import sqrt\ndef log(z):\n    raise KeyboardInterrupt\n")
    run = cli("audit --op sqrt,log --dtype complex64 --json --live", path)
    record = json.loads(run.out)
    assert (run.status, record["partial"]) == (130, True)
    assert [result["op"] for result in record["results"]] == ["sqrt"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "name what to audit"),
        ("--live numpi", "Did you mean 'numpy'"),
        ("--live json", "has no function with an op's name"),
        ("--live mine.py:divide", "name it with --op"),
        ("--live numpy --op sqtr", "Did you mean 'sqrt'"),
        ("--live numpy --op ,", "take a name"),
        ("--live numpy --dtype float32", "unknown dtype"),
        ("-b torch-mp", "Did you mean 'torch-mps'"),
    ],
)
def test_bad_usage(words, message):
    run = cli(f"audit {words}")
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert message in run.err
