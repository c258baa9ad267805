"""Values from another platform's C library, from across a cut, or for a flushed operand."""

import numpy as np
import pytest

import cplxdiag
from cplxdiag.backends.registry import choose
from cplxdiag.diagnose.near import is_near
from cplxdiag.formats.arrays import joined
from tests.support import cli, sampled_operands, setting_of


def observed(command):
    return cli(f"compare {command} --json").json["observed"]


def expm1_with_another_library(z, seed=0):
    """PyTorch's formula, with correctly rounded functions that are then a float off at random."""
    random = np.random.default_rng(seed)

    def other(function, values):
        rounded = function(values.astype(np.float64)).astype(np.float32)
        return np.nextafter(rounded, rounded * random.integers(0, 3, len(z)).astype(np.float32))

    half_sine = other(np.sin, z.imag / 2)
    re = other(np.expm1, z.real) * other(np.cos, z.imag) - 2 * half_sine * half_sine
    return joined(re, other(np.exp, z.real) * other(np.sin, z.imag))


def test_every_result_of_another_library_is_near_and_a_larger_error_is_not():
    setting = setting_of("expm1", "complex64")
    (model,) = choose(setting, ["torch-scalar"])
    operands = [z[:200] for z in sampled_operands(setting, 200)]
    theirs = expm1_with_another_library(*operands)
    assert is_near(setting, model, operands, theirs).all()
    spoilt = joined(theirs.real, theirs.imag * np.float32(1 + 2**-18))
    assert not is_near(setting, model, operands, spoilt).any()


def test_a_value_matches_near_where_a_last_bit_is_magnified():
    z = np.array([0.0201 + 0.2j], np.complex64)
    ours = cplxdiag.emulate("expm1", z, backend="torch-scalar")
    theirs = next(
        v for seed in range(99) if (v := expm1_with_another_library(z, seed)).real != ours.real
    )
    seen = cplxdiag.compare("expm1", z[0], backends="torch-scalar", observed=theirs[0]).observation
    assert abs(theirs.real - ours.real) > 16 * np.spacing(abs(ours.real))
    assert (seen.match, seen.matches) == ("near", ["torch-scalar"])


def test_a_file_from_another_library_is_ranked_near(tmp_path):
    z = sampled_operands(setting_of("expm1", "complex64"), 100)[0][:100]
    np.savez(tmp_path / "c.npz", z=z, observed=expm1_with_another_library(z))
    seen = observed(f"--op expm1 -b torch-scalar --input {tmp_path / 'c.npz'}")
    assert seen["ranking"][0]["share"] < 0.5
    assert seen["near"] == [{"backend": "torch-scalar", "rows": 100, "share": 1}]


@pytest.mark.parametrize(
    ("command", "reflection", "across_cut"),
    [
        ("--op acos -2 --observed 3.141593+1.316958j", "conjugate", True),
        ("--op sqrt -4-0j --observed 2j", "conjugate", True),
        ("--op atan 2j --observed -1.570796+0.549306j", "negated conjugate", True),
        ("--op acos -1e20j --observed 1.570796-46.74485j", "conjugate", False),
        ("--op mul 1+2j 3+4j --observed 5-10j", "negation", False),
    ],
)
def test_a_reflection_is_named_and_a_cut_only_where_there_is_one(command, reflection, across_cut):
    assert observed(command)["mirror"] == {
        "reflection": reflection,
        "backends": [],
        "across_cut": across_cut,
    }
    text = " ".join(cli(f"compare {command}").out.split())
    assert ("lies on a branch cut" in text) == across_cut


@pytest.mark.parametrize("value", ["0.5+1j", "1.04719755"])
def test_neither_a_right_value_nor_any_wrong_one_is_a_reflection(value):
    seen = observed(f"--op acos 0.5 --observed {value}")
    assert (seen["mirror"], seen["flushed_inputs"]) == (None, None)


def test_a_right_answer_for_a_flushed_operand():
    seen = observed(
        "--op asinh --dtype complex64 -8.912321e-39-3.2904268e35j --observed 82.47464-1.5707964j"
    )
    assert seen["flushed_inputs"][0]["re"] == 0
    assert seen["mirror"]["across_cut"]


def test_a_match_comes_with_its_blamed_step():
    seen = observed("--dtype complex64 2e38 0.5+0.5j -b zarch --observed inf-infj")
    assert [(cause["backends"], cause["step"]) for cause in seen["causes"]] == [
        (["zarch"], "scaled_numerator.re")
    ]
