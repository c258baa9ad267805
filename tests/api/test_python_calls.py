import numpy as np
import pytest

import cplxdiag
from cplxdiag import InputError, correctly_rounded, emulate, ulp_error
from cplxdiag.testing import assert_accurate
from tests.support import DATA, cli


def test_operands_broadcast_and_keep_their_dtype():
    x, y = np.arange(1, 7, dtype=np.complex64).reshape(2, 3).T, np.array([2, 4], np.float32)
    for result in (emulate("div", x, y, backend="vsx"), correctly_rounded("div", x, y)):
        assert result.dtype == np.complex64
        assert np.array_equal(result, x / y)
    assert emulate("div", x, 3).dtype == np.complex64
    assert emulate("div", 1, 3).dtype == emulate("div", x, 3, dtype=complex).dtype == np.complex128
    assert correctly_rounded("add", 1, 2j, dtype=np.complex64) == 1 + 2j
    assert ulp_error("div", x, y, observed=x / y).tolist() == [[0, 0]] * 3


def test_empty_arrays():
    nothing = np.empty((0, 2), complex)
    assert (
        emulate("mul", nothing, 1).shape
        == ulp_error("log", nothing, observed=nothing).shape
        == (0, 2)
    )


def test_python_scalars_take_the_dtype_of_what_was_observed():
    assert ulp_error("div", 1, 3, observed=np.float32(1) / np.float32(3)) == pytest.approx(1 / 3)


def test_large_arrays_agree_with_small_ones():
    x, y = np.random.default_rng(0).normal(size=(2, 250_003, 2)).view(complex)[..., 0]
    got = emulate("div", x, y, backend="zarch")
    assert np.array_equal(got[-9:], emulate("div", x[-9:], y[-9:], backend="zarch"))
    assert np.array_equal(
        correctly_rounded("div", x, y)[-9:], correctly_rounded("div", x[-9:], y[-9:])
    )
    assert np.array_equal(
        ulp_error("div", x, y, observed=got)[-9:],
        ulp_error("div", x[-9:], y[-9:], observed=got[-9:]),
    )


def test_a_function_is_a_backend():
    assert emulate("mul", 1 + 2j, 3, backend=lambda x, y: x.times(y.re).conj()) == 3 - 6j


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (lambda: emulate("div", [1, 2], [1, 2, 3]), "do not broadcast"),
        (lambda: emulate("div", 1, 2, backend="all"), "unknown backend"),
        (lambda: emulate("div", 1e300, 2, dtype="complex64"), "too large"),
        (lambda: correctly_rounded("div", "1", 2), "must hold numbers"),
        (lambda: assert_accurate("div", 1, 2, observed=0.5), "give a limit"),
    ],
)
def test_bad_input(call, reason):
    with pytest.raises(InputError, match=reason):
        call()


def test_a_mistyped_keyword_is_not_ignored():
    with pytest.raises(TypeError, match="dtpye"):
        cplxdiag.compare("div", 1, 2, dtpye="complex64")


def test_each_command_renders_one_call():
    path = DATA / "cases" / "baudin-smith.csv"
    for command, result in {
        "compare 1 3 --explain": cplxdiag.compare("div", 1, 3, explain=True),
        f"compare --input {path}": cplxdiag.compare_file("div", path),
        "sweep --op mul -n 99": cplxdiag.run_sweep("mul", samples=99),
        "backends --op add": cplxdiag.list_backends("add"),
        "backends xla": cplxdiag.describe_backend("xla"),
    }.items():
        assert cli(command, "--json").json == cplxdiag.as_json(result)


def test_assert_accurate_names_the_element_the_formula_and_a_replay():
    x, y = (
        np.random.default_rng(0)
        .normal(size=(2, 5, 40, 2))
        .astype(np.float32)
        .view(np.complex64)[..., 0]
    )
    assert_accurate("div", x, y, observed=emulate("div", x, y, backend="vsx"), max_rel_u=5)
    y[3, 7] = 1e-21
    with pytest.raises(AssertionError) as failure:
        assert_accurate("div", x, y, observed=emulate("div", x, y, backend="vsx"), max_rel_u=5)
    first, *_, match, replay = str(failure.value).splitlines()
    assert "worst element: [3, 7]" in str(failure.value)
    assert "vsx on 100% of elements" in match
    seen = cli(replay.split(":", 1)[1].strip(), "--json").json["observed"]
    assert f"rel_u {seen['rel_u']:.7g} exceeds the limit of 5" in first
