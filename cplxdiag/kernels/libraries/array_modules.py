"""NumPy, and any module with its names or the array API's: JAX, MLX, CuPy, scipy.special."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib import import_module
from typing import Any

import numpy as np

from cplxdiag.errors import InputError
from cplxdiag.formats.arrays import Array
from cplxdiag.formats.floats import BINARY16
from cplxdiag.kernels.libraries.library import (
    Function,
    Library,
    Missing,
    Spelling,
    check_dtype,
    name_in,
    operation_in,
    refused,
    with_alpha,
)
from cplxdiag.ops.setting import Setting

# A module's title, and the name under which its users import it.
_CUSTOMARY = {
    "numpy": ("NumPy", "np"),
    "jax.numpy": ("JAX", "jnp"),
    "mlx.core": ("MLX", "mx"),
    "cupy": ("CuPy", "cp"),
}


class ArrayModule(Library):
    def __init__(self, module: Any) -> None:
        self._module = module
        self._name = name = str(module.__name__)
        self._title, self._alias = _CUSTOMARY.get(name, (name, "xp"))
        package = sys.modules.get(name.partition(".")[0])
        self._version = str(getattr(module, "__version__", getattr(package, "__version__", "")))
        self.about = f"{self._title} {self._version}".strip() + " on this machine"
        # A module that has no arrays of its own takes NumPy's.
        self._asarray = getattr(module, "asarray", np.asarray)

    def function(self, setting: Setting) -> Function:
        if setting.fmt is BINARY16:
            raise Missing(f"{self._title} has no complex32.")
        operation = operation_in(self._module, self._title, setting)
        dtype = getattr(self._module, setting.fmt.dtype, None)
        asked = {} if dtype is None else {"dtype": dtype}

        def apply(*operands: Array) -> Any:
            with self._running(f"{setting.op.name} in {setting.fmt.dtype}"):
                arrays = [self._asarray(z, **asked) for z in operands]
                check_dtype(arrays[0].dtype, self._title, setting)
                result = operation(*arrays)
                check_dtype(result.dtype, self._title, setting)
                # CuPy copies from its device only when it is told to.
                return getattr(self._module, "asnumpy", np.asarray)(result)

        return with_alpha(apply) if setting.op.multiplier else apply

    def spelling(self, setting: Setting) -> Spelling:
        name = name_in(setting.op, lambda name: hasattr(self._module, name), self._title)
        setup, arrays = [f"import {self._name} as {self._alias}"], self._alias
        if not hasattr(self._module, setting.fmt.dtype) or not hasattr(self._module, "asarray"):
            setup, arrays = ["import numpy as np", *setup], "np"
        array = f"{arrays}.asarray({{}}, dtype={arrays}.{setting.fmt.dtype})"
        if arrays != self._alias and hasattr(self._module, "asarray"):
            array = f"{self._alias}.asarray({array})"
        return Spelling(tuple(setup), f"{self._alias}.{name}({{}})", array)

    def environment(self) -> dict[str, str]:
        with self._running("on this machine"):
            device = getattr(self._asarray(np.ones(1, np.complex64)), "device", None)
        if device is None and hasattr(self._module, "default_device"):
            device = self._module.default_device()
        facts = {"library": self._title, "version": self._version, "device": str(device or "")}
        return {key: value for key, value in facts.items() if value}

    @contextmanager
    def _running(self, what: str) -> Iterator[None]:
        try:
            with self._keeping_dtypes():
                yield
        except InputError:
            raise
        except Exception as error:
            raise refused(self._title, what, error) from None

    def _keeping_dtypes(self) -> AbstractContextManager[Any]:
        return nullcontext()


class NumPy(ArrayModule):
    def environment(self) -> dict[str, str]:
        from numpy.lib.introspect import opt_func_info

        # It has a loop for AVX-512 too, which changes angle. The product stops at AVX2.
        loops = opt_func_info("^absolute$", "complex128").get("absolute", {})
        level = next((loop["current"] for loop in loops.values()), "baseline")
        return super().environment() | {"dispatch": level}


class Jax(ArrayModule):
    """It narrows complex128 to complex64 unless it is told not to."""

    def spelling(self, setting: Setting) -> Spelling:
        spelling = super().spelling(setting)
        switch = ("import jax", 'jax.config.update("jax_enable_x64", True)')
        return spelling._replace(setup=(switch[0], *spelling.setup, switch[1]))

    def _keeping_dtypes(self) -> AbstractContextManager[Any]:
        jax = import_module("jax")
        home = jax if hasattr(jax, "enable_x64") else import_module("jax.experimental")
        context: AbstractContextManager[Any] = home.enable_x64(True)
        return context
