"""The catalogue."""

from collections.abc import Sequence
from typing import Unpack

from cplxdiag.api.options import (
    Code,
    FormulaModes,
    Options,
    check_keywords,
    own_backends,
    setting_from,
)
from cplxdiag.backends.backend import Backend
from cplxdiag.backends.models import obstacle
from cplxdiag.backends.registry import BACKENDS, backend_named
from cplxdiag.diagnose.description import Catalogue, Description, recipe
from cplxdiag.errors import InputError
from cplxdiag.formats.environment import default_environment
from cplxdiag.formats.floats import BINARY64
from cplxdiag.ops.registry import op_named

__all__ = ["describe_backend", "list_backends"]


@default_environment()
def list_backends(
    op: str | None = None, formulas: Sequence[Code] = (), **modes: Unpack[FormulaModes]
) -> Catalogue:
    """All backends, each with its first formula; or those that have an op, with that one."""
    check_keywords(modes, FormulaModes)
    entries = []
    for backend in (*BACKENDS.values(), *_own(op, formulas, modes)):
        setting = setting_from(op or next(iter(backend.formulas)), modes, BINARY64)
        if not obstacle(backend, setting):
            entries.append(Description(backend, [recipe(backend, setting)]))
    return Catalogue(op and op_named(op).name, entries)


@default_environment()
def describe_backend(
    name: str, op: str | None = None, formulas: Sequence[Code] = (), **modes: Unpack[FormulaModes]
) -> Description:
    """One backend, with the steps of one op's formula or of all."""
    check_keywords(modes, FormulaModes)
    backend = backend_named(name, _own(op, formulas, modes))
    settings = [setting_from(each, modes, BINARY64) for each in ([op] if op else backend.formulas)]
    possible = [setting for setting in settings if not obstacle(backend, setting)]
    if not possible:
        raise InputError(obstacle(backend, settings[0]))
    return Description(backend, [recipe(backend, setting) for setting in possible])


def _own(op: str | None, formulas: Sequence[Code], modes: FormulaModes) -> list[Backend]:
    options = Options(formulas=formulas, target=modes.get("target"), cflags=modes.get("cflags"))
    return own_backends(setting_from(op or "div", modes, BINARY64), options)
