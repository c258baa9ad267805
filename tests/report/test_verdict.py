"""A verdict says no more than the figures beside it, and fits a screen."""

import re
from fractions import Fraction

import mpmath
import numpy as np
import pytest

import cplxdiag
from cplxdiag.formats.floats import format_of
from cplxdiag.ops.registry import op_named
from cplxdiag.ops.setting import Setting
from cplxdiag.reference.conditioning import ill_conditioned_rows
from cplxdiag.reference.status import FAILURES
from cplxdiag.reference.stored import StoredReference
from tests.support import ENGINES, by_backend, cli, number, sampled_operands, setting_of

QUICK = "-n 1000 --jobs 1 --engine numpy"
KINDS = {"unit": "ordinary", "cancel": "hard", "wide": "extreme", "edge": "extreme"}
FAILED = [status.label for status in FAILURES]


def prose(text):
    return " ".join(text.split())


@pytest.mark.parametrize("options", ["--op lerp", "--op div", "--op asin --dtype complex64"])
def test_a_sweep_fits_a_screen_and_opens_with_its_verdict(options):
    lines = cli(f"sweep {options} -n 1000 --jobs 1").out.splitlines()
    assert len(lines) <= 40
    assert re.search(r"(is|are) best.* safe for parts of magnitude \S+ to ", " ".join(lines[:5]))
    assert all(len(line) <= 80 for line in lines if not line.startswith("  cplxdiag"))


def test_every_backend_fits_two_screens():
    # The advice would add a column and about five lines.
    assert len(cli(f"sweep -b all --no-advice {QUICK}").out.splitlines()) <= 75


@pytest.mark.parametrize(
    "options",
    [
        "--op div",
        "--op lerp --dtype complex64",
        "--op lerp -b jiterator-2022,vsx --dist cancel,unit",
        "--op mul --range 1e-3:1e3",
        "--op x*(1/y) --dist wide",
        "--op div -b accurate,vsx,numpy --fix y=3 --dtype complex32",
        "--op div -b zarch --formula examples/prescaled.py:prescaled",
        "--op div -b default --live numpy",
    ],
)
def test_the_verdict_agrees_with_the_results(options):
    record = cli(f"sweep {options} --no-advice {QUICK} --json").json
    verdict, counts = record["verdict"], {}
    for result in record["results"]:
        failures = sum(result["status"][label] for label in FAILED) - result["ill_conditioned"]
        own = counts.setdefault(result["backend"], dict.fromkeys(KINDS.values(), 0))
        own[KINDS[result["dist"]]] += failures
    assert sorted(n for formula in verdict["formulas"] for n in formula["backends"]) == sorted(
        counts
    )
    for formula in verdict["formulas"]:
        for kind, figures in formula["operands"].items():
            assert {counts[name][kind] for name in formula["backends"]} == {figures["failures"]}

    totals = {name: sum(own.values()) for name, own in counts.items()}
    sound = [name for name in counts if not counts[name]["ordinary"]]
    assert min(sound, key=totals.get) in verdict["best"]
    assert set(verdict["best"]) <= set(sound)
    never = "never failed" in verdict["text"] or "No backend failed" in verdict["text"]
    assert never == (min(totals.values()) == 0)
    assert not never or not any(totals[name] for name in verdict["best"])
    assert "safe" not in verdict["text"]

    for case in verdict["cases"]:
        replayed = cli(case["command"], "--json").json
        result = replayed.get("observed") or by_backend(replayed)[case["backend"]]
        assert (result["value"], result["status"]) == (case["value"], case["status"])
        if verdict["remedy"] and not case["ill_conditioned"]:
            operands = [z["hex"] for z in case["inputs"]]
            mended = cplxdiag.compare(
                record["op"], *operands, dtype=record["dtype"], backends="accurate"
            )
            assert not mended.outcomes[0].score.status.is_failure


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--op lerp --fix weight=nan", "Nothing was checked"),
        ("--op div --dist unit", "No backend failed on ordinary operands."),
        ("--op div -b default", "default fails on"),
        ("--op div -b default,rust", "Both backends fail alike"),
        ("--op div -b default,vsx", "fail about equally often"),
    ],
)
def test_no_backend_is_called_best_without_a_reason(options, words):
    text = prose(cli(f"sweep {options} --no-advice {QUICK}").out)
    assert words in text
    assert "best" not in text


def test_a_librarys_failure_gets_the_cause_of_the_formula_that_it_follows(tmp_path):
    (tmp_path / "cases.csv").write_text("x,y,observed\n1,1e200,0\n1,2,0.5\n")
    verdict = cli("compare -b default,gcc --json --input", tmp_path / "cases.csv").json["verdict"]
    first = verdict["cases"][0]
    assert (first["backend"], first["cause_from"]) == ("observed", "default")
    assert (first["cause"]["step"], verdict["best"]) == ("squared_divisor", ["gcc"])


def test_detail_has_each_distribution_and_markdown_has_no_bars():
    command = f"sweep --no-advice {QUICK}"
    assert "p99" not in cli(command).out
    assert len(re.findall(r"(?m)^(unit|wide|cancel|edge) ", cli(command, "--detail").out)) == 16
    assert "█" in cli(command).out
    assert cli(command, "--format", "markdown").out.isascii()
    assert cli(command, "--detail", "--json").status == 2


def test_a_sweep_shows_the_best_fused_variant():
    record = cli(f"sweep --op div -b default --dist unit --no-advice --fusions {QUICK} --json").json
    (search,) = record["fusions"]
    assert search["variants"][0]["reason"] == "best"
    assert {variant["backend"] for variant in search["variants"]} < set(by_backend(record))


