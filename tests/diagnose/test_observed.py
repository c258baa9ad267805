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


def test_padded_digits_get_no_figure_even_where_they_match_exactly():
    seen = observed("49 49 --observed 'tensor(1.0000+0.0000j)'")
    assert (seen["match"], seen["ulp"]) == ("exact", None)
    assert "gcc" in seen["matches"]
    assert "numpy" in seen["print_alike"]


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
