"""--live numpy, and --live torch with a stand-in for PyTorch."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest

import cplxdiag
from cplxdiag.ops.registry import OPS
from tests.support import by_backend, cli

OPERANDS = (0.3 + 0.4j, 0.7 - 1.1j, 0.25 + 0.5j)


class Tensor(np.ndarray):
    def to(self, target):
        if target == "cuda":
            raise AssertionError("Torch not compiled with CUDA enabled\nand more")
        return self if isinstance(target, str) else self.astype(target)

    def numpy(self):
        return np.asarray(self)

    cpu = resolve_conj = resolve_neg = np.ndarray.view


@pytest.fixture
def torch(monkeypatch):
    """As on PyTorch's MPS, a plain sum has no product, and one with an alpha has."""
    module = SimpleNamespace(
        __version__="0.0",
        complex64=np.complex64,
        complex128=np.complex128,
        from_numpy=lambda array: array.view(Tensor),
        add=lambda x, y, alpha=None: x + y if alpha is None else x + alpha * y,
        sub=lambda x, y, alpha=None: x - y if alpha is None else x - alpha * y,
        lerp=lambda start, end, weight: start + weight * (end - start),
        div=np.divide,
        mul=np.multiply,
        arcsinh=np.arcsinh,
        conj=np.conj,
    )
    monkeypatch.setitem(sys.modules, "torch", module)


def live_outcome(op, *operands, **options):
    return cplxdiag.compare(op, *operands, backends="live", **options).outcomes[0]


@pytest.mark.parametrize("op", OPS.values(), ids=list(OPS))
def test_numpy_computes_each_op_that_it_has(op):
    operands = OPERANDS[: len(op.operands)]
    if op.name in ("lerp", "abs2", "rsqrt", "sigmoid"):
        with pytest.raises(cplxdiag.InputError, match=f"NumPy has no {op.name}"):
            live_outcome(op.name, *operands, live="numpy")
    else:
        assert live_outcome(op.name, *operands, live="numpy").score.rel_u < 8


@pytest.mark.parametrize("dtype", ["complex64", "complex128"])
@pytest.mark.parametrize("op", ["add", "sub", "mul", "div", "lerp", "asinh"])
def test_torch_computes_the_op_in_the_dtype(torch, op, dtype):
    operands = OPERANDS[: len(OPS[op].operands)]
    assert live_outcome(op, *operands, live="torch", dtype=dtype).score.rel_u < 8


@pytest.mark.parametrize("library", ["numpy", "torch"])
def test_alpha_of_one_runs_the_plain_form(torch, library):
    assert live_outcome("add", "inf+1j", "inf+1j", live=library).value == complex("inf+2j")
    assert np.isnan(live_outcome("add", "inf+1j", "inf+1j", 2 + 0j, live=library).value.imag)


@pytest.mark.parametrize("library", ["numpy", "torch"])
def test_an_expression_runs_on_the_librarys_operators(torch, library):
    run = cli("compare --op '-x*conj(y)' 1+2j -3-1j -b live --json --live", library)
    assert (
        by_backend(run.json)["live"]["value"]["hex"] == "0x1.4000000000000p+2+0x1.4000000000000p+2j"
    )


def test_what_torch_lacks_gets_a_message(torch, monkeypatch):
    assert "PyTorch has no log." in cli("compare --op log 2 --live torch").err
    assert cli("div 1 2 --live torch:cuda").err.endswith("Torch not compiled with CUDA enabled\n")
    monkeypatch.setitem(sys.modules, "torch", None)
    assert "needs PyTorch" in cli("div 1 2 --live torch").err


def test_each_of_several_libraries_gets_a_row_and_a_report(torch):
    several = "--live torch --live numpy --live torch:cpu --live numpy"
    names = ["live-torch", "live-numpy", "live-torch-cpu"]
    assert list(by_backend(cli(f"div 1 3 -b vsx {several} --json").json)) == ["vsx", *names]

    sweep = cli("sweep -n 50 --dist unit -b vsx --live torch --live numpy --json").json
    assert [report["backend"] for report in sweep["live_reports"]] == names[:2]
    assert sweep["live"] == sweep["live_reports"][0]
    assert sweep["advice"][-1]["command"].count("-b live --live numpy") == 1


def test_functions_of_one_name_get_distinct_rows():
    case = cplxdiag.compare("mul", 2, 3, backends="vsx", live=[lambda x, y: x, lambda x, y: y])
    assert [(outcome.model.name, outcome.value) for outcome in case.outcomes[1:]] == [
        ("live-yours-1", 2),
        ("live-yours-2", 3),
    ]
