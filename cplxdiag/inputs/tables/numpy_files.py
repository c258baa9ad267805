""".npy and .npz files to one array for each operand. Nothing is ever unpickled."""

import io
import math
import warnings
import zipfile
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from cplxdiag.errors import InputError, quoted
from cplxdiag.inputs.arrays import check_dtype
from cplxdiag.inputs.tables.columns import OBSERVED, Signature

MAX_BROADCAST_ROWS = 10**7
_TABLE = "operands"

Arrays = dict[str, NDArray[Any]]


def read_npy(stream: IO[bytes], signature: Signature) -> Arrays:
    table = _array(stream.read(), "the array")
    return _by_column(table, "the array", [*signature.orders, signature.accepted])


def read_npz(stream: IO[bytes], signature: Signature) -> Arrays:
    """The arrays that the op needs. They broadcast, and `observed` has their common shape."""
    arrays = _members(stream, (*signature.accepted, _TABLE))
    if _TABLE in arrays:
        columns = _by_column(arrays.pop(_TABLE), _TABLE, [*signature.orders, signature.accepted])
        if twice := sorted(columns.keys() & arrays.keys()):
            raise InputError(f"{twice[0]} is both an array and a column of {_TABLE}")
        arrays |= columns
    if missing := [name for name in signature.required if name not in arrays]:
        raise InputError(
            f"there is no array named {missing[0]}. "
            f"Save arrays named {', '.join(signature.required)}, or one named {_TABLE}"
        )
    shape = _common_shape({name: arrays[name] for name in arrays if name != OBSERVED})
    if OBSERVED in arrays:
        arrays[OBSERVED] = _one_for_each_row(arrays[OBSERVED], shape)
    return arrays


def _members(stream: IO[bytes], names: tuple[str, ...]) -> Arrays:
    try:
        with zipfile.ZipFile(stream) as archive:
            files = archive.namelist()
            data = {name: archive.read(f"{name}.npy") for name in names if f"{name}.npy" in files}
    except Exception:  # zipfile and its decompressors raise a dozen kinds
        raise InputError("it is cut short, damaged or not a .npz file") from None
    if files and not any(file.endswith(".npy") for file in files):
        raise InputError(
            f"it is a zip file of {quoted(', '.join(files))}, not of NumPy arrays. "
            "Save spreadsheets as CSV, and tensors with numpy.savez"
        )
    return {name: _array(data[name], name) for name in data}


def _array(data: bytes, name: str) -> NDArray[Any]:
    """Unlike numpy.load, this checks the header's claim before it allocates anything."""
    stream = io.BytesIO(data)
    try:
        major, _ = npy.read_magic(stream)
        read_header = npy.read_array_header_1_0 if major == 1 else npy.read_array_header_2_0
        with warnings.catch_warnings(action="ignore"):  # of headers from Python 2
            shape, fortran_order, dtype = read_header(stream)
    except Exception:  # the header is Python source, and its parser raises many kinds
        raise InputError(
            f"{name} has no valid .npy header: it is cut short, damaged, or a pickle"
        ) from None
    if dtype.hasobject:
        raise InputError(f"{name} holds pickled objects, which are never loaded")
    check_dtype(dtype, name)
    if any(length <= 0 for length in shape):
        raise InputError(f"there are no rows: {name} has shape {shape}")
    expected, found = math.prod(shape) * dtype.itemsize, len(data) - stream.tell()
    if found != expected:
        fault = "is cut short" if found < expected else "is followed by other data"
        raise InputError(
            f"{name} {fault}: {found:,} bytes do not fit shape {shape} of {dtype.name}"
        )
    flat = np.frombuffer(data, dtype, offset=stream.tell())
    try:
        return flat.reshape(shape, order="F" if fortran_order else "C")
    except (TypeError, ValueError):
        raise InputError(f"{name} has a shape that NumPy does not allow") from None


def _by_column(table: NDArray[Any], name: str, orders: list[tuple[str, ...]]) -> Arrays:
    by_width = {len(order): order for order in orders}
    columns = table.reshape(-1, 1) if table.ndim < 2 else table
    if columns.ndim > 2 or columns.shape[1] not in by_width:
        wanted = " or ".join(f"(n, {len(order)}) for {', '.join(order)}" for order in orders)
        raise InputError(f"{name} has shape {table.shape}, but needs one row a case: {wanted}")
    width = columns.shape[1]
    if table.dtype.kind != "c" and width / 2 in map(len, orders[:-1]):
        raise InputError(
            f"{name} is real, so its columns may be {', '.join(by_width[width])} "
            "or real and imaginary parts. Save it with a complex dtype"
        )
    return dict(zip(by_width[width], columns.T, strict=True))


def _common_shape(operands: Arrays) -> tuple[int, ...]:
    shapes = ", ".join(f"{name} {array.shape}" for name, array in operands.items())
    try:
        shape = np.broadcast_shapes(*(array.shape for array in operands.values()))
    except (ValueError, RuntimeError):
        raise InputError(f"the shapes do not broadcast: {shapes}") from None
    if math.prod(shape) > max(MAX_BROADCAST_ROWS, *(array.size for array in operands.values())):
        raise InputError(f"the shapes broadcast to over {MAX_BROADCAST_ROWS:,} rows: {shapes}")
    return shape


def _one_for_each_row(observed: NDArray[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    """Results never broadcast: that would score each against other rows' operands."""
    lengths = tuple(length for length in shape if length != 1)
    if observed.squeeze().shape not in (lengths, (math.prod(shape),)):
        raise InputError(f"{OBSERVED} has shape {observed.shape}, but the operands have {shape}")
    return observed.reshape(shape)
