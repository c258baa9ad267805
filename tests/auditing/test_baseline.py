"""A baseline passes what is unchanged, and fails on each small regression."""

import json

import numpy as np
import pytest

import cplxdiag
from tests.support import DATA, cli, strict_json

LIBRARY = """
import numpy as np
from numpy import add, arctan, divide, exp, log, log1p, multiply, sin, sqrt, tanh

def scaled(result, factor):  # a complex product would spoil infinities
    result.real, result.imag = result.real * factor, result.imag * factor
    return result

def spoilt(result, where, value):
    return np.where(where, result.dtype.type(value), result)
"""
OPS = "add,atan,div,exp,log,log1p,mul,sin,sqrt,tanh"

# An op, the kind of regression, and the function's new body.
PLANTED = {
    "a new failure among old ones": (
        "log1p",
        "failures",
        "spoilt(np.log1p(z), (2 < z.real) & (z.real < 2.5), np.nan)",
    ),
    "as many failures mended as made": (
        "log1p",
        "failures",
        "spoilt(np.log1p(z.astype(complex)).astype(z.dtype), z.real == 4, 0)",
    ),
    "four ulps": ("sin", "error", "scaled(np.sin(z), 1 + 2**-21)"),
    "a few ulps in a narrow band": (
        "log",
        "error",
        "scaled(np.log(z), np.where((0.5 < abs(z)) & (abs(z) < 0.52), 1 + 2**-20, 1))",
    ),
    "subnormals flushed": ("mul", "failures", "spoilt(x * y, abs(x * y) < 1e-38, 0)"),
    "overflow a little early": (
        "exp",
        "failures",
        "spoilt(np.exp(z), (z.real > 88.5) & (z.real < 88.7), np.inf)",
    ),
    "the side of a cut": ("sqrt", "failures", "np.sqrt(z + 0)"),
    "the sign of a zero": ("atan", "signs", "np.arctan(z) + 0"),
    "one special value": ("tanh", "failures", "spoilt(np.tanh(z), z == complex('inf'), np.nan)"),
    "no scaling": ("div", "failures", "x * np.conj(y) / (y.real**2 + y.imag**2)"),
    "a tail of its own": (
        "add",
        "varies",
        "np.append((x + y)[:-1], x[-1] / 3 * 3 + y[-1]) if len(x) < 99 else x + y",
    ),
    "an op that raises": ("sqrt", "checked", "1 / 0"),
}


@pytest.fixture(scope="module")
def baseline(tmp_path_factory):
    folder = tmp_path_factory.mktemp("baseline")
    (folder / "library.py").write_text(LIBRARY)
    run = cli(f"audit --op {OPS} --dtype complex64 --seed 5 --json --live", folder / "library.py")
    (folder / "baseline.json").write_text(run.out)
    return folder / "baseline.json"


def changed(folder, op, body):
    operands = "x, y" if op in ("add", "div", "mul") else "z"
    (folder / "library.py").write_text(f"{LIBRARY}\ndef {op}({operands}):\n    return {body}\n")
    return folder / "library.py"


def test_an_unchanged_library_passes(baseline):
    record = cli(
        "audit --json --baseline", baseline, "--live", baseline.with_name("library.py")
    ).json
    assert record["regressions"] == record["improvements"] == record["environment_changes"] == []
    assert record["seed"] == 5
    assert record["arrays"] == json.loads(baseline.read_text())["arrays"]
    assert any(result["failures"] for result in record["results"])


@pytest.mark.parametrize(("op", "kind", "body"), PLANTED.values(), ids=list(PLANTED))
def test_a_planted_regression_fails_and_is_named(baseline, tmp_path, op, kind, body):
    run = cli(f"audit --op {op} --json --baseline", baseline, "--live", changed(tmp_path, op, body))
    first = strict_json(run.out)["regressions"][0]
    assert (run.status, first["op"], first["dtype"], first["kind"]) == (1, op, "complex64", kind)
    assert op in run.err


def test_the_report_shows_a_regression(baseline, tmp_path):
    library = changed(tmp_path, "sqrt", "np.sqrt(z + 0)")
    run = cli("audit --op sqrt,add --baseline", baseline, "--live", library)
    assert "Worse than in the baseline: sqrt." in run.out
    assert "sqrt in complex64 newly fails in" in run.out
    assert "print(" in run.out


