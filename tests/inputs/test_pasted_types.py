import shlex

import numpy as np
import pytest

import cplxdiag
from tests.support import cli


def record(*words):
    return cli(f"compare -b torch-zarch --json {shlex.join(words)}").json


@pytest.mark.parametrize(
    ("dtype", "texts"),
    [
        ("complex32", ["tensor(1.+2.j, dtype=torch.complex32)", "half2(1,2)", "Float16(1)"]),
        ("complex64", ["np.complex64(1+2j)", "array([1.+2.j], dtype='>c8')", "np.float32(1)"]),
        ("complex64", ["ComplexF32(1,2)", "1.5f0", "Inf32", "Complex{Float32}(1,2)"]),
        ("complex64", ["(float2){1,2}", "np.array(1j, np.complex64)"]),
        ("complex64", ["complex<float>(1,2)", "float2(1,2)", "1.5f", "0x1p0f", "2.0if", "FLT_MAX"]),
        ("complex64", ["Complex32::new(1.0, 2.0)", "1.0_f32", "tensor(1., dtype=torch.float)"]),
        ("complex128", ["Complex64::new(1.0, 2.0)", "complex<double>(1.0f, 2.0f)", "1d0"]),
        ("complex128", ["array(1., dtype=float)", "array([1.+2.j])", "tensor(3)", "0x1.fp0"]),
    ],
)
def test_a_type_in_the_text_chooses_the_dtype(dtype, texts):
    for text in texts:
        for case in (record(text, "1"), record("1", "1", "--observed", text)):
            assert (case["dtype"], case["notes"]) == (dtype, []), text


def test_a_pasted_complex64_overflows_as_one():
    case = record("tensor(2e38+0j, dtype=torch.complex64)", "0.5+0.5j")
    assert case["results"][0]["status"] == "false-inf"


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("'np.complex64(1)' 'np.complex128(1)'", "types conflict"),
        ("1f0 1 --observed 'ComplexF64(1,0)'", "types conflict"),
        ("'(1f0,2d0)' 1", "types conflict"),
        ("'tensor(1., dtype=torch.bfloat16)' 1", "is bfloat16"),
        ("'complex<long double>(1,2)' 1", "is long double"),
    ],
)
def test_types_that_give_no_one_dtype_need_the_option(words, reason):
    refusal = cli(f"compare {words}")
    assert (refusal.status, reason in refusal.err) == (2, True)
    chosen = cli(f"compare {words} --dtype complex64", columns=200)
    assert (chosen.status, "were read as complex64" in chosen.out) == (0, True)


def test_a_tensor_with_no_dtype_is_complex64_unless_something_says_otherwise():
    case = record("tensor(2.0000e+38+0.j, device='cuda:0')", "1")
    assert case["dtype"] == "complex64"
    assert "PyTorch prints no dtype" in case["notes"][0]
    for other in (["1d0"], ["1e300"], ["1", "--dtype", "complex128"]):
        assert record("tensor(1.+2.j)", *other)["dtype"] == "complex128"


def test_a_host_scalar_keeps_its_own_type():
    case = record("--op", "lerp", "--scalar", "half2(1,2)", "3", "0.1f")
    assert (case["dtype"], case["inputs"][2]["re"]) == ("complex32", np.float32(0.1))


def test_the_type_of_an_observed_number_chooses_too():
    case = cplxdiag.compare("div", 1, "3", observed=np.float32(1 / 3))
    assert case.observation.score.status.label == "correct"
