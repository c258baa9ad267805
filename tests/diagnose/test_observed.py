import numpy as np
import pytest

import cplxdiag
from cplxdiag.formats.digits import hex_text
from tests.support import cli, number


def observed(command):
    return cli(f"compare {command} --json").json["observed"]


def test_a_rounded_value_names_fused_smith_division():
    seen = observed("1+3j 1+3j --observed '(+1.000000e+000-1.665335e-017i)'")
    assert "xla" in seen["matches"]
    assert "default" not in seen["matches"]
    assert (seen["match"], seen["ulp"], seen["rel_u"]) == ("precision", None, None)


def test_nothing_matches_a_dropped_conjugate():
    command = "--op mul -1j 1j --observed -1+0j"
    seen = observed(command)
    assert (seen["match"], seen["matches"], seen["status"]) == (None, [], "inaccurate")
    assert "Nothing matches" in cli(f"compare {command}").out


@pytest.mark.parametrize(
    ("text", "match", "has_figure"),
    [
        ("0.33333334+0.6666667j", "exact", True),
        ("0x1.555556p-2+0x1.555556p-1j", "exact", True),
        ("(0.333333343,0.666666687)", "exact", True),
        ("tensor(0.3333+0.6667j)", "precision", False),
        ("(0.333333,0.666667)", "precision", False),
        ("0.3334+0.6667j", None, False),
        ("0.33333242+0.6666667j", None, True),
    ],
)
def test_the_digits_shown_decide_the_match_and_the_figure(text, match, has_figure):
    seen = observed(f"--dtype complex64 1+2j 3 --observed '{text}'")
    assert (seen["match"], seen["ulp"] is not None) == (match, has_figure)


@pytest.mark.parametrize(
    "text", ["1+0i", "(1,0)", "1.0000+0.0000j", "1e+00+0e+00j", "tensor(1.+0.j, dtype=complex128)"]
)
def test_rounded_digits_are_never_an_exact_match(text):
    seen = observed(f"49 49 -b numpy,julia,gcc --observed '{text}'")
    assert (seen["match"], seen["ulp"], seen["status"]) == ("precision", None, None)
    assert seen["matches"] == ["numpy", "julia", "gcc"]
    assert seen["print_alike"] == ["numpy", "julia"]


def test_text_as_python_writes_it_is_taken_at_its_word():
    seen = observed("49 49 -b numpy,gcc --observed '(1+0j)'")
    assert (seen["match"], seen["matches"], seen["status"]) == ("exact", ["gcc"], "correct")
    assert seen["print_alike"] == ["numpy"]


def test_sixteen_digits_may_still_be_rounded():
    seen = observed("4 3 -b gcc --observed 1.333333333333333")
    assert (seen["match"], seen["ulp"]) == ("precision", None)


def test_a_neighbour_of_the_nearest_float_prints_the_same():
    case = "--op mul --dtype complex64 -0.931+0.481j 2.463-0.246j -b zarch,numpy"
    assert "zarch" in observed(f"{case} --observed '(-2.174727e+00+1.413729e+00i)'")["matches"]


PRINTERS = [
    *["%g%+gi", "%.3g%+.3gi", "%.9g%+.9gi", "%.16g%+.16gi", "%.17g%+.17gi", "(%g,%g)"],
    *["(%e%+ei)", "%.15e%+.15ei", "%f + %fi", "%.2f%+.2fi", "(%.8E,%.8E)"],
]


@pytest.mark.parametrize("dtype", [np.complex64, np.complex128])
def test_whatever_prints_a_result_its_backend_matches_and_its_error_is_in_the_bounds(dtype):
    random = np.random.default_rng(0)
    options = {"backends": "numpy", "dtype": dtype}
    for _ in range(12):
        x, y = (random.normal(size=(2, 2)) * 10.0 ** random.integers(-3, 4, (2, 2))).view(complex)
        (truth,) = cplxdiag.compare("div", x, y, **options).outcomes
        texts = [printer % (truth.value.real, truth.value.imag) for printer in PRINTERS]
        for text in (*texts, str(dtype(truth.value)), repr(np.array([truth.value], dtype))):
            seen = cplxdiag.compare("div", x, y, observed=text, **options).observation
            assert (seen.matches, seen.modes) == (["numpy"], ()), text
            for metric in ("ulp_re", "ulp_im", "rel_u", "status"):
                best, true, worst = (
                    getattr(s, metric) for s in (seen.best, truth.score, seen.worst)
                )
                assert best <= true <= worst, text


