"""Callers with threads, callers that are workers themselves, and signals."""

import multiprocessing
import os
import select
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import cplxdiag
from cplxdiag.sweep import executors
from cplxdiag.sweep.executors import local_pool
from cplxdiag.testing import assert_accurate
from tests.support import ROOT, strict_json

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="forks and sends signals")

# The command line, which says on standard error when its first chunk is done.
ANNOUNCING = """
import contextlib, multiprocessing, signal, sys
import cplxdiag.cli.output

@contextlib.contextmanager
def progress_bar():
    waiting = [True]
    def announce(stage, done, total):
        if done and waiting and waiting.pop():
            workers = [child.pid for child in multiprocessing.active_children()]
            print(*workers, file=sys.stderr, flush=True)
    yield announce

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
sys.modules["cplxdiag.cli.sweep"].progress_bar = progress_bar
cplxdiag.cli.main()
"""


@pytest.fixture
def endless_sweep():
    """Starts one, and returns it with its workers' process ids once it is under way."""
    started = []

    def start(engine):
        options = f"sweep -n 1e12 -b vsx --dist unit --engine {engine} --jobs 2 --json".split()
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        sweep = subprocess.Popen([sys.executable, "-c", ANNOUNCING, *options], cwd=ROOT, **pipes)
        started.append(sweep)
        return sweep, [int(pid) for pid in sweep.stderr.readline().split()]

    yield start
    for sweep in started:
        with sweep:
            sweep.kill()


@on_linux
@pytest.mark.parametrize("engine", ["auto", "numpy"])
def test_ctrl_c_prints_what_was_gathered(endless_sweep, engine):
    sweep, workers = endless_sweep(engine)
    for pid in (*workers, sweep.pid):  # as a terminal does
        os.kill(pid, signal.SIGINT)
    out, err = sweep.communicate(timeout=60)
    record = strict_json(out)
    assert (sweep.returncode, err, record["partial"]) == (130, "", True)
    (result,) = record["results"]
    assert 0 < sum(result["status"].values()) == result["samples"] < 1e12


@on_linux
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGKILL"])
def test_workers_end_with_their_parent(endless_sweep, name):
    if signal.getsignal(signal.Signals[name]) is signal.SIG_IGN:
        pytest.skip("the signal is ignored, as under nohup")
    sweep, workers = endless_sweep("numpy")
    assert len(workers) == 2
    sweep.send_signal(signal.Signals[name])
    # The pipe closes when the last process that inherited it has ended.
    closed = select.select([sweep.stdout], [], [], 20)[0]
    for orphan in [] if closed else workers:
        os.kill(orphan, signal.SIGKILL)
    assert closed
    assert (sweep.wait(), sweep.stderr.read()) == (-signal.Signals[name], "")


@on_linux
def test_a_killed_worker_gets_one_message(endless_sweep):
    sweep, workers = endless_sweep("numpy")
    os.kill(workers[0], signal.SIGKILL)
    out, err = sweep.communicate(timeout=60)
    assert (sweep.returncode, out, err.count("\n")) == (2, "", 1)
    assert "a worker process ended" in err


def check_logarithms():
    z = np.linspace(2, 3, 1000) + 1j
    assert_accurate("log", z, observed=np.log(z), max_ulp=8)
    with local_pool(2, holds_gil=True) as pool:
        return dict(pool.completed(os.getpid, [("pid", ())]))["pid"] == os.getpid()


@on_linux
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_daemonic_worker_does_its_own_work():
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(check_logarithms).get(60)


@on_linux
def test_a_caller_with_threads_is_not_forked():
    with ThreadPoolExecutor(1) as threads:
        assert threads.submit(check_logarithms).result()


def test_calls_on_threads_agree_and_leave_the_process_as_it_was(tmp_path):
    (tmp_path / "lib.py").write_text("def divide(x, y):\n    return x / y\n")
    together, before = threading.Barrier(8, timeout=60), (sys.stdout, [*sys.argv], [*sys.path])

    def overlapping(x, y):
        together.wait()
        return x / y

    def compare(live):
        case = cplxdiag.compare("div", "1e300+1j", "3+1e-300j", backends="zarch", live=live)
        return cplxdiag.as_json(case)["results"]

    with ThreadPoolExecutor(8) as threads:
        results = list(threads.map(compare, [overlapping] * 8 + [f"{tmp_path}/lib.py:divide"] * 8))
    assert results == [compare(np.divide)] * 16
    assert (sys.stdout, sys.argv, sys.path) == before


def test_windows_gets_no_more_processes_than_it_can_wait_for(monkeypatch):
    monkeypatch.setattr(executors, "sys", type("sys", (), {"platform": "win32"}))
    monkeypatch.setattr(executors, "_FORKS", False)
    with local_pool(64, holds_gil=True) as pool:
        assert pool.workers == 61
