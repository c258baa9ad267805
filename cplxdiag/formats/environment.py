"""The floating-point environment: the rounding direction, the flushing of subnormals, np.seterr.

Each thread has its own, and any library may change it. Our figures need IEEE 754's default one.
"""

import ctypes
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")

_C_LIBRARY = ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None)
_FenvBuffer = ctypes.c_uint64 * 16  # room for any platform's fenv_t
_NUMPY_DEFAULTS: dict[str, Any] = {
    "divide": "warn",
    "over": "warn",
    "under": "ignore",
    "invalid": "warn",
}


def set_default_environment() -> None:
    """fesetenv(FE_DFL_ENV). That is a macro, which each C library spells in its own way."""
    if sys.platform == "win32":
        _C_LIBRARY._fpreset()
    elif sys.platform == "linux":  # glibc and musl
        _C_LIBRARY.fesetenv(ctypes.c_void_p(-1))
    else:
        symbol = "_FE_DFL_ENV" if sys.platform == "darwin" else "__fe_dfl_env"
        _C_LIBRARY.fesetenv(ctypes.byref(ctypes.c_char.in_dll(_C_LIBRARY, symbol)))


@contextmanager
def _restoring_environment() -> Iterator[ctypes.Array[ctypes.c_uint64]]:
    saved = _FenvBuffer()
    _C_LIBRARY.fegetenv(saved)
    try:
        yield saved
    finally:
        _C_LIBRARY.fesetenv(saved)


class Environment:
    """A user's environment, in which to run their code on any thread."""

    def __init__(self, fenv: ctypes.Array[ctypes.c_uint64], numpy_errors: dict[str, Any]) -> None:
        self._fenv, self._numpy_errors = _FenvBuffer(*fenv), numpy_errors

    def copy(self) -> "Environment":
        return Environment(self._fenv, self._numpy_errors)

    @contextmanager
    def entered(self) -> Iterator[None]:
        """A mode that the code sets is kept for the next time that it runs, and for it alone."""
        import numpy as np

        with _restoring_environment(), np.errstate(**self._numpy_errors), _caller_being(None):
            _C_LIBRARY.fesetenv(self._fenv)
            try:
                yield
            finally:
                _C_LIBRARY.fegetenv(self._fenv)

    def wrap(self, function: Callable[P, R]) -> Callable[P, R]:
        return self.entered()(function)


_CALLER: ContextVar[Environment | None] = ContextVar("caller", default=None)


@contextmanager
def _caller_being(environment: Environment | None) -> Iterator[None]:
    token = _CALLER.set(environment)
    try:
        yield
    finally:
        _CALLER.reset(token)


@contextmanager
def default_environment() -> Iterator[None]:
    """Round to nearest and keep subnormals, then put back what was. It is a decorator too."""
    with _restoring_environment() as fenv:
        set_default_environment()
        import numpy as np  # only now, as NumPy computes constants when it is imported

        caller = _CALLER.get() or Environment(fenv, dict(np.geterr()))
        with np.errstate(**_NUMPY_DEFAULTS), _caller_being(caller):
            yield


def callers_environment() -> Environment:
    """A copy of the environment from which the outermost `default_environment` was entered."""
    with default_environment():
        caller = _CALLER.get()
    assert caller
    return caller.copy()