@pytest.mark.parametrize(
    ("limit", "status", "message"),
    [(4, 1, "ulp of at least 115"), (140, 2, "is between 115 and 200"), (200, 0, "")],
)
def test_a_limit_is_decided_by_the_bounds_of_a_short_value(limit, status, message):
    case = "compare --op tanh --dtype complex64 0.0396193+1.5585054j --observed 23.0373+7.1386j"
    run = cli(f"{case} --max-ulp {limit}")
    assert (run.status, message in run.err) == (status, True)
    if status == 1:
        assert cli(run.err.partition("Replay: ")[2], "--max-ulp", limit).err == run.err


def test_rounded_digits_that_may_hide_a_false_zero_pass_no_limit():
    assert cli("compare 1e-9 1 --observed 0.0000+0.0000j --max-ulp inf").status == 2


@pytest.mark.parametrize(
    ("command", "tentative"),
    [
        ("--op pow '(0x1.47e9c711723f5p+81,0x1.38afd1168e49fp+85)' -12 --observed 0j", True),
        ("1e300 1e300+1e300j --observed nan+nanj", True),
        ("--dtype complex64 1 1e20 -b default --observed 1e-20", True),
        ("49 49 --observed 0.9999999999999999", False),
    ],
)
def test_weak_evidence_is_worded_as_a_possibility(command, tentative):
    assert observed(command)["tentative"] is tentative
    text = cli(f"compare {command}", columns=1000).out
    assert ("possib" in text.lower(), "Exact match" in text) == (tentative, not tentative)


def test_a_whole_number_is_not_taken_for_a_rounded_fraction():
    assert observed("1+2j 3+4j --observed 0+0j")["matches"] == []
    assert observed("1+2j 3+4j --observed '(0,0)'")["status"] == "false-zero"


def test_nan_is_matched_and_scored():
    seen = observed("--dtype complex64 0 1e-36 --observed 'tensor(nan+nanj)'")
    assert (seen["status"], seen["match"]) == ("false-nan", "exact")
    assert {"default", "rust"} <= set(seen["matches"])


@pytest.mark.parametrize(
    ("command", "mode"),
    [
        ("--op mul 1e-20 1e-20 -b default --observed 0", "ftz"),
        ("1 1e20 -b default --observed 1e-20", "opmath"),
    ],
)
def test_a_mode_explains_what_no_formula_gives(command, mode):
    seen = observed(f"--dtype complex64 {command}")
    assert (seen["modes"], seen["matches"]) == ([mode], ["default"])


def test_probes_tell_the_matching_formulas_apart():
    seen = observed("--dtype complex64 4 2 -b default,vsx,zarch,numpy,rust --observed 2")
    assert 1 <= len(seen["probes"]) <= 4
    signatures = {}
    for probe in seen["probes"]:
        operands = [np.complex64(number(z)) for z in probe["inputs"]]
        for outcome in probe["outcomes"]:
            for name in outcome["backends"]:
                value = complex(cplxdiag.emulate("div", *operands, backend=name))
                assert hex_text(value) == hex_text(number(outcome["value"]))
                signatures.setdefault(name, []).append(hex_text(value))
    assert signatures["default"] == signatures["rust"]
    assert len({tuple(values) for values in signatures.values()}) == 4


def test_a_numpy_array_prints_one_for_what_is_only_near_it():
    seen = observed("49 49 --observed 'array([1.+0.j])'")
    assert seen["ulp"] is None
    assert "numpy" in seen["print_alike"]


def test_backends_that_were_not_chosen_are_tried_last():
    assert "xla" in observed("1+3j 1+3j -b default --observed '(1,-1.66533e-17)'")["matches"]


@pytest.mark.parametrize(
    "case", ["tan inf", "tan -inf-0j", "tan nan", "tanh -infj", "tanh nanj", "acosh -0+nanj"]
)
def test_a_special_value_that_c23_changed_is_explained(case):
    command = f"compare --op {case} --observed nan+nanj"
    record = cli(command, "--json").json
    assert record["observed"]["status"] == "false-nan"
    assert "C11" in record["older_value"]["kept_by"]
    assert "only by C23" in cli(command, columns=200).out


def test_other_false_nans_are_not_put_down_to_c11():
    for case in ("tanh 1000 --observed nan+nanj", "tan inf --observed inf -b torch-scalar"):
        assert cli(f"compare --op {case} --json").json["older_value"] is None
