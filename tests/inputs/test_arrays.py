import numpy as np
import pytest

from cplxdiag.errors import InputError
from cplxdiag.formats.floats import BINARY16, BINARY32, BINARY64
from cplxdiag.inputs.arrays import format_of_arrays, rounded_array


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ((1, 2.0, 3j), BINARY64),
        ((np.ones(2, np.complex64), 0.1, 1j, 10**30), BINARY32),
        ((np.ones(2, ">f4"),), BINARY32),
        ((np.ones(2, np.float16), 2.0), BINARY16),
        ((np.ones(2, np.complex64), np.float64(1)), BINARY64),
        ((np.ones(2, np.complex64), [1.0, 2.0]), BINARY64),
        ((np.ones(2, np.int8),), BINARY64),
        ((), BINARY64),
    ],
)
def test_format_follows_numpy_promotion(values, expected):
    assert format_of_arrays(*values) is expected


@pytest.mark.parametrize("fmt", [BINARY16, BINARY32, BINARY64])
def test_special_values_and_shape_are_kept(fmt):
    values = [[complex(-0.0, np.inf)], [complex(np.nan, -0.0)]]
    result = rounded_array(np.array(values, ">c16"), fmt, "x")
    assert result.shape == (2, 1)
    assert result.tobytes() == np.array(values, fmt.carrier.dtype).tobytes()
    assert rounded_array(result, fmt, "x") is result


@pytest.mark.parametrize(
    ("values", "fmt", "expected"),
    [
        (1 + 2.0**-11 + 2.0**-40, BINARY16, 1 + 2.0**-10),
        (np.complex64(0.1j), BINARY16, 0.0999755859375j),
        (2**60 + 2**36 + 1, BINARY32, 2**60 + 2**37),
        (2**63 + 2**39 + 1, BINARY32, 2**63 + 2**40),
        (2**100 + 2**76 + 1, BINARY32, 2**100 + 2**77),
        ([2**60 + 2**36 + 1, 0.5j], BINARY32, [2**60 + 2**37, 0.5j]),
    ],
)
def test_rounds_once(values, fmt, expected):
    assert rounded_array(values, fmt, "x").tolist() == expected


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([1, 1e39], r"1e\+39 in row 2 of x is too large for complex64"),
        ([[1, 1e-50j]], r"1e-50 in x\[0, 1\] is too small"),
        (10**400, "x is too large"),
        ("1+2j", "must hold numbers"),
        ([1, None], "must hold numbers"),
        ([True], "must hold numbers"),
        ([[1], [1, 2]], "not an array of numbers"),
    ],
)
def test_refusals(values, message):
    with pytest.raises(InputError, match=message):
        rounded_array(values, BINARY32, "x")
