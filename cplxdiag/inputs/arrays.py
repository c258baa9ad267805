"""Arrays of any numeric dtype, rounded once to a format."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cplxdiag.errors import InputError
from cplxdiag.formats.floats import BINARY16, BINARY32, BINARY64, Format
from cplxdiag.inputs.numerals import range_error, rounded

_PYTHON_SCALARS = (int, float, complex)


def format_of_arrays(*values: ArrayLike) -> Format:
    """The format that NumPy would compute in, or binary64 for integers and Python scalars."""
    dtypes = [
        type(value)() if type(value) in _PYTHON_SCALARS else _numbers(value, "an operand").dtype
        for value in values
    ]
    promoted = np.result_type(0, *dtypes).name
    return {"float16": BINARY16, "float32": BINARY32, "complex64": BINARY32}.get(promoted, BINARY64)


def rounded_array(values: ArrayLike, fmt: Format, name: str) -> NDArray[Any]:
    """The values with each part rounded once, in the format's carrier dtype."""
    array = _numbers(values, name)
    already_carried = array.dtype == fmt.carrier.dtype
    if already_carried and fmt is fmt.carrier:
        return array
    if array.dtype == object or _has_rounded_integers(values, array):
        return _rounded_objects(np.asarray(values, dtype=object), fmt, name)
    result = np.zeros(array.shape, fmt.carrier.dtype)
    with np.errstate(all="ignore"):
        result.real = _rounded_part(array.real, fmt, name)
        if array.dtype.kind == "c":
            result.imag = _rounded_part(array.imag, fmt, name)
    return array if already_carried and array.tobytes() == result.tobytes() else result


def check_dtype(dtype: np.dtype[Any], name: str) -> None:
    if dtype.kind not in "iufc":
        raise InputError(f"{name} must hold numbers, but its dtype is {dtype.name}")
    if dtype.itemsize > (16 if dtype.kind == "c" else 8):
        raise InputError(
            f"{name} holds long doubles, whose layout differs between machines. "
            "Convert it to complex128"
        )


def _numbers(values: ArrayLike, name: str) -> NDArray[Any]:
    try:
        array = np.asarray(values)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} is not an array of numbers: {error}") from None
    # NumPy keeps integers beyond 64 bits as objects.
    if array.dtype != object or not all(isinstance(item, _PYTHON_SCALARS) for item in array.flat):
        check_dtype(array.dtype, name)
    return array


def _has_rounded_integers(values: ArrayLike, array: NDArray[Any]) -> bool:
    """Whether NumPy may have rounded large integers, as it does in a list that has floats too."""
    if not isinstance(values, list | tuple) or array.dtype.kind not in "fc":
        return False
    return any(
        isinstance(item, int) and abs(item) > 2**BINARY64.precision
        for item in np.asarray(values, dtype=object).flat
    )


def _rounded_objects(array: NDArray[Any], fmt: Format, name: str) -> NDArray[Any]:
    result = np.empty(array.shape, fmt.carrier.dtype)
    for index, item in np.ndenumerate(array):
        number = item.item() if isinstance(item, np.generic) else item
        what = _element(name, index)
        result[index] = complex(rounded(number.real, fmt, what), rounded(number.imag, fmt, what))
    return result


def _rounded_part(part: NDArray[Any], fmt: Format, name: str) -> NDArray[Any]:
    result: NDArray[Any] = part.astype(fmt.part_dtype)
    lost = (np.isinf(result) | (result == 0)) & (result != part)
    if lost.any():
        index = tuple(np.argwhere(lost)[0].tolist())
        what = f"{part[index]} in {_element(name, index)}"
        raise range_error(what, fmt, overflows=result[index] != 0)
    return result


def _element(name: str, index: tuple[int, ...]) -> str:
    if len(index) == 1:
        return f"row {index[0] + 1} of {name}"
    return f"{name}{list(index)}" if index else name
