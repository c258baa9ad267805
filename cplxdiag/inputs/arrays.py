"""Arrays of any numeric dtype, rounded once to a format."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cplxdiag.errors import InputError
from cplxdiag.formats.floats import BINARY16, BINARY32, BINARY64, Format
from cplxdiag.inputs.numerals import range_error, rounded

_PYTHON_SCALARS = (int, float, complex)


def format_of_arrays(*values: ArrayLike) -> Format:
    """The format that NumPy would compute in, or binary64 for integers and Python scalars."""
    dtypes = [_promoting_as(value) for value in values]
    if any(_dtype_name(value) == "complex32" for value in values):
        # NumPy has no complex32, so it would widen that to complex64 beside Python's 1j.
        dtypes = [0.0 if isinstance(dtype, complex) else dtype for dtype in dtypes]
    promoted = np.result_type(0, *dtypes).type.__name__
    return {"float16": BINARY16, "float32": BINARY32, "complex64": BINARY32}.get(promoted, BINARY64)


def typed_format(operands: Sequence[ArrayLike], observed: ArrayLike | None = None) -> Format | None:
    """The operands' format or, if they are all Python scalars, which have none, the results'."""
    for values in (operands, [] if observed is None else [observed]):
        if any(type(value) not in _PYTHON_SCALARS for value in values):
            return format_of_arrays(*values)
    return None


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


def _dtype_name(values: Any) -> str:
    dtype = getattr(values, "dtype", "")
    # NumPy takes longer to spell out a dtype than to divide a hundred numbers.
    name = dtype.type.__name__ if isinstance(dtype, np.dtype) else str(dtype)
    return name.rpartition(".")[2]


def _promoting_as(values: Any) -> Any:
    """What stands for the values in NumPy's type promotion."""
    if type(values) in _PYTHON_SCALARS:
        return type(values)()
    if _dtype_name(values) == "complex32":
        return np.float16
    return _numbers(values, "an operand").dtype


def _for_numpy(values: Any) -> Any:
    """The same numbers, in a form that np.asarray reads rightly."""
    if hasattr(values, "resolve_conj"):  # a PyTorch tensor
        if _dtype_name(values) in ("complex32", "bfloat16"):
            values = values.cfloat() if values.is_complex() else values.float()
        return values.numpy(force=True)
    if _dtype_name(values) == "bfloat16":  # as JAX has
        return np.asarray(values).astype(np.float32)
    # What a mask hides may be out of range, and its callers leave it out.
    return values.filled(0) if hasattr(values, "filled") else values


def _numbers(values: ArrayLike, name: str) -> NDArray[Any]:
    try:
        array = np.asarray(_for_numpy(values))
    except (TypeError, ValueError, RuntimeError) as error:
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
