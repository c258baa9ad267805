import numpy
import pytest

import cplxdiag
from cplxdiag.inputs.ranges import Span
from cplxdiag.reference.status import Status
from cplxdiag.sweep.domain import OperandDomain
from cplxdiag.sweep.sampling.distributions import DISTRIBUTIONS, sampler, samples_at
from tests.support import cli, setting_of


@pytest.mark.parametrize("dtype", ["complex64", "complex128"])
@pytest.mark.parametrize("op", ["div", "mul", "lerp"])
def test_the_pasted_tolerance_holds_on_fresh_samples(op, dtype):
    setting = setting_of(op, dtype)
    for advice in cli(f"sweep --op {op} --dtype {dtype} -n 1e4 --json").json["advice"]:
        spans = {name: Span(**span) for name, span in advice["range"].items()}
        assert all(span.low < 1e-15 and span.high > 1e15 for span in spans.values())
        assert 3 < (advice["rtol"] or advice["atol"]) / setting.fmt.u < 12
        assert (advice["rtol"] == 0) == (op == "lerp")
        graph = sampler(
            setting.op,
            [OperandDomain(name, setting.fmt, spans[name]) for name in spans],
            DISTRIBUTIONS,
        )
        for dist in DISTRIBUTIONS:
            operands = samples_at(graph, dist, 99, numpy.arange(30_000))
            actual = cplxdiag.emulate(op, *operands, backend=advice["backend"])
            expected = cplxdiag.correctly_rounded(op, *operands)
            names = {"numpy": numpy, "actual": actual, "expected": expected}
            exec(advice["code"]["numpy"], names | dict(zip(spans, operands, strict=True)))


def test_the_command_of_an_advice_passes_its_gate():
    (advice,) = cli("sweep --dtype complex64 -b zarch -n 1e4 --json").json["advice"]
    assert "--max-rel-u" in advice["command"]
    assert cli(advice["command"], "-n", "1e5", "--no-advice").status == 0


def advised(options):
    (advice,) = cli(f"sweep --dtype complex64 -n 100 --json {options}").json["advice"]
    return advice


def test_a_range_admits_no_result_or_scale_that_overflows():
    largest = float(numpy.finfo(numpy.float32).max)
    span = advised("-b accurate")["range"]["x"]
    assert 1e30 < span["high"] / span["low"] < largest
    assert 4 * advised("--op add -b torch-avx2 --fix alpha=1")["range"]["x"]["high"] < largest


def test_an_exact_pole_is_no_overflow():
    assert advised("--op atanh -b zarch")["range"]["z"]["high"] > 1e30


def test_a_flush_cannot_outweigh_a_scaled_tolerance():
    advice = advised("--op lerp -b default --ftz")
    assert advice["atol"] * advice["range"]["start"]["low"] > 4 * 2.0**-126


def test_errors_on_the_real_axis_near_one_are_found():
    advice = advised("--op acos -b zarch")
    worst = cplxdiag.compare("acos", "0.99999994", dtype="complex64", backends="zarch").outcomes[0]
    assert worst.score.rel_u > 1000
    assert advice["rtol"] < 1e-4
    assert advice["atol"] > worst.score.rel_u * 2.0**-24 * abs(worst.value)


def test_no_tolerance_helps_a_wrong_formula():
    command = "sweep --op lerp -b jiterator-2022 -n 100"
    (advice,) = cli(command, "--json").json["advice"]
    assert (advice["range"], advice["rtol"], advice["counterexample"]["status"]) == (
        None,
        None,
        "inaccurate",
    )
    assert "no tolerance helps" in cli(command).out


def test_advice_keeps_within_the_range_asked_for():
    (advice,) = cli("sweep -b default --dtype complex64 --range 1e3:1e30 -n 100 --json").json[
        "advice"
    ]
    assert advice["range"]["y"]["low"] == 1e3
    assert 1e18 < advice["range"]["y"]["high"] < 2.0**63.5


def test_a_map_shows_where_the_squared_divisor_leaves_the_range():
    sweep = cplxdiag.run_sweep(
        dtype="complex64", backends="default", samples=10, maps=True, advice=False
    )
    (chart,) = sweep.maps
    assert (chart.across.name, chart.up.name) == ("x", "y")

    def status_at(x, y):
        row, column = (
            int((k - chart.up.low) / (chart.up.high - chart.up.low) * len(chart.status))
            for k in (y, x)
        )
        return Status(chart.status[row, column]).label

    assert [status_at(0, 0), status_at(0, 80), status_at(0, -85), status_at(100, 100)] == [
        "inexact",
        "false-zero",
        "false-inf",
        "false-nan",
    ]
    text = cli("sweep --dtype complex64 -n 10 --map --no-advice").out
    assert all(words in text for words in ("log10 |x| across", "0000", "NNNN", "(N) false-nan"))


@pytest.mark.parametrize(
    ("suffix", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")]
)
def test_plot_writes_a_whole_file(tmp_path, suffix, start):
    path = tmp_path / f"errors.{suffix}"
    options = "--op reciprocal --dtype complex64 -b numpy,zarch -n 100 --no-advice"
    assert cli(f"sweep {options} --plot", path).status == 0
    assert path.read_bytes().startswith(start)
    assert list(tmp_path.iterdir()) == [path]
