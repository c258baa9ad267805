"""A real library as one more backend."""

import re
from collections.abc import Sequence
from functools import partial

import numpy as np

from cplxdiag.backends.backend import Backend, Evidence, Role
from cplxdiag.errors import InputError, unknown
from cplxdiag.formats.arrays import Array, joined
from cplxdiag.formats.environment import Environment, callers_environment
from cplxdiag.formats.floats import Format
from cplxdiag.graph.functions import call
from cplxdiag.graph.values import Complex
from cplxdiag.kernels.libraries import Function, numpy_function, torch_function
from cplxdiag.kernels.python import blaming, check_arity, load_function, name_of
from cplxdiag.kernels.source.files import is_source, language_of
from cplxdiag.ops.setting import Setting

# A library's name, FILE:NAME, or a function on arrays.
Library = str | Function


def live_backends(
    libraries: Sequence[Library], setting: Setting, cflags: str | None
) -> list[Backend]:
    return list(map(partial(_live_backend, setting, cflags), libraries, live_names(libraries)))


def live_names(libraries: Sequence[Library]) -> list[str]:
    """One library's row is `live`. Several are `live-numpy`, `live-torch-cuda` and so on."""
    if len(libraries) == 1:
        return ["live"]
    stems = [f"live-{_short_name(library)}" for library in libraries]
    return [
        stem if stems.count(stem) == 1 else f"{stem}-{position}"
        for position, stem in enumerate(stems, start=1)
    ]


def _short_name(library: Library) -> str:
    if not isinstance(library, str):
        return name_of(library)
    name = library if _is_torch(library) else library.rpartition(":")[2]
    return re.sub(r"\W", "-", name)


def _is_torch(library: str) -> bool:
    return library.partition(":")[0] == "torch"


def _live_backend(setting: Setting, cflags: str | None, library: Library, name: str) -> Backend:
    # Loading a library may switch on flush-to-zero. That then holds for this row alone.
    environment = callers_environment()
    with environment.entered():
        function, about = _loaded(library, setting, cflags)
    on_parts = partial(_on_parts, function, environment, setting.fmt)
    flags = ("--cflags", cflags) if cflags and is_source(library) else ()

    def formula(*operands: Complex) -> Complex:
        return Complex(*call(on_parts, [part for z in operands for part in z], 2))

    return Backend(
        name,
        about,
        library if isinstance(library, str) else about,
        {setting.op.name: formula},
        Role.YOURS,
        Evidence.LIVE,
        live=True,
        arguments=("--live", library, *flags) if isinstance(library, str) else (),
    )


def _loaded(library: Library, setting: Setting, cflags: str | None) -> tuple[Function, str]:
    if not isinstance(library, str):
        function = library
    elif library == "numpy":
        return numpy_function(setting)
    elif _is_torch(library):
        return torch_function(setting, library.partition(":")[2] or "cpu")
    elif language_of(library):
        from cplxdiag.kernels.source.native import native_function

        return native_function(library, setting, cflags)
    elif ":" in library or library.endswith(".py"):
        function = load_function(library)
    else:
        known = ("numpy", "torch", "torch:cuda", "torch:mps", "FILE:NAME")
        raise unknown("library", library, known)
    check_arity(function, "the live function", setting.op)
    return function, "your function"


def _on_parts(
    function: Function, environment: Environment, fmt: Format, *parts: Array
) -> tuple[Array, Array]:
    operands = [joined(re, im) for re, im in zip(parts[::2], parts[1::2], strict=True)]
    # Samples overflow on purpose, so np.seterr must not stop the function.
    with blaming(function), environment.entered(), np.errstate(all="ignore"):
        result = np.asarray(function(*operands))
    if result.shape != parts[0].shape or result.dtype.kind not in "fc":
        raise InputError(
            "the live function must return one number for each element: "
            f"for shape {parts[0].shape} it gave {result.dtype} of shape {result.shape}"
        )
    real, imag = (
        part.astype(fmt.part_dtype).astype(fmt.carrier.part_dtype)
        for part in (result.real, result.imag)
    )
    return real, imag
