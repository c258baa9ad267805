"""Fused variants, against real compilers' recordings and against trying every one."""

import random

import numpy as np
import pytest

import cplxdiag
from cplxdiag import Complex, emulate
from cplxdiag.backends.registry import choose
from cplxdiag.diagnose.fusions.search import distinct_results, fitted
from cplxdiag.diagnose.results import emulated, results_of
from cplxdiag.formats.arrays import same_bits
from cplxdiag.formats.digits import hex_text
from cplxdiag.graph.contraction import Contraction
from cplxdiag.kernels.python import own_formula
from tests.support import DATA, by_backend, cli, sampled_operands, setting_of


@pytest.mark.parametrize("dtype", ["complex64", "complex128"])
@pytest.mark.parametrize(
    ("base", "compiled", "op"),
    [("torch-vsx", "torch-vsx-fused", op) for op in ("div", "mul", "lerp")]
    + [("torch-scalar", "torch-avx2-tail", op) for op in ("div", "mul", "lerp", "add", "sub")],
)
def test_a_compilers_choice_is_recovered_from_its_recording(base, compiled, op, dtype, tmp_path):
    with np.load(DATA / "recordings" / f"{op}-{dtype}.npz") as recording:
        np.savez(tmp_path / "c.npz", operands=recording["operands"], observed=recording[compiled])
    record = cli(f"compare --op {op} -b {base} --fusions --json --input", tmp_path / "c.npz").json
    best = record["observed"]["ranking"][0]
    assert best["share"] == 1
    assert record["fusions"][0]["complete"]
    fresh = sampled_operands(setting_of(op, dtype), 500)
    ours, theirs = (emulate(op, *fresh, backend=name) for name in (best["backend"], compiled))
    assert same_bits(ours, theirs).all()


def test_the_fused_products_are_named_even_unasked(tmp_path):
    x, y = sampled_operands(setting_of("mul"), 50)
    np.savez(tmp_path / "c.npz", x=x, y=y, observed=emulate("mul", x, y, backend="numpy"))
    command = "compare --op mul -b default --input", tmp_path / "c.npz"
    (search,) = cli(*command, "--json").json["fusions"]
    assert search["variants"][0]["fused"] == [
        {"product": "x.re * y.re", "step": "result.re"},
        {"product": "x.re * y.im", "step": "result.im"},
    ]
    assert "fuses x.re * y.re in result.re" in " ".join(cli(*command).out.split())


@pytest.mark.parametrize("modes", [{}, {"ftz": True}], ids=["plain", "ftz"])
@pytest.mark.parametrize(
    ("op", "name"), [("div", "default"), ("div", "numpy"), ("lerp", "default")]
)
def test_the_distinct_results_are_those_of_trying_every_variant(op, name, modes):
    setting = setting_of(op, "complex64", **modes)
    (model,) = choose(setting, [name])
    every = choose(
        setting, [name, *(f"{name}+fma{n}" for n in range(1, Contraction(model.graph).variants))]
    )
    operands, counts = sampled_operands(setting, 6), []
    for case, results in zip(
        zip(*operands, strict=True), np.transpose(emulated(setting, every, operands)), strict=True
    ):
        search = distinct_results(setting, model, case)
        shown = results_of(setting, [model, *(each.model for each in search.found)], case)
        assert search.complete
        assert search.results == len({*map(hex_text, results.tolist())})
        assert len({*map(hex_text, shown)}) == len(shown) == min(search.results, 13)
        counts.append(search.results)
    assert max(counts) > 2


def horner(z):
    """Sixteen complex products: 3**32 ways, far too many to list."""
    re, im = z
    for _ in range(16):
        re, im = re * z.re - im * z.im + 0.3, re * z.im + im * z.re
    return Complex(re, im)


def test_a_search_finds_what_is_too_long_to_list_and_admits_what_it_did_not():
    setting = setting_of("exp", "complex64")
    own = [own_formula(horner, setting.op)]
    (model,) = choose(setting, ["horner"], own)
    operands = [z[:100] for z in sampled_operands(setting, 100)]
    contraction, draw = Contraction(model.graph), random.Random(1)
    choices = [1] * len(contraction.sums)
    for place in draw.sample(range(len(choices)), 3):
        choices[place] = draw.choice((0, 2))
    compiled, _ = choose(setting, [f"horner+fma{contraction.number_of(choices)}"], own)
    (observed,) = emulated(setting, [compiled], operands)

    search = fitted(setting, model, operands, observed)
    assert search.complete
    assert same_bits(emulated(setting, [search.found[0].model], operands)[0], observed).all()
    assert not distinct_results(setting, model, [0.9 + 0.31j]).complete
    case = cplxdiag.compare("exp", 0.9 + 0.31j, formulas=horner, fusions=True)
    assert cplxdiag.as_json(case)["fusions"][0]["complete"] is False


def test_a_variant_is_a_row_whose_steps_say_what_is_fused_and_replays():
    command = "compare --op mul --dtype complex64 0.1+0.3j 0.1-0.3j --explain --json"
    results = by_backend(cli(command, "-b", "default", "--fusions").json)
    assert results["default"]["value"]["im"] == 0
    assert {np.sign(result["value"]["im"]) for result in results.values()} == {-1, 0, 1}
    name = list(results)[-1]
    assert "fma(" in str(results[name]["steps"])
    assert by_backend(cli(command, "-b", name).json) == {name: results[name]}


def test_one_value_that_nothing_gives_is_tried_with_fused_products():
    x, y = sampled_operands(setting_of("div"), 300)
    fused = emulate("div", x, y, backend="zarch+fma20")
    known = emulated(setting_of("div"), choose(setting_of("div"), ["all"]), [x, y])
    row = np.flatnonzero(~np.any([same_bits(fused, each) for each in known], axis=0))[0]
    case = cplxdiag.compare("div", x[row], y[row], backends="zarch", observed=fused[row])
    assert case.observation.tentative
    assert all("+fma" in name for name in case.observation.matches)
    assert emulate("div", x[row], y[row], backend=case.observation.matches[0]) == fused[row]


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("compare --op mul 1 2 -b vsx --fusions", "there is none in vsx"),
        ("compare --op mul 1 2 -b default+fma9", "variants from 1 to 8"),
    ],
)
def test_refusals(command, reason):
    run = cli(command)
    assert (run.status, run.out) == (2, "")
    assert reason in run.err
