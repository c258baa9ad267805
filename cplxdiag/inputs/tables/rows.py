"""Many cases from a file or from standard input."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cplxdiag.errors import InputError
from cplxdiag.formats.arrays import Array, joined
from cplxdiag.formats.floats import BINARY64, Format
from cplxdiag.inputs.arrays import format_of_arrays, rounded_array
from cplxdiag.inputs.pasted_types import pasted_format
from cplxdiag.inputs.tables.columns import OBSERVED, Signature
from cplxdiag.inputs.tables.delimited import TextTable, read_delimited
from cplxdiag.inputs.tables.numpy_files import NumpyFile, read_npy, read_npz
from cplxdiag.inputs.tables.records import text_lines
from cplxdiag.inputs.tables.remarks import Remarks


class Rows(NamedTuple):
    """Cases as contiguous one-dimensional arrays of the format's carrier dtype."""

    fmt: Format
    operands: tuple[Array, ...]
    observed: Array | None
    lines: Array | None  # for text, the line of each row, counted from 1
    remarks: Remarks
    observed_cells: Sequence[Sequence[str]] = ()  # for text, its one or two columns


def read_rows(
    path: str,
    names: Sequence[str],
    defaults: Mapping[str, complex],
    fmt: Format | None,
    scalar: str | None = None,
) -> Rows:
    """Read CSV, TSV, .npy or .npz from a path, or from standard input if that is "-".

    Without `fmt`, the format is the file's, or binary64 for text that names none. The operand
    named by `scalar` is rounded to the format's carrier.
    """
    signature = Signature(tuple(names), tuple(name for name in names if name not in defaults))
    source = "standard input" if path == "-" else path if path.isprintable() else repr(path)
    try:
        data = _contents(path)
        file = _file(data, Path(path).suffix.lower(), signature)
        if isinstance(file, TextTable):
            return _text_rows(file, signature, defaults, fmt, scalar)
        return _array_rows(file, signature, defaults, fmt, scalar)
    except OSError as error:
        raise InputError(f"cannot read {source}: {error.strerror or error}") from None
    except InputError as reason:
        raise InputError(f"{source}: {reason}") from None


def _contents(path: str) -> bytes:
    if path != "-":
        return Path(path).read_bytes()
    return sys.stdin.buffer.read() if sys.stdin else b""


def _file(data: bytes, suffix: str, signature: Signature) -> TextTable | NumpyFile:
    if not data:
        raise InputError("it is empty")
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return read_npz(data, signature)
    if data.startswith(b"\x93NUM") or suffix in (".npy", ".npz"):
        return read_npy(data, signature)
    return read_delimited(text_lines(data), signature)


def _text_rows(
    table: TextTable,
    signature: Signature,
    defaults: Mapping[str, complex],
    fmt: Format | None,
    scalar: str | None,
) -> Rows:
    names = table.layout.columns
    typed = (cell for name in names if name != scalar for cell in table.typed_cells(name))
    ignored = [other for other in table.ignored() if fmt or other.place != table.dtype_place]
    pasted = pasted_format(typed, fmt or table.named_format())
    fmt = pasted.fmt or BINARY64
    values = {name: (table.values(name, _format_of(name, fmt, scalar)),) for name in names}
    operands, observed = _columns(values, signature, defaults, fmt, scalar)
    remarks = Remarks(ignored, table.empty_results, table.empty_lines, pasted.notes)
    return Rows(fmt, operands, observed, np.array(table.lines), remarks, table.columns_of(OBSERVED))


def _array_rows(
    file: NumpyFile,
    signature: Signature,
    defaults: Mapping[str, complex],
    fmt: Format | None,
    scalar: str | None,
) -> Rows:
    names = (name for name in file.arrays if name not in (OBSERVED, scalar))
    parts = [part for name in names for part in file.arrays[name]]
    # numpy.savez stores weight=0.5 as a double, which must not widen the arrays beside it.
    fmt = fmt or format_of_arrays(*([part for part in parts if part.ndim] or parts))
    operands, observed = _columns(file.arrays, signature, defaults, fmt, scalar)
    return Rows(fmt, operands, observed, None, Remarks(file.ignored))


def _columns(
    arrays: Mapping[str, tuple[Array, ...]],
    signature: Signature,
    defaults: Mapping[str, complex],
    fmt: Format,
    scalar: str | None,
) -> tuple[tuple[Array, ...], Array | None]:
    """The operands and the observed results, broadcast, flattened and rounded."""
    given = {name: (np.asarray(value),) for name, value in defaults.items()} | dict(arrays)
    shape = np.broadcast_shapes(*(part.shape for parts in given.values() for part in parts))
    columns = {}
    for name, parts in given.items():
        flat = (np.broadcast_to(part, shape).flatten() for part in parts)
        first, *imaginary = (rounded_array(z, _format_of(name, fmt, scalar), name) for z in flat)
        columns[name] = joined(first.real, imaginary[0].real) if imaginary else first
    return tuple(columns[name] for name in signature.names), columns.get(OBSERVED)


def _format_of(name: str, fmt: Format, scalar: str | None) -> Format:
    return fmt.carrier if name == scalar else fmt
