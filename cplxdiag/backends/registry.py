"""All backends, and choosing among them."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from cplxdiag.backends.backend import Backend
from cplxdiag.backends.models import Model, obstacle, trace
from cplxdiag.backends.systems import CATALOGUE
from cplxdiag.backends.variants import split_variant, variant_of
from cplxdiag.errors import InputError, quoted, unknown
from cplxdiag.ops.setting import Setting

# What is shown when no backend is named.
DEFAULT_NAMES = ("zarch", "vsx", "default", "metal")
# Those four are not what evaluates anyone's expression.
_EXPRESSION_NAMES = ("numpy", "torch-avx2", "cpython", "gcc")

_BY_NAME = {backend.name: backend for backend in CATALOGUE}
BACKENDS = {name: _BY_NAME[name] for name in (*DEFAULT_NAMES, *_BY_NAME)}


def backend_named(name: str, own: Sequence[Backend] = ()) -> Backend:
    known = BACKENDS | {backend.name: backend for backend in own}
    if name in known:
        return known[name]
    base, number = split_variant(name)
    if base not in known:
        raise unknown("backend", base, known)
    return variant_of(known[base], number)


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
    With no choice: those of the default four that have the op, or else all that have it.
    """
    possible = usable(BACKENDS.values(), setting, complex_alpha)
    if not (own or possible):
        raise InputError(obstacle(BACKENDS[DEFAULT_NAMES[0]], setting))
    chosen = []
    if not choices:
        defaults = _EXPRESSION_NAMES if setting.op.is_expression else DEFAULT_NAMES
        chosen = usable(map(backend_named, defaults), setting, complex_alpha) or possible
    for name in split_names(choices):
        if name == "all":
            chosen += possible
        elif any(character in name for character in "*?["):
            found = [backend for backend in possible if fnmatchcase(backend.name, name)]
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
