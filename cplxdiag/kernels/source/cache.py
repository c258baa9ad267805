"""Compiled IR, kept in the user's cache folder with a digest of all that it was made from."""

import hashlib
import json
import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

_HEADER_ENDINGS = (".h", ".hh", ".hpp", ".cuh", ".inc")


def cache_folder() -> Path:
    usual = {"darwin": "~/Library/Caches", "win32": "~/AppData/Local"}.get(sys.platform, "~/.cache")
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser(usual), "cplxdiag")  # noqa: PTH111


class Entry:
    """One file for each way of compiling, so that an edited source takes its old entry's place."""

    def __init__(self, recipe: object, search_folders: Sequence[str]) -> None:
        name = hashlib.sha256(repr(recipe).encode()).hexdigest()[:32]
        self._path = cache_folder() / f"{name}.json"
        self._search_folders = search_folders

    def read(self) -> str | None:
        with suppress(OSError, ValueError, KeyError, TypeError):
            record = json.loads(self._path.read_bytes())
            if record["digest"] == self._digest(record["files"]):
                return str(record["ir"])
        return None

    def write(self, ir: str, files: Sequence[str], started_ns: int) -> None:
        """Nothing is kept if a file changed during the compile, or the folder cannot be written."""
        draft = self._path.with_suffix(f".{os.getpid()}")
        with suppress(OSError):
            record = {"files": files, "digest": self._digest(files), "ir": ir}
            if all(Path(file).stat().st_ctime_ns < started_ns for file in files):
                self._path.parent.mkdir(parents=True, exist_ok=True)
                draft.write_text(json.dumps(record))
                draft.replace(self._path)

    def _digest(self, files: Sequence[str]) -> str:
        digest = hashlib.sha256(repr([*self._rivals(files)]).encode())
        for file in files:
            digest.update(hashlib.sha256(Path(file).read_bytes()).digest())
        return digest.hexdigest()

    def _rivals(self, files: Sequence[str]) -> Iterable[list[str]]:
        """The headers in each folder that an #include may look in: a new one can take over."""
        paths = [Path(file) for file in files]
        searched = [Path(folder) for folder in self._search_folders]
        names = {part for path in paths for part in path.parts}
        inner = {
            path.parent.relative_to(root)
            for path in paths
            for root in searched
            if path.is_relative_to(root)
        }
        folders = {path.parent for path in paths} | {
            root / part for root in searched for part in {Path(), *inner}
        }
        for folder in sorted(folders):
            listed = os.listdir(folder) if folder.is_dir() else []  # noqa: PTH208
            yield sorted(name for name in listed if name in names or name.endswith(_HEADER_ENDINGS))
