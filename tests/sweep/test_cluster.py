"""A real Dask scheduler and two workers, on loopback."""

import json
import logging
import socket
import subprocess
import sys

import distributed
import pytest

import cplxdiag
from tests.support import ROOT, cli


@pytest.fixture
def cluster(tmp_path):
    def start(*words):
        command = [sys.executable, "-m", "dask", *map(str, words), "--host", "127.0.0.1"]
        command += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        return subprocess.Popen(
            command, cwd=ROOT, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )

    card = tmp_path / "scheduler.json"
    processes = [start("scheduler", "--port", 0, "--scheduler-file", card)]
    worker = (
        "worker",
        "--scheduler-file",
        card,
        "--nthreads",
        1,
        "--no-nanny",
        "--local-directory",
        tmp_path,
    )
    processes += [start(*worker), start(*worker)]
    try:
        with distributed.Client(
            scheduler_file=str(card), timeout=60, set_as_default=False
        ) as client:
            client.wait_for_workers(2, timeout=60)
        yield (
            json.loads(card.read_text())["address"],
            processes,
            lambda: processes.append(start(*worker)),
        )
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_lost_worker_changes_nothing_and_a_lost_cluster_gets_its_message(
    cluster, monkeypatch, caplog
):
    address, (scheduler, *workers), start_worker = cluster
    command = "sweep --op lerp --dtype complex64 -n 3e5 --no-advice --json"
    assert cli(command, "--scheduler", address).json["results"] == cli(command).json["results"]

    def kill_one_midway(stage, done, total):
        if done > total / 4:
            workers[0].kill()

    options = {"samples": 2000, "advice": False, "backends": "torch-scalar"}
    remote = cplxdiag.run_sweep("asin", scheduler=address, progress=kill_one_midway, **options)
    assert workers[0].wait(10) != 0
    assert cplxdiag.as_json(remote) == cplxdiag.as_json(cplxdiag.run_sweep("asin", **options))

    def losing(victim):
        options = {"samples": 10**9, "backends": "vsx", "engine": "numpy", "scheduler": address}
        with pytest.raises(cplxdiag.InputError) as caught:
            cplxdiag.run_sweep(progress=lambda stage, done, total: victim.kill(), **options)
        return str(caught.value)

    monkeypatch.setattr("cplxdiag.sweep.cluster._PATIENCE", 2)
    assert losing(workers[1]).endswith("has no running workers.")

    start_worker()
    monkeypatch.setattr("cplxdiag.sweep.cluster._PATIENCE", 30)
    caplog.clear()
    monkeypatch.setattr(logging.getLogger("distributed"), "propagate", True)
    assert losing(scheduler) == f"the connection to the Dask scheduler at '{address}' was lost."
    assert not [record for record in caplog.records if record.levelno >= logging.ERROR]


def test_an_unreachable_scheduler_gets_a_message(monkeypatch):
    monkeypatch.setattr("cplxdiag.sweep.cluster._PATIENCE", 1)
    with socket.socket() as held:  # bound, but not listening
        held.bind(("127.0.0.1", 0))
        run = cli(f"sweep -n 10 --scheduler tcp://127.0.0.1:{held.getsockname()[1]}")
    assert (run.status, run.out) == (2, "")
    assert "cannot reach a Dask scheduler" in run.err


def test_a_missing_extra_gets_a_message(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "'cluster' extra" in cli("sweep -n 10 --scheduler anywhere").err
