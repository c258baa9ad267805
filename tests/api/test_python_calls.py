from functools import partial

import numpy as np
import pytest

import cplxdiag
from cplxdiag import InputError, correctly_rounded, emulate, ulp_error
from cplxdiag.ops.registry import OPS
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
        (lambda: ulp_error("div", 1, 2, observed=None), "it is None"),
        (lambda: ulp_error("log", np.ones(20000), observed=np.ones((20000, 1))), "20000, 20000"),
        (lambda: assert_accurate("div", [np.nan], 1, observed=0, max_ulp=0), "checked nothing"),
        (lambda: assert_accurate("div", 1, 2, observed=np.ma.masked, max_ulp=0), "no results"),
        (lambda: cplxdiag.compare("div", np.ma.masked, 2), "x is masked"),
        (lambda: cplxdiag.compare("div", np.complex128(1), "2f0"), "types conflict"),
    ],
)
def test_bad_input(call, reason):
    with pytest.raises(InputError, match=reason):
        call()


@pytest.mark.parametrize(
    "call",
    [
        partial(cplxdiag.compare, "div", 1, 2),
        partial(cplxdiag.compare_file, "div", DATA / "cases" / "baudin-smith.csv"),
        partial(cplxdiag.run_sweep, samples=1),
        partial(cplxdiag.describe_backend, "xla"),
        cplxdiag.list_backends,
        partial(emulate, "div", 1, 2),
        partial(correctly_rounded, "div", 1, 2),
        partial(ulp_error, "div", 1, 2, observed=0.5),
        partial(assert_accurate, "div", 1, 2, observed=0.5),
    ],
)
def test_a_mistyped_keyword_is_not_ignored(call):
    with pytest.raises(TypeError, match=r"'dtpye'. Did you mean 'dtype'"):
        call(dtpye="complex64")


@pytest.mark.parametrize(
    ("call", "warning"),
    [
        (lambda: correctly_rounded("div", 1, 2, ftz=True), "ftz is not used"),
        (lambda: ulp_error("div", 1, 2, observed=np.float32(1), opmath=True), "opmath is not used"),
        (lambda: emulate("lerp", 1, 2, 0.5, scalar=True), "changes nothing in complex128"),
    ],
)
def test_a_mode_that_changes_nothing_is_named(call, warning):
    with pytest.warns(UserWarning, match=warning) as caught:
        call()
    assert caught[0].filename == __file__


def test_emulate_has_a_default_backend_for_every_op():
    for name, op in OPS.items():
        operands = [0.5 + 0.25j] * len(op.operands)
        assert emulate(name, *operands) == pytest.approx(correctly_rounded(name, *operands))
    assert emulate("div", 1, 1e200) == emulate("div", 1, 1e200, backend="default") == 0
    assert emulate("log", 1e200) == emulate("log", 1e200, backend="torch-scalar")


def test_one_formula_needs_no_list():
    case = cplxdiag.compare("mul", 2, 3, backends="gcc", formulas=lambda x, y: x)
    assert [outcome.value for outcome in case.outcomes] == [6, 2]


def test_masked_elements_are_not_checked():
    x = np.ma.masked_array([[2, 1e300], [6, 8]], [[False, True], [False, False]])
    got = np.ma.masked_array([[1, 0], [99, 4]], [[False, False], [True, False]])
    options = {"observed": got, "dtype": "complex64"}
    assert ulp_error("div", x, 2, **options).tolist() == [[0, None], [None, 0]]
    assert emulate("div", x, 2).tolist() == [[1, None], [3, 4]]
    assert_accurate("div", x, 2, max_ulp=0, **options)
    got[1, 1] = 5
    with pytest.raises(AssertionError, match=r"worst element: \[1, 1\]"):
        assert_accurate("div", x, 2, max_ulp=0, **options)


@pytest.mark.filterwarnings("ignore:ComplexHalf")
def test_tensors_of_every_kind():
    torch = pytest.importorskip("torch")
    x = torch.tensor([1 + 2j, 3 - 1j], requires_grad=True)
    assert correctly_rounded("mul", x.conj(), x.conj().imag).tolist() == [-2 + 4j, 3 + 1j]
    assert_accurate("mul", x, x.conj(), observed=x * x.conj(), max_ulp=0)
    half = x.to(torch.complex32)
    assert correctly_rounded("div", half, 3 + 0j)[0].real == np.float16(1 / 3)
    assert correctly_rounded("mul", torch.tensor(0.1, dtype=torch.bfloat16), 1) == 205 / 2048
    with pytest.raises(InputError, match="not an array of numbers"):
        emulate("log", x.to("meta"))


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
