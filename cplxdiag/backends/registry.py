"""All backends, and choosing among them."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from cplxdiag.backends.backend import Backend, Role
from cplxdiag.backends.models import Model, obstacle, trace
from cplxdiag.backends.releases import bare_name, release_named, version_key
from cplxdiag.backends.systems import CATALOGUE
from cplxdiag.backends.variants import split_variant, variant_of
from cplxdiag.errors import InputError, quoted, unknown
from cplxdiag.ops.setting import Setting

# What is shown when no backend is named.
DEFAULT_NAMES = ("zarch", "vsx", "default", "metal")
# Those four are not what evaluates anyone's expression.
_EXPRESSION_NAMES = ("numpy", "torch-avx2", "cpython", "gcc")

_BY_NAME = {backend.name: backend for backend in CATALOGUE}
# Each backend in its newest release, and then the older releases that have other bits.
BACKENDS = {name: _BY_NAME[name] for name in (*DEFAULT_NAMES, *_BY_NAME) if "@" not in name}
OLD_RELEASES = {name: backend for name, backend in _BY_NAME.items() if "@" in name}


def releases_of(name: str) -> list[Backend]:
    """The catalogue's entries for a backend, from its oldest release to its newest."""
    entries = [backend for backend in CATALOGUE if bare_name(backend.name) == bare_name(name)]
    return sorted(entries, key=lambda backend: [*map(version_key, backend.versions)])


def older_releases(backend: Backend) -> list[Backend]:
    """Oldest first. Only a backend of the catalogue, under its bare name, has any."""
    others = [entry for entry in releases_of(backend.name) if entry is not backend]
    return others if backend is BACKENDS.get(backend.name) else []


def backend_named(name: str, own: Sequence[Backend] = ()) -> Backend:
    known = _BY_NAME | {backend.name: backend for backend in own}
    if name in known:
        return known[name]
    # A second formula of one name is called my-NAME, but in a replay it may be the only one.
    if renamed := [backend for backend in own if name.endswith(f"my-{backend.name}")]:
        return renamed[0]
    base, number = split_variant(name)
    if number:
        return variant_of(backend_named(base, own), number)
    if bare_name(name) not in BACKENDS:
        raise unknown("backend", bare_name(name), [*BACKENDS, *(backend.name for backend in own)])
    return release_named(name, releases_of(name))


def split_names(choices: Iterable[str]) -> list[str]:
    return [name.strip() for choice in choices for name in choice.split(",") if name.strip()]


def usable(backends: Iterable[Backend], setting: Setting, complex_alpha: bool) -> list[Backend]:
    fitting = [backend for backend in backends if not obstacle(backend, setting)]
    return [backend for backend in fitting if not (backend.real_alpha_only and complex_alpha)]


def _defaults(setting: Setting, possible: Sequence[Backend]) -> list[Backend]:
    """The default four if they all have the op, and else the kernels that ship."""
    by_name = {backend.name: backend for backend in possible}
    if setting.op.is_expression:
        chosen = [by_name[name] for name in _EXPRESSION_NAMES if name in by_name]
    elif by_name.keys() >= {*DEFAULT_NAMES}:
        chosen = [by_name[name] for name in DEFAULT_NAMES]
    else:
        chosen = [each for each in possible if each.role_of(setting.op.name) is Role.SHIPPED]
    return chosen or [*possible]


def choose(
    setting: Setting,
    choices: Sequence[str] = (),
    own: Sequence[Backend] = (),
    complex_alpha: bool = False,
) -> list[Model]:
    """The backends named by names, comma lists, patterns or `all`, then the user's own.

    One that has no meaning in the setting is refused by name, and left out of a pattern.
    A pattern finds old releases only if it has an @.
    """
    possible = usable(BACKENDS.values(), setting, complex_alpha)
    if not (own or possible):
        raise InputError(obstacle(BACKENDS[DEFAULT_NAMES[0]], setting))
    chosen = [] if choices else _defaults(setting, possible)
    for name in split_names(choices):
        if name == "all":
            chosen += possible
        elif any(character in name for character in "*?["):
            old = usable(OLD_RELEASES.values(), setting, complex_alpha) if "@" in name else []
            found = [backend for backend in (*possible, *old) if fnmatchcase(backend.name, name)]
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
