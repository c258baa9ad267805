"""The library that a value of --live names."""

from importlib import import_module
from types import ModuleType

from cplxdiag.errors import InputError, printable, quoted, unknown
from cplxdiag.kernels.libraries.array_modules import ArrayModule, Jax, NumPy
from cplxdiag.kernels.libraries.library import Function, Library
from cplxdiag.kernels.libraries.own_code import NativeFunction, OneFunction, PythonFile
from cplxdiag.kernels.libraries.python_numbers import Cmath
from cplxdiag.kernels.libraries.pytorch import PyTorch
from cplxdiag.kernels.source.files import language_of
from cplxdiag.ops.registry import OPS

# A module's name, FILE.py, FILE:NAME, or a function on arrays.
Given = str | Function

_KNOWN = ("numpy", "torch", "torch:cuda", "torch:mps", "jax.numpy", "mlx.core", "cupy", "cmath")
# Packages whose functions on arrays are one level down.
_SUBMODULES = {"jax": "jax.numpy", "mlx": "mlx.core"}
_OP_NAMES = [name for op in OPS.values() for name in (op.name, *op.aliases)]


def is_torch(given: str) -> bool:
    return given.partition(":")[0] == "torch"


def is_one_function(given: Given) -> bool:
    if not isinstance(given, str) or language_of(given):
        return True
    return ":" in given and not (is_torch(given) or given.endswith(".py"))


def opened(given: Given, cflags: str | None) -> Library:
    if isinstance(given, str) and language_of(given):
        return NativeFunction(given, cflags)
    if is_one_function(given):
        return OneFunction(given)
    assert isinstance(given, str)
    if is_torch(given):
        return PyTorch(given.partition(":")[2] or "cpu")
    if given == "cmath":
        return Cmath()
    if given.endswith(".py"):
        file = PythonFile(given)
        if not any(map(file.has, _OP_NAMES)):
            raise InputError(
                f"{printable(given)} has no function with an op's name, such as div or log. "
                "To name one, give FILE.py:NAME."
            )
        return file
    module = _imported(_SUBMODULES.get(given, given))
    if not any(hasattr(module, name) for name in _OP_NAMES):
        raise InputError(f"the module {given} has no function with an op's name, such as log.")
    return {"numpy": NumPy, "jax.numpy": Jax}.get(module.__name__, ArrayModule)(module)


def _imported(name: str) -> ModuleType:
    not_known = unknown("library", name, (*_KNOWN, "FILE.py", "FILE:NAME"))
    if not all(part.isidentifier() for part in name.split(".")):
        raise not_known
    try:
        return import_module(name)
    except (Exception, SystemExit) as error:
        is_absent = isinstance(error, ModuleNotFoundError) and f"{name}.".startswith(
            f"{error.name}."
        )
        if is_absent and name not in _KNOWN:
            raise not_known from None
        reason = printable(str(error).partition("\n")[0])
        raise InputError(f"the library {quoted(name)} cannot be imported: {reason}") from None
