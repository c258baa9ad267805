"""All backends, and choosing among them."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from cplxdiag.backends import references, systems, torch_cpu, torch_gpu
from cplxdiag.backends.backend import Backend
from cplxdiag.backends.models import Model, obstacle, trace
from cplxdiag.errors import InputError, quoted, unknown
from cplxdiag.ops.setting import Setting

BACKENDS = {
    backend.name: backend
    for backend in (
        *references.DEFAULT_BACKENDS,
        *torch_cpu.BACKENDS,
        *torch_gpu.BACKENDS,
        *systems.BACKENDS,
        references.ACCURATE,
    )
}


def backend_named(name: str, own: Sequence[Backend] = ()) -> Backend:
    known = BACKENDS | {backend.name: backend for backend in own}
    if name not in known:
        raise unknown("backend", name, known)
    return known[name]


def split_names(choices: Iterable[str]) -> list[str]:
    return [name.strip() for choice in choices for name in choice.split(",") if name.strip()]


def usable(backends: Iterable[Backend], setting: Setting, complex_alpha: bool) -> list[Backend]:
    fitting = [backend for backend in backends if not obstacle(backend, setting)]
    return [backend for backend in fitting if not (backend.real_alpha_only and complex_alpha)]


def choose(
    setting: Setting,
    choices: Sequence[str] = (),
    own: Sequence[Backend] = (),
    complex_alpha: bool = False,
) -> list[Model]:
    """The backends named by names, comma lists, patterns or `all`, then the user's own.

    One that has no meaning in the setting is refused by name, and left out of a pattern.
    With no choice: those of the first four that have the op, or else all that have it.
    """
    possible = usable(BACKENDS.values(), setting, complex_alpha)
    if not (own or possible):
        raise InputError(obstacle(references.ZARCH, setting))
    chosen = (
        [] if choices else usable(references.DEFAULT_BACKENDS, setting, complex_alpha) or possible
    )
    for name in split_names(choices):
        if is_pattern(name):
            pattern = "*" if name == "all" else name
            found = [backend for backend in possible if fnmatchcase(backend.name, pattern)]
            if not found:
                case = f"{setting.op.name} in {setting.fmt.dtype}"
                raise InputError(f"no backend that matches {quoted(name)} has {case}.")
            chosen += found
        else:
            chosen.append(backend_named(name, own))
    distinct = {backend.name: backend for backend in (*chosen, *own)}
    if not distinct:
        raise InputError("--backend names no backend.")
    models = [trace(backend, setting) for backend in distinct.values()]
    for backend in distinct.values():
        if backend.real_alpha_only and complex_alpha:
            raise InputError(
                f"{backend.name} takes a real alpha only: "
                "it works on real views, which have no cross terms."
            )
    return models


def is_pattern(name: str) -> bool:
    return name == "all" or any(character in name for character in "*?[")
