"""Letting a user's file import the modules beside it, as `python FILE` does."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import PathFinder
from pathlib import Path

# The folder of each top-level module that a user's file has imported from beside itself.
_IMPORTED_FROM: dict[str, str] = {}


@contextmanager
def importing_from(folder: str) -> Iterator[None]:
    """Two folders may each have a helpers.py, and each file must get its own."""
    for name, other in list(_IMPORTED_FROM.items()):
        if other != folder and PathFinder.find_spec(name, [folder]):
            _forget(name)
    known = len(sys.modules)
    sys.path.insert(0, folder)
    try:
        yield
    finally:
        if folder in sys.path:
            sys.path.remove(folder)
        # A dict keeps its order, so the new modules are the last.
        new = list(sys.modules)[known:] if len(sys.modules) > known else []
        for name in new:
            if "." not in name and _lies_in(name, folder):
                _IMPORTED_FROM[name] = folder


def _lies_in(name: str, folder: str) -> bool:
    module = sys.modules.get(name)
    places = getattr(module, "__path__", None) or [getattr(module, "__file__", None) or ""]
    return any(Path(place).parent == Path(folder) for place in places)


def _forget(name: str) -> None:
    _IMPORTED_FROM.pop(name, None)
    for each in [each for each in list(sys.modules) if each.partition(".")[0] == name]:
        sys.modules.pop(each, None)
