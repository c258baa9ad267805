"""A backend in one release of its system: NAME@VERSION.

A bare name stands for the newest release that was recorded, and for all that have the same bits.
A release with other bits is an entry of its own in the catalogue.
"""

import re
from collections.abc import Mapping, Sequence

from cplxdiag.backends.backend import Backend
from cplxdiag.backends.operators import Operators
from cplxdiag.errors import InputError, quoted
from cplxdiag.formats.floats import Format
from cplxdiag.graph.rewrites import Formula


def older_release(
    newer: Backend,
    versions: tuple[str, ...],
    changed: Mapping[str, Formula | None],
    operators: Operators | None = None,
    gaps: Mapping[tuple[str, Format], str] = {},
) -> Backend:
    """The backend in these releases. `changed` has None for an op that they lack."""
    series = ".".join(versions[-1].split(".")[:2])
    formulas = {**newer.formulas, **changed}
    return newer._replace(
        name=f"{bare_name(newer.name)}@{series}",
        formulas={op: formula for op, formula in formulas.items() if formula},
        versions=versions,
        operators=operators,
        gaps=gaps,
    )


def bare_name(name: str) -> str:
    return name.partition("@")[0]


def version_key(version: str) -> tuple[int, ...]:
    return tuple(map(int, version.split(".")))


def release_named(name: str, releases: Sequence[Backend]) -> Backend:
    """The newest of the releases whose version starts as the name's does: 2.1 finds 2.1.2."""
    base, _, wanted = name.partition("@")
    wanted = re.sub(r"\+(cpu|cu\d+)$", "", wanted)  # the build, as torch.__version__ has it
    recorded = {version: backend for backend in releases for version in backend.versions}
    versions = sorted(recorded, key=version_key)
    fitting = [version for version in versions if f"{version}.".startswith(f"{wanted}.")]
    if not fitting:
        others = f"Choose from: {', '.join(versions)}." if versions else "It has no releases."
        raise InputError(f"{base} is not known in release {quoted(wanted)}. {others}")
    return recorded[fitting[-1]]._replace(name=name, versions=(fitting[-1],))