def is_small_against_its_terms(operands, got, reference):
    def size(z):
        return max(abs(Fraction(z.real)), abs(Fraction(z.imag)))

    start, end, weight = map(size, operands)
    return size(got - reference) <= 16 * Fraction(2) ** -24 * (start + 2 * weight * (start + end))


@pytest.mark.parametrize("engine", ENGINES)
def test_ill_conditioned_cases_are_counted_exactly(engine):
    rows, setting = 300, setting_of("lerp", "complex64")
    sweep = cplxdiag.run_sweep(
        "lerp", dtype="complex64", backends="vsx", samples=rows, seed=7, advice=False, engine=engine
    )
    operands = sampled_operands(setting, rows)
    got = cplxdiag.emulate("lerp", *operands, backend="vsx").astype(complex)
    right = cplxdiag.correctly_rounded("lerp", *operands).astype(complex)
    finite = np.flatnonzero(np.isfinite(got) & np.isfinite(right))
    lost = [
        row for row in finite if abs(got[row] - right[row]) > 2**-12 * max(abs(right[row]), 2**-126)
    ]
    excused = [
        row
        for row in lost
        if is_small_against_its_terms([complex(z[row]) for z in operands], got[row], right[row])
    ]
    assert len(excused) > 20
    counts = np.bincount(np.array(excused) // rows, minlength=4).tolist()
    assert [result.ill_conditioned for result in sweep.results] == counts


@pytest.mark.parametrize("dtype", ["complex64", "complex128"])
def test_a_quotient_of_sums_is_excused_where_one_operand_moves_it_as_far(dtype):
    """The scale comes from rough sizes, so only a clear case either way is held against it."""
    text, rows = "(a*z+b)/(c*z+d)", 400
    setting = Setting(op_named(text), format_of(dtype))
    operands = [z[2 * rows : 3 * rows] for z in sampled_operands(setting, rows)]
    got = cplxdiag.emulate(text, *operands, backend="gcc")
    scores = StoredReference(setting, operands, "numpy").scores(got)
    excused = ill_conditioned_rows(setting, operands, scores)
    assert excused.sum() > 20
    with mpmath.workprec(400):
        for row in np.flatnonzero(scores.failed & np.isfinite(got)):
            a, z, b, c, d = (mpmath.mpc(complex(column[row])) for column in operands)
            exact = (a * z + b) / (c * z + d)
            by_b_and_d = setting.fmt.u * (abs(b) + abs(exact * d)) / abs(c * z + d)
            error = abs(complex(got[row]) - exact)
            assert error < 500 * by_b_and_d if excused[row] else error > by_b_and_d


@pytest.mark.parametrize(
    ("case", "excused"),
    [
        ("lerp 1 -2 0.3333333333333333 -b vsx", True),
        ("lerp 1 2j 0.5+0.5j -b jiterator-2022", False),
        ("lerp -1e308 1e308 0.25 -b vsx", False),
        ("compare --op exp2 1+1e17j -b torch-zarch", True),
        ("compare --op pow 3+4j 1e-3+1e17j -b torch-scalar", False),
        ("div 1 1e200 -b vsx", False),
        ("compare --op 1/(x*y+z) 0.1+0.3j 3 -0.3-0.9j -b gcc", True),
        ("compare --op 1/(x*y+z) 1e100 1e100 1 -b default", False),
        # x*y underflows, so plain doubles take the divisor for w; and a*w underflows.
        ("compare --op a/(x*y*z+w) 1e-200 1e-200 1e-200 1e300 1e-150j -b default", False),
    ],
)
def test_only_a_small_error_is_put_down_to_conditioning(case, excused):
    (result,) = cli(case, "--json").json["results"]
    assert result["ill_conditioned"] == excused
    assert ("ill-conditioned" in cli(case).out) == excused
    assert not excused or (result["status"] in FAILED and "--emit" not in cli(case).out)


@pytest.mark.parametrize(
    "case", ["div 1e300+1j 1e-300j", "compare 1 1e200", "compare --op asin 1e200 -b torch-zarch"]
)
def test_a_failing_case_ends_with_code_that_gets_it_right(case):
    *_, last = lines = cli(case).out.splitlines()
    assert "fail" in lines[1] or "false" in lines[1]
    assert re.fullmatch(r"  cplxdiag backends \S+ --op \w+ --dtype complex128 --emit cpp", last)
    assert "std::complex<double>" in cli(last.strip()).out
    name = last.split()[2]
    assert by_backend(cli(case, "-b", name, "--json").json)[name]["status"] not in FAILED


def test_an_invalid_step_is_not_called_nothing():
    text = prose(cli("div inf 1 -b default --explain").out)
    assert "is invalid for inf and 0, and makes a NaN" in text
    assert "Nothing went wrong" not in text
    assert "the imaginary part may have either sign" in cli("compare --op sqrt -inf+nanj").out


def test_a_functions_plane_has_its_cuts_and_shows_a_wrong_side():
    command = f"sweep --op atan --dtype complex64 -b zarch --no-advice --map {QUICK} --json"
    plane = cli(command).json["plane"]
    assert [list(map(number, ends)) for ends in plane["cuts"]] == [[-4j, -1j], [1j, 4j]]
    failed = np.isin(plane["maps"][0]["status"], FAILED)
    middle = failed.shape[1] // 2
    assert failed[:, middle - 1 : middle + 1].any()
    assert not failed[:, : middle - 2].any()


def test_lerps_map_shows_its_failures_where_the_exact_result_overflows():
    (chart,) = cli(f"sweep --op lerp -b default --no-advice --map {QUICK} --json").json["maps"]
    failed, overflows = np.isin(chart["status"], FAILED), np.array(chart["overflows"])
    assert failed.mean() > 0.05
    assert (overflows[0, 0], overflows[-1, -1]) == (0, 1)
