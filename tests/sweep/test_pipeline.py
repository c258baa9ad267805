"""A short sweep runs as small programs and a long one as one, and they must report the same."""

import numpy as np
import pytest

import cplxdiag
from cplxdiag.sweep import chunks
from cplxdiag.sweep.statistics import scoring_loop
from cplxdiag.sweep.statistics.pipeline import Pipeline
from tests.support import ENGINES, cli, needs_compiler, sampled_operands, setting_of


def both_ways(monkeypatch, results):
    used, call = [], Pipeline.__call__
    monkeypatch.setattr(Pipeline, "__call__", lambda *args: used.append(True) or call(*args))
    pipelined, calls = results(), len(used)
    monkeypatch.setattr(scoring_loop, "FEWEST_FOR_ONE_PROGRAM", 0)
    in_one = results()
    assert 0 < calls == len(used)
    return pipelined, in_one


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("op", "options"),
    [
        ("lerp", {"dtype": "complex32", "scalar": True, "opmath": True}),
        ("add", {"dtype": "complex64"}),
        # This name is also the label of one of the reference's arrays.
        ("x/undecided", {"backends": "gcc,numpy"}),
        ("sqrt", {"backends": "gcc,julia"}),
        ("exp2", {"dtype": "complex64", "backends": "torch-scalar,numpy"}),
    ],
)
def test_sweeps(op, options, engine, monkeypatch):
    def results():
        sweep = cplxdiag.run_sweep(op, samples=2001, engine=engine, jobs=1, advice=False, **options)
        return cplxdiag.as_json(sweep)["results"]

    pipelined, in_one = both_ways(monkeypatch, results)
    assert pipelined == in_one


def test_a_file_with_observed_results_and_a_live_library(tmp_path, monkeypatch):
    x, y = sampled_operands(setting_of("div"), 2501)
    with np.errstate(all="ignore"):
        np.save(tmp_path / "cases.npy", np.stack([x, y, x * (1 / y)], axis=1))
    command = "compare -b vsx --live numpy --json --input"
    pipelined, in_one = both_ways(monkeypatch, lambda: cli(command, tmp_path / "cases.npy").json)
    assert pipelined == in_one


@needs_compiler
def test_a_long_sweep_without_a_screen_has_wide_vectors_and_the_same_results(monkeypatch):
    def sweep():
        return cplxdiag.run_sweep("add", dtype="complex32", samples=5003, advice=False)

    monkeypatch.setattr(scoring_loop, "FEWEST_FOR_ONE_PROGRAM", 0)
    narrow = sweep()
    monkeypatch.setattr(chunks, "_FEWEST_FOR_WIDE_VECTORS", 0)
    wide = sweep()
    assert chunks.scoring_loop(wide.plan).runs_long
    assert cplxdiag.as_json(wide) == cplxdiag.as_json(narrow)
