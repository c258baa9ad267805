""".npy and .npz files to one array for each operand. Nothing is ever unpickled."""

import io
import math
import warnings
import zipfile
from contextlib import suppress
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.lib import format as npy

from cplxdiag.errors import InputError, quoted
from cplxdiag.formats.arrays import Array
from cplxdiag.inputs.arrays import check_dtype
from cplxdiag.inputs.tables.columns import OBSERVED, Signature, by_name, role_of, title_key
from cplxdiag.inputs.tables.remarks import Ignored, check_no_part_ignored

MAX_BROADCAST_ROWS = 10**7
_TABLE = "operands"


class NumpyFile(NamedTuple):
    # For each name, one array, or two that are its real and imaginary parts.
    arrays: dict[str, tuple[Array, ...]]
    ignored: list[Ignored]


def read_npy(data: bytes, signature: Signature) -> NumpyFile:
    columns = _by_column(_array(data, "the array"), "the array", signature)
    return NumpyFile({name: (column,) for name, column in columns.items()}, [])


def read_npz(data: bytes, signature: Signature) -> NumpyFile:
    """Names are read as a header's are. Operands broadcast, and `observed` has their shape."""
    members, ignored = _members(data, signature)
    named = {title: _array(member, title) for title, member in members.items()}
    for title in [title for title in named if role_of(title, signature) is None]:
        columns = _by_column(named.pop(title), title, signature)
        if twice := sorted(columns.keys() & named.keys()):
            raise InputError(f"{twice[0]} is both an array and a column of {title}")
        named |= columns
    titles = list(named)
    roles = {role.name for title in titles if (role := role_of(title, signature))}
    if missing := [name for name in signature.required if name not in roles]:
        present = ", ".join([*titles, *(other.title for other in ignored)])
        raise InputError(
            f"there is no array named {missing[0]}, only {quoted(present)}. "
            f"Save arrays named {', '.join(signature.required)}, or one named {_TABLE}"
        )
    arrays = {
        name: tuple(named[titles[place]] for place in places)
        for name, places in by_name(titles, signature, "array").items()
    }
    for name, parts in arrays.items():
        _check_parts(name, parts, ignored)
    shape = _common_shape({name: arrays[name] for name in arrays if name != OBSERVED})
    if OBSERVED in arrays:
        arrays[OBSERVED] = tuple(_one_for_each_row(part, shape) for part in arrays[OBSERVED])
    return NumpyFile(arrays, ignored)


def _members(data: bytes, signature: Signature) -> tuple[dict[str, bytes], list[Ignored]]:
    """The bytes of each array that the op needs, and what else the archive holds."""
    members, ignored = {}, []
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            files = archive.namelist()
            for place, file in enumerate(files):
                title = file.removesuffix(".npy")
                if title != file and (role_of(title, signature) or title_key(title) == _TABLE):
                    members[title] = archive.read(file)
                    continue
                kind = ""
                with archive.open(file) as member, suppress(InputError):
                    kind = _header(member, title)[2].kind
                ignored.append(Ignored(title, place, kind in set("iufc"), kind == "c"))
    except Exception:  # zipfile and its decompressors raise a dozen kinds
        raise InputError("it is cut short, damaged or not a .npz file") from None
    if files and not any(file.endswith(".npy") for file in files):
        raise InputError(
            f"it is a zip file of {quoted(', '.join(files))}, not of NumPy arrays. "
            "Save spreadsheets as CSV, and tensors with numpy.savez"
        )
    return members, ignored


def _check_parts(name: str, parts: tuple[Array, ...], ignored: list[Ignored]) -> None:
    """Refuse real arrays that may hold more, or less, than the whole of a value."""
    is_complex = any(part.dtype.kind == "c" for part in parts)
    if len(parts) == 2 and is_complex:
        raise InputError(f"{name}_re and {name}_im must be real")
    if len(parts) == 2 or is_complex:
        return
    check_no_part_ignored(name, None, ignored)
    shape = parts[0].shape
    if len(shape) > 1 and (shape[-1] == 2 or (shape[0] == 2 and shape[-1] > 1)):
        raise InputError(
            f"{name} is real and has shape {shape}, so its axis of length 2 may hold real and "
            f"imaginary parts. Save it with a complex dtype, or as {name}_re and {name}_im"
        )


def _header(stream: IO[bytes], name: str) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    """The shape, whether the order is Fortran's, and the dtype."""
    try:
        major, _ = npy.read_magic(stream)
        read_header = npy.read_array_header_1_0 if major == 1 else npy.read_array_header_2_0
        with warnings.catch_warnings(action="ignore"):  # of headers from Python 2
            return read_header(stream)
    except Exception:  # the header is Python source, and its parser raises many kinds
        raise InputError(
            f"{name} has no valid .npy header: it is cut short, damaged, or a pickle"
        ) from None


def _array(data: bytes, name: str) -> Array:
    """Unlike numpy.load, this checks the header's claim before it allocates anything."""
    stream = io.BytesIO(data)
    shape, fortran_order, dtype = _header(stream, name)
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


def _by_column(table: Array, name: str, signature: Signature) -> dict[str, Array]:
    orders = [*signature.orders, signature.accepted]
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


def _common_shape(operands: dict[str, tuple[Array, ...]]) -> tuple[int, ...]:
    shapes = ", ".join(f"{name} {part.shape}" for name in operands for part in operands[name])
    arrays = [part for parts in operands.values() for part in parts]
    try:
        shape = np.broadcast_shapes(*(array.shape for array in arrays))
    except (ValueError, RuntimeError):
        raise InputError(f"the shapes do not broadcast: {shapes}") from None
    if math.prod(shape) > max(MAX_BROADCAST_ROWS, *(array.size for array in arrays)):
        raise InputError(f"the shapes broadcast to over {MAX_BROADCAST_ROWS:,} rows: {shapes}")
    return shape


def _one_for_each_row(observed: Array, shape: tuple[int, ...]) -> Array:
    """Results never broadcast: that would score each against other rows' operands."""
    lengths = tuple(length for length in shape if length != 1)
    if observed.squeeze().shape not in (lengths, (math.prod(shape),)):
        raise InputError(f"{OBSERVED} has shape {observed.shape}, but the operands have {shape}")
    return observed.reshape(shape)
