"""Files that appear whole or not at all."""

import os
from collections.abc import Sequence
from pathlib import Path

from cplxdiag.errors import InputError, quoted


def check_output_path(path: Path, option: str, suffixes: Sequence[str]) -> None:
    """Refuse before the work what would fail after it."""
    if path.suffix.lower() not in suffixes:
        kinds = f"{', '.join(suffixes[:-1])} or {suffixes[-1]}"
        raise InputError(f"{option} writes {kinds}, not {quoted(path.name)}.")
    try:
        if not path.parent.is_dir():
            raise _unwritable(path, "its directory does not exist")
        if path.is_dir():
            raise _unwritable(path, "it is a directory")
        if not _is_device(path):
            draft = _draft_of(path)
            draft.touch()
            draft.unlink()
    except OSError as error:
        raise _unwritable(path, error.strerror) from None


def write_whole(path: Path, contents: bytes) -> None:
    try:
        if _is_device(path):
            path.write_bytes(contents)
            return
        draft = _draft_of(path)
        try:
            draft.write_bytes(contents)
            draft.replace(os.path.realpath(path))
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise _unwritable(path, error.strerror) from None


def _is_device(path: Path) -> bool:
    """A device cannot be replaced, and is written to."""
    return path.exists() and not path.is_file()


def _draft_of(path: Path) -> Path:
    target = Path(os.path.realpath(path))
    return target.with_name(f".{target.name}.{os.getpid()}")


def _unwritable(path: Path, reason: str | None) -> InputError:
    return InputError(f"cannot write {quoted(str(path))}: {reason}.")
