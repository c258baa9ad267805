"""This host's C library, on arrays."""

import sys
from collections.abc import Callable
from functools import cache, partial

import numpy as np

from cplxdiag.formats.arrays import Array, joined

Function = Callable[..., tuple[Array, ...]]

# NumPy hands these complex functions to the C library unchanged.
_COMPLEX = {
    "csqrt": np.sqrt,
    "clog": np.log,
    "cexp": np.exp,
    "csin": np.sin,
    "ccos": np.cos,
    "ctan": np.tan,
    "csinh": np.sinh,
    "ccosh": np.cosh,
    "ctanh": np.tanh,
    "casin": np.arcsin,
    "cacos": np.arccos,
    "catan": np.arctan,
    "catanh": np.arctanh,
}
# For these it has vector code of its own that depends on the CPU, so they are called directly.
_REAL = ("exp", "expm1", "log", "log1p", "sin", "cos")


def _complex(ufunc: np.ufunc, re: Array, im: Array) -> tuple[Array, Array]:
    result = ufunc(joined(re, im))
    return result.real, result.imag


@cache
def _scalar_function(name: str, single: bool) -> Callable[[float], float]:
    import ctypes

    library = ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None)
    real = ctypes.c_float if single else ctypes.c_double
    # Keeping the GIL is much faster than releasing it for each element.
    return ctypes.PYFUNCTYPE(real, real)((name + "f" * single, library))


def _real(name: str, values: Array) -> tuple[Array]:
    function = _scalar_function(name, values.dtype == np.float32)
    return (np.fromiter(map(function, values.tolist()), values.dtype, len(values)),)


FUNCTIONS: dict[str, Function] = {
    **{name: partial(_complex, ufunc) for name, ufunc in _COMPLEX.items()},
    **{name: partial(_real, name) for name in _REAL},
    "hypot": lambda a, b: (np.hypot(a, b),),
    # NumPy's own arctan2 depends on the CPU. The imaginary part of clog is the library's.
    "atan2": lambda y, x: _complex(np.log, x, y)[1:],
}


def run_call(function: str | Function, args: list[Array]) -> tuple[Array, ...]:
    with np.errstate(all="ignore"):
        return (FUNCTIONS[function] if isinstance(function, str) else function)(*args)
