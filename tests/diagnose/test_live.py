"""Real libraries, and stand-ins with the faults that PyTorch's AVX2 kernels have."""

import csv
import shlex

import numpy as np
import pytest

import cplxdiag
from cplxdiag import emulate
from cplxdiag.formats.arrays import joined
from tests.support import by_backend, cli, number


def report(op, function, **options):
    sweep = cplxdiag.run_sweep(
        op, live=function, backends="default", samples=300, advice=False, **options
    )
    return sweep.live, {found.kind: found for found in sweep.live.dependences}


def plain_product(x, y):
    return joined(x.real * y.real - x.imag * y.imag, x.real * y.imag + x.imag * y.real)


def fused_tail(x, y):
    product, body = plain_product(x, y), len(x) // 4 * 4
    if body < len(x):
        product[body:] = emulate("mul", x[body:], y[body:], backend="numpy")
    return product


def wrong_after_the_first(x, y):
    return np.where(np.arange(len(x)) == 0, plain_product(x, y), x)


def neighbours_branch(start, end, weight):
    small = (weight.real * weight.real + weight.imag * weight.imag < 0.25)[
        np.arange(len(weight)) // 2 * 2
    ]
    coefficient = weight.copy()
    coefficient.real[~small] -= 1
    return plain_product(coefficient, end - start) + np.where(small, start, end)


def test_finds_that_body_and_tail_differ():
    live, found = report("mul", fused_tail)
    assert set(found) == {"position", "length"}
    assert "default" in live.matches[0].names
    body, tail = found["position"].first, found["position"].second
    assert (body.length, body.element, tail.element) == (5, 0, 4)
    assert "numpy" in tail.matches.names
    assert fused_tail(*(np.full(5, z) for z in found["position"].operands))[[0, 4]].tolist() == [
        body.value,
        tail.value,
    ]


def test_finds_that_an_element_takes_its_neighbours_branch():
    live, found = report("lerp", neighbours_branch, dtype="complex64")
    assert live.matches[0].share > 0.99  # its formula is still found
    assert set(found) == {"neighbours"}
    assert found["neighbours"].links == ((1, 0),)
    assert found["neighbours"].borrowed_branch in (
        "torch-avx2",
        "torch-scalar",
    )  # alike but for zero signs


def test_a_faultless_library_matches_its_formula_on_every_sample():
    live, found = report("div", lambda x, y: emulate("div", x, y, backend="zarch"))
    assert (set(live.matches[0].names), live.matches[0].share, found) == (
        {"zarch", "torch-zarch"},
        1,
        {},
    )


def test_numpy_is_one_more_row():
    live = by_backend(cli("div 49 49 --live numpy --json").json)["live"]
    assert live["value"]["re"] == (np.array([49 + 0j]) / np.array([49 + 0j]))[0].real


def test_a_live_worst_case_replays_though_it_needed_its_neighbour():
    sweep = cplxdiag.run_sweep(
        "lerp", live=neighbours_branch, dtype="complex64", samples=20_000, advice=False
    )
    for result in cplxdiag.as_json(sweep)["results"][-4:]:
        replayed = cli(result["worst"]["rel_u"]["command"], "--json").json["observed"]
        assert (result["backend"], replayed["rel_u"]) == ("live", result["rel_u"]["max"])
        assert result["rel_u"]["max"] >= result["rel_u"]["p99"]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return x[:0]", "one number for each element"),
        ("return 1 / 0", "line 2: ZeroDivisionError"),
        ("return None", "object"),
    ],
)
def test_a_broken_function_gets_a_message(tmp_path, body, message):
    (tmp_path / "lib.py").write_text(f"def divide(x, y):\n    {body}\n")
    run = cli("sweep -n 10 --live", f"{tmp_path}/lib.py:divide")
    assert run.status == 2
    assert message in run.err


def test_says_plainly_when_no_formula_matches(tmp_path):
    (tmp_path / "lib.py").write_text("def off(x, y):\n    return x / y + 1\n")
    command = "sweep -n 10 --dist unit -b vsx --no-advice --live"
    assert "No known formula matches live on any" in cli(command, f"{tmp_path}/lib.py:off").out
    partly = cli(command, f"{__file__}:wrong_after_the_first", "--op", "mul").out
    assert "No known formula matches live on every sample" in partly


def run_pipeline(line, tmp_path):
    """The row that a line of the form `printf FORMAT ROWS | COMMAND  # row N` points to."""
    source, command = line.split(" | ")
    (tmp_path / "rows.csv").write_text("\n".join(shlex.split(source)[2:]))
    out = cli(command.replace("--input -", f"--input {tmp_path}/rows.csv")).out
    return list(csv.DictReader(out.splitlines()))[int(command.split()[-1]) - 1]


@pytest.mark.parametrize(
    ("op", "function"), [("lerp", "neighbours_branch"), ("mul", "wrong_after_the_first")]
)
def test_a_result_that_needs_its_array_is_reproduced_by_the_library(tmp_path, op, function):
    command = f"sweep --op {op} --dtype complex64 -n 2000 --dist cancel -b vsx --no-advice"
    record = cli(command, "--json", "--live", f"{__file__}:{function}").json
    worst = [case for case in record["results"][-1]["worst"].values() if "array_command" in case]
    wanted = [(case["array_command"], case["value"]) for case in worst]
    wanted += [(d["command"], d["results"][1]["value"]) for d in record["live"]["dependences"]]
    assert worst
    assert len(wanted) > len(worst)
    for line, value in wanted:
        row = run_pipeline(line, tmp_path)
        assert complex(float(row["live_re"]), float(row["live_im"])) == number(value)