def test_an_improvement_passes_and_is_listed(baseline, tmp_path):
    library = changed(tmp_path, "div", "x.astype(complex) / y")
    record = cli("audit --op div --json --baseline", baseline, "--live", library).json
    assert record["regressions"] == []
    assert (record["improvements"][0]["op"], record["improvements"][0]["kind"]) == (
        "div",
        "failures",
    )


def test_other_roundings_of_like_size_pass(baseline, tmp_path):
    body = "scaled(np.sin(z), np.where(abs(z) < 1, 1 - 2**-24, 1))"
    library = changed(tmp_path, "sin", body)
    assert cli("audit --op sin --baseline", baseline, "--live", library).status == 0


def test_a_changed_environment_is_named_and_nothing_in_it_is_run(baseline, tmp_path):
    record, trap = json.loads(baseline.read_text()), tmp_path / "trap.py"
    trap.write_text("raise SystemExit('it was run')")
    record["environment"] |= {"cpu": "Z80", "libraries": {"live": {"library": str(trap)}}}
    (tmp_path / "old.json").write_text(json.dumps(record), "utf-16")  # as PowerShell saves it
    run = cli("audit --op add --live numpy --baseline", tmp_path / "old.json", columns=500)
    assert (run.status, "cpu was Z80 and is" in run.out) == (0, True)
    assert "never names the code" in cli("audit --baseline", tmp_path / "old.json").err


def test_the_first_format_is_still_read():
    """Never make this file again. Its seed is false, so only its stored cases can pass."""
    path = DATA / "baseline-schema-1.json"
    assert cplxdiag.audit(str(DATA / "baseline_library.py"), baseline=path).regressions == []
    worse = cplxdiag.audit(lambda z: z * z * (1 + 2**-49), op="square", baseline=path)
    assert [(c.result.dtype, c.kind) for c in worse.regressions][-1] == ("complex128", "error")


def _first(record):
    return record["results"][0]


SPOILT = {
    "has schema 2": lambda record: record.update(schema=2),
    "is not a baseline": lambda record: record.pop("kind"),
    "interrupted": lambda record: record.update(partial=True),
    "it lacks 'arrays'": lambda record: record.pop("arrays"),
    "no results": lambda record: record.update(results=[]),
    "unknown op": lambda record: _first(record).update(op="gamma"),
    "do not agree": lambda record: _first(record)["stored"]["cases"].pop(),
    "cut short": lambda record: record["arrays"].insert(0, record["arrays"].pop(0)[:400]),
    "is damaged": lambda record: _first(record)["stored"].update(grades=7),
    "Give the same --live": lambda record: _first(record).update(backend="other"),
}


@pytest.mark.parametrize("message", SPOILT)
def test_a_bad_baseline_gets_one_message(baseline, tmp_path, message):
    record = json.loads(baseline.read_text())
    SPOILT[message](record)
    (tmp_path / "bad.json").write_text(json.dumps(record))
    run = cli("audit --live numpy --baseline", tmp_path / "bad.json")
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert message in run.err


@pytest.mark.parametrize(
    "text", ["", "[1]", "null", '{"schema": 1, "results": []}', "[" * 10**5], ids=len
)
def test_another_file_is_refused(tmp_path, text):
    (tmp_path / "other").write_text(text)
    run = cli("audit --live numpy --baseline", tmp_path / "other")
    assert (run.status, "is not a baseline" in run.err) == (2, True)


def test_what_the_baseline_cannot_check_is_refused(baseline):
    with pytest.raises(cplxdiag.InputError, match="nothing was compared"):
        cplxdiag.audit("numpy", op="lerp", baseline=DATA / "baseline-schema-1.json")
    assert "has no cos in" in cli("audit --live numpy --op cos --baseline", baseline).err
    assert "--seed does not apply" in cli("audit --live numpy --seed 1 --baseline", baseline).err


@pytest.mark.skipif(
    "X86_V4" not in np.show_config("dicts")["SIMD Extensions"].get("found", []),
    reason="needs NumPy 2.4 or later, and AVX-512",
)
def test_the_environment_tells_numpys_avx512_loops_from_its_avx2_loops():
    record = cli("audit --live numpy --op angle --dtype complex64 --json").json
    (facts,) = record["environment"]["libraries"].values()
    assert facts["dispatch"] == "X86_V4"
