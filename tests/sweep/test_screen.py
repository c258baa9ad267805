"""A long sweep screens most of its rows, and must report what scoring them all would."""

import numpy as np
import pytest

import cplxdiag
from cplxdiag.engines.selection import build
from cplxdiag.graph.sinks import store
from cplxdiag.reference.batch import exact_scores
from cplxdiag.reference.fast.estimate import MARGIN, MOST_ULPS, Estimate
from cplxdiag.reference.status import Status
from cplxdiag.sweep import chunks
from cplxdiag.sweep.sampling.distributions import samples_at
from cplxdiag.sweep.statistics import scoring_loop
from tests.support import needs_compiler


def swept(monkeypatch, head, op, **options):
    monkeypatch.setattr(chunks, "FEWEST_SCREENED", head + 1 if head else 10**9)
    monkeypatch.setattr(chunks, "HEAD", head)
    monkeypatch.setattr(scoring_loop, "FEWEST_FOR_ONE_PROGRAM", 0)
    options = {"backends": "default", "engine": "numpy", "jobs": 1, "advice": False, **options}
    return cplxdiag.run_sweep(op, **options)


@pytest.mark.parametrize(
    ("op", "dtype", "head"),
    [
        ("div", "complex64", 16_384),
        # So short a head leaves records and first failures to the later rows.
        ("lerp", "complex64", 20),
        ("mul", "complex128", 20),
        ("mul", "complex32", 500),
    ],
)
def test_only_percentiles_may_differ(op, dtype, head, monkeypatch):
    full, screened = (
        swept(monkeypatch, rows, op, dtype=dtype, samples=30_001).results for rows in (0, head)
    )
    for wanted, got in zip(full, screened, strict=True):
        assert got.status == wanted.status
        assert got.avoidable == wanted.avoidable
        assert got.nonzero_parts == wanted.nonzero_parts
        assert got.summary.peaks == wanted.summary.peaks
        assert got.summary.notable_rows() == wanted.summary.notable_rows()
        for metric, histogram in wanted.summary.histograms.items():
            assert got.summary.histograms[metric].sum() == histogram.sum()


def test_percentiles_are_within_five_percent(monkeypatch):
    sweep = swept(monkeypatch, 65_536, "div", dtype="complex64", samples=200_000)
    plan = sweep.plan
    for result in sweep.results:
        operands = samples_at(plan.sampler, result.dist, plan.seed, np.arange(plan.samples))
        (truth,) = plan.scores(plan.formulas, operands)
        finite = np.isfinite(truth.rel_u)
        for errors, values in (
            (result.rel_u, truth.rel_u[finite]),
            (result.ulp, truth.ulp[finite & ~truth.nonzero_part]),
        ):
            percentiles = np.percentile(values, [50, 99], method="inverted_cdf")
            assert errors[:2] == pytest.approx(percentiles, rel=0.05)


@needs_compiler
def test_any_engine_and_any_number_of_jobs(monkeypatch):
    options = {"dtype": "complex64", "dist": "cancel,wide", "samples": 150_001}
    compiled, interpreted = (
        swept(monkeypatch, 65_536, "div", engine=engine, jobs=jobs, **options)
        for engine, jobs in (("compiled", 1), ("numpy", 2))
    )
    assert cplxdiag.as_json(compiled)["results"] == cplxdiag.as_json(interpreted)["results"]


@pytest.mark.parametrize("dtype", ["complex64", "complex128"])
@pytest.mark.parametrize("op", ["div", "mul", "lerp"])
def test_estimates_keep_within_their_margin(op, dtype):
    plan = cplxdiag.run_sweep(op, dtype=dtype, samples=1, engine="numpy", advice=False).plan
    setting, fmt = plan.setting, plan.setting.fmt
    estimate = Estimate(setting.op, setting.operands, fmt)
    got = setting.apply(plan.formulas[0], setting.operands)
    values = got, estimate.valid, estimate.is_correct(got), *estimate.squared_errors(got)
    program = build(tuple(store(*numbered) for numbered in enumerate(values)))

    drawn = [samples_at(plan.sampler, name, 0, np.arange(400)) for name in plan.distributions]
    operands = [np.concatenate(column) for column in zip(*drawn, strict=True)]
    results = program(len(operands[0]), dict(zip(setting.op.operands, operands, strict=True)))
    value, valid, is_correct, ulp, rel_u = results.values()
    kept = valid & np.isfinite(rel_u) & (np.sqrt(ulp) < MOST_ULPS[fmt])
    assert kept.sum() > 400
    (truth,) = exact_scores(setting, [z[kept] for z in operands], [value[kept]])
    assert (is_correct[kept] == (truth.status == Status.CORRECT)).all()
    for square, error in ((ulp, truth.ulp), (rel_u, truth.rel_u)):
        assert (abs(np.sqrt(square[kept]) - error) <= MARGIN / 8 * (1 + error)).all()
