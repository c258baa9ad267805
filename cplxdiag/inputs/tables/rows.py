"""Many cases from a file or from standard input."""

import io
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cplxdiag.errors import InputError
from cplxdiag.formats.floats import BINARY64, Format
from cplxdiag.inputs.arrays import format_of_arrays, rounded_array
from cplxdiag.inputs.tables.columns import OBSERVED, Signature
from cplxdiag.inputs.tables.delimited import read_delimited
from cplxdiag.inputs.tables.numpy_files import Arrays, read_npy, read_npz


class Rows(NamedTuple):
    """Cases as contiguous one-dimensional arrays of the format's carrier dtype."""

    fmt: Format
    operands: tuple[NDArray[Any], ...]
    observed: NDArray[Any] | None
    lines: NDArray[np.int64] | None  # for text, the line of each row, counted from 1


def read_rows(
    path: str,
    names: Sequence[str],
    defaults: Mapping[str, complex],
    fmt: Format | None,
    scalar: str | None = None,
) -> Rows:
    """Read CSV, TSV, .npy or .npz from a path, or from standard input if that is "-".

    Without `fmt`, the format is the file's, or binary64 for text. The operand named by `scalar`
    is rounded to the format's carrier.
    """
    signature = Signature(tuple(names), tuple(name for name in names if name not in defaults))
    source = "standard input" if path == "-" else path if path.isprintable() else repr(path)
    try:
        with _opened(path) as stream:
            return _read(stream, Path(path).suffix.lower(), signature, defaults, fmt, scalar)
    except OSError as error:
        raise InputError(f"cannot read {source}: {error.strerror or error}") from None
    except UnicodeDecodeError:
        raise InputError(f"{source}: it is not UTF-8 text, .npy or .npz. Save it as one") from None
    except InputError as reason:
        raise InputError(f"{source}: {reason}") from None


def _opened(path: str) -> IO[bytes]:
    """A stream that can seek, as pipes cannot."""
    if path == "-":
        return io.BytesIO(sys.stdin.buffer.read() if sys.stdin else b"")
    stream = Path(path).open("rb")  # noqa: SIM115 (the caller closes it)
    if stream.seekable():
        return stream
    with stream:
        return io.BytesIO(stream.read())


def _read(
    stream: IO[bytes],
    suffix: str,
    signature: Signature,
    defaults: Mapping[str, complex],
    fmt: Format | None,
    scalar: str | None,
) -> Rows:
    arrays, lines = _numpy_arrays(stream, suffix, signature), None
    fmt = fmt or (_format_of_file(arrays, scalar) if arrays else BINARY64)
    formats = {name: fmt.carrier if name == scalar else fmt for name in signature.accepted}
    if not arrays:
        with io.TextIOWrapper(stream, encoding="utf-8-sig") as text:
            arrays, lines = read_delimited(text, signature, formats)
        if not lines.size:
            raise InputError("there are no rows below the header")
    shape = np.broadcast_shapes(*(array.shape for array in arrays.values()))
    given: dict[str, NDArray[Any] | complex] = {**defaults, **arrays}
    columns = {
        name: rounded_array(np.broadcast_to(values, shape).flatten(), formats[name], name)
        for name, values in given.items()
    }
    return Rows(fmt, tuple(columns[name] for name in signature.names), columns.get(OBSERVED), lines)


def _numpy_arrays(stream: IO[bytes], suffix: str, signature: Signature) -> Arrays | None:
    """The arrays of a NumPy file, or None for text."""
    magic = stream.read(4)
    stream.seek(0)
    if not magic:
        raise InputError("it is empty")
    if magic in (b"PK\x03\x04", b"PK\x05\x06"):
        return read_npz(stream, signature)
    if magic == b"\x93NUM" or suffix in (".npy", ".npz"):
        return read_npy(stream, signature)
    return None


def _format_of_file(arrays: Arrays, scalar: str | None) -> Format:
    """numpy.savez stores weight=0.5 as a double, which must not widen the arrays beside it."""
    operands = [array for name, array in arrays.items() if name not in (OBSERVED, scalar)]
    return format_of_arrays(*([array for array in operands if array.ndim] or operands))
