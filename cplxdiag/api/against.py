"""Which rows a sweep with `against` has, and which of them is the old one."""

from collections.abc import Sequence
from pathlib import PurePath

from cplxdiag.backends.models import Model, trace
from cplxdiag.backends.registry import backend_named
from cplxdiag.errors import InputError
from cplxdiag.ops.setting import Setting


def own_rows_only(models: Sequence[Model], against: str, fusions: bool) -> list[Model]:
    """With no -b, a user who brings code wants that judged, and not the default backends too."""
    own = [model for model in models if model.backend.arguments or model.backend.live]
    has_subject = any(fusions or not _is_called(model, against) for model in own)
    return own if has_subject else list(models)


def with_old_row(
    setting: Setting, models: Sequence[Model], against: str
) -> tuple[list[Model], Model]:
    """The rows, with the old one among them, and that one. A backend is added if need be."""
    named = [model for model in models if model.name == against]
    named = named or [model for model in models if _is_called(model, against)]
    if len(named) > 1:
        names = " or ".join(model.name for model in named)
        raise InputError(f"--against takes one row, but several come from there. Say {names}.")
    if not named and ":" in against:
        raise InputError("--against names a row, so give that code to --formula or --live too.")
    own = [model.backend for model in models]
    old = named[0] if named else trace(backend_named(against, own), setting)
    if all(model.name == old.name for model in models):
        raise InputError(f"--against needs another row to judge against {old.name}.")
    is_there = any(model.name == old.name for model in models)
    return [old] * (not is_there) + list(models), old


def _is_called(model: Model, name: str) -> bool:
    """By its own name, by the text that --formula or --live was given, or by that text's file.

    The folder may be left out.
    """
    given = model.backend.arguments[1:2] if "+fma" not in model.name else ()
    whole = [*given, *(text.rpartition(":")[0] or text for text in given)]
    return name in (model.name, *whole, *(PurePath(text).name for text in whole))
