"""The caller's floating-point modes change nothing but the live row, and are left as they were."""

import json
import subprocess
import sys
from contextlib import contextmanager

import numpy as np
import pytest

import cplxdiag
from cplxdiag.sweep.executors import local_pool
from cplxdiag.testing import assert_accurate
from tests.process.modes import KNOWN, modes, set_modes
from tests.support import ROOT, by_backend, cli

pytestmark = pytest.mark.skipif(not KNOWN, reason="the layout of fenv_t is not known here")

TINY, LARGE = np.array([1e-40], np.complex64), np.array([1e10], np.complex64)


@contextmanager
def caller_with(*names):
    set_modes(*names)
    try:
        with np.errstate(all="raise"):
            yield
            assert (modes(), set(np.geterr().values())) == (list(names), {"raise"})
    finally:
        set_modes()


def every_call(path):
    sweep = cplxdiag.run_sweep("div", dtype="complex64", samples=500, backends="vsx", jobs=2)
    case = cplxdiag.compare("mul", "1e-310+0.1j", "0.3", explain=True, observed="3e-311+0.03j")
    results = (
        sweep,
        case,
        cplxdiag.compare_file("div", path, backends="vsx"),
        cplxdiag.describe_backend("accurate", "div"),
        cplxdiag.list_backends("reciprocal"),
    )
    arrays = (
        cplxdiag.emulate("div", TINY, 3),
        cplxdiag.correctly_rounded("mul", TINY, LARGE),
        cplxdiag.ulp_error("mul", TINY, LARGE, observed=TINY),
    )
    lazy = [(result.ulp, result.rel_u) for result in sweep.results]
    groups = [[outcome.model.name for outcome in group] for group in case.groups()]
    return [*map(cplxdiag.as_json, results), [z.tobytes() for z in arrays], lazy, groups]


@pytest.mark.parametrize("names", [(), ("flush", "up"), ("down",)])
def test_no_call_feels_the_callers_modes(names, tmp_path):
    path = tmp_path / "cases.csv"
    path.write_text("x,y\n1e-310,3\n0.1+0.7j,0.3-1e-320j\n")
    with caller_with(*names):
        got = every_call(path)
    assert repr(got) == repr(every_call(path))


def test_a_flushed_result_fails_the_assertion_of_a_flushing_caller():
    with caller_with("flush"):
        with np.errstate(all="ignore"):
            flushed = TINY * LARGE
        reference = cplxdiag.correctly_rounded("mul", TINY, LARGE)
        with pytest.raises(AssertionError, match="false-zero"):
            assert_accurate("mul", TINY, LARGE, observed=flushed, max_ulp=4)
    assert (flushed[0], reference[0]) == (0, np.complex64(complex(TINY[0]) * 1e10))


def test_users_functions_run_in_the_callers_modes():
    seen = []

    def live(x, y):
        seen.append(("live", *modes()))
        return x * y

    def progress(stage, done, total):
        seen.append(("progress", *modes(), np.geterr()["under"]))

    with caller_with("flush"):
        cplxdiag.run_sweep(
            "mul", samples=50, dist="wide", backends="vsx", live=live, progress=progress
        )
    assert set(seen) == {("live", "flush"), ("progress", "flush", "raise")}


def test_a_mode_that_a_file_sets_holds_for_its_live_row_alone(tmp_path):
    path = tmp_path / "fast_math.py"
    path.write_text(
        "from tests.process.modes import set_modes\n"
        "set_modes('flush')\n"
        "def live(x, y): return x * y\n"
        "def formula(x, y):\n"
        "    set_modes('flush')\n"
        "    return x.times(y.re)\n"
    )
    own = ("--formula", f"{path}:formula", "--live", f"{path}:live", "--live", "numpy")
    results = by_backend(cli("compare --op mul 1e-310 1e10 -b vsx --json", *own).json)
    assert {name: result["status"] for name, result in results.items()} == {
        "vsx": "correct",
        "formula": "correct",
        "live-live": "false-zero",
        "live-numpy": "correct",
    }
    assert modes() == []


@pytest.mark.parametrize("processes", [False, True])
def test_a_worker_left_in_another_mode_runs_tasks_in_the_default(processes):
    with local_pool(1 + processes, processes) as pool:
        for _ in range(4):
            pool.executor.submit(set_modes, "flush").result()
        assert dict(pool.completed(modes, enumerate([()] * 4))) == {n: [] for n in range(4)}


@pytest.mark.parametrize("first", ["cplxdiag", "cplxdiag.testing"])
def test_constants_are_right_though_the_first_import_is_in_another_mode(first):
    script = f"""
import json
from tests.process.modes import modes, set_modes
set_modes("flush", "up")
import {first}
sweep = cplxdiag.run_sweep("div", samples=300, backends="accurate", engine="numpy", jobs=1)
record, left = cplxdiag.as_json(sweep), modes()
set_modes()
print(json.dumps([record, left]))
"""
    output = subprocess.check_output([sys.executable, "-B", "-c", script], cwd=ROOT)
    sweep = cplxdiag.run_sweep("div", samples=300, backends="accurate", engine="numpy", jobs=1)
    assert json.loads(output) == [cplxdiag.as_json(sweep), ["flush", "up"]]
