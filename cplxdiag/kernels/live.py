"""A real library as one more backend."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from cplxdiag.backends.backend import Backend, Evidence, Role
from cplxdiag.errors import InputError
from cplxdiag.formats.arrays import Array, joined
from cplxdiag.formats.environment import Environment, callers_environment
from cplxdiag.formats.floats import Format
from cplxdiag.graph.functions import call
from cplxdiag.graph.values import Complex
from cplxdiag.kernels.libraries.library import Function
from cplxdiag.kernels.libraries.opening import Given, is_torch, opened
from cplxdiag.kernels.python import blaming, name_of
from cplxdiag.kernels.source.files import is_source
from cplxdiag.ops.setting import Setting


class LiveLibrary:
    """A library that is loaded once, and gives a backend for each op and dtype."""

    def __init__(self, given: Given, name: str, cflags: str | None) -> None:
        self.name, self._given = name, given
        self._flags = ("--cflags", cflags) if cflags and is_source(given) else ()
        # Loading a library may switch on flush-to-zero. That then holds for its rows alone.
        self._environment = callers_environment()
        with self._environment.entered():
            self.library = opened(given, cflags)

    def backend(self, setting: Setting) -> Backend:
        with self._environment.entered():
            function = self.library.function(setting)
        on_parts = partial(_on_parts, function, self._environment, setting.fmt)

        def formula(*operands: Complex) -> Complex:
            return Complex(*call(on_parts, [part for z in operands for part in z], 2))

        given, about = self._given, self.library.about
        return Backend(
            self.name,
            about,
            given if isinstance(given, str) else about,
            {setting.op.name: formula},
            Role.YOURS,
            Evidence.LIVE,
            assumption=self.library.note,
            live=True,
            arguments=("--live", given, *self._flags) if isinstance(given, str) else (),
        )


def live_libraries(libraries: Sequence[Given], cflags: str | None) -> list[LiveLibrary]:
    named = zip(libraries, live_names(libraries), strict=True)
    return [LiveLibrary(given, name, cflags) for given, name in named]


def live_backends(
    libraries: Sequence[Given], setting: Setting, cflags: str | None
) -> list[Backend]:
    return [library.backend(setting) for library in live_libraries(libraries, cflags)]


def live_names(libraries: Sequence[Given]) -> list[str]:
    """One library's row is `live`. Several are `live-numpy`, `live-torch-cuda` and so on."""
    if len(libraries) == 1:
        return ["live"]
    stems = [f"live-{_short_name(library)}" for library in libraries]
    return [
        stem if stems.count(stem) == 1 else f"{stem}-{position}"
        for position, stem in enumerate(stems, start=1)
    ]


def _short_name(library: Given) -> str:
    if not isinstance(library, str):
        return name_of(library)
    if library.endswith(".py"):
        library = Path(library).stem
    return re.sub(r"\W", "-", library if is_torch(library) else library.rpartition(":")[2])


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
