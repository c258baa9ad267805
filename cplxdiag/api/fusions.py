"""What `fusions=True` does to a call."""

from collections.abc import Sequence

from cplxdiag.api.options import Options, models_from
from cplxdiag.backends.backend import Role
from cplxdiag.backends.models import Model
from cplxdiag.diagnose.fusions.search import (
    FusionSearch,
    best_and_worst,
    distinct_results,
    fitted,
    fusable,
)
from cplxdiag.diagnose.results import emulated, results_of
from cplxdiag.errors import InputError
from cplxdiag.formats.arrays import Array
from cplxdiag.inputs.printed import PrintedValue, printed_in_full
from cplxdiag.ops.setting import Setting

Rows = tuple[list[Model], list[FusionSearch]]


def case_rows(
    setting: Setting, options: Options, case: Sequence[complex], seen: PrintedValue | None
) -> Rows:
    """The chosen backends, with a variant for each other result."""
    models = models_from(setting, options, ["all"], setting.has_complex_alpha(case), unfused=True)
    live = [model for model in models if model.backend.live]
    wanted = [*filter(None, [seen]), *map(printed_in_full, results_of(setting, live, case))]

    def fits(value: complex) -> bool:
        return any(printed.covers(value) for printed in wanted)

    searches = [distinct_results(setting, model, case, fits) for model in _to_fuse(models, options)]
    return _with_variants(models, searches), searches


def array_rows(
    setting: Setting,
    options: Options,
    models: Sequence[Model],
    operands: Sequence[Array],
    observed: Array | None = None,
) -> Rows:
    """With the variants that fit observed or live results; or else with the best and the worst."""
    live = [model for model in models if model.backend.live]
    targets = [*([] if observed is None else [observed]), *emulated(setting, live, operands)]
    bases = _to_fuse(models, options)
    searches = [fitted(setting, model, operands, results) for results in targets for model in bases]
    searches = searches or [best_and_worst(setting, model, operands) for model in bases]
    return _with_variants(models, searches), searches


def _to_fuse(models: Sequence[Model], options: Options) -> list[Model]:
    """The user's own formulas alone, unless there are none or backends were named."""
    formulas = [model for model in models if not model.backend.live]
    own = [model for model in formulas if model.backend.role is Role.YOURS]
    chosen = own if own and not options.get("backends") else formulas
    if not fusable(chosen):
        names = ", ".join(model.name for model in chosen) or "a --live library"
        raise InputError(
            f"--fusions needs a sum of an unfused product, and there is none in {names}."
        )
    return fusable(chosen)


def _with_variants(models: Sequence[Model], searches: Sequence[FusionSearch]) -> list[Model]:
    """Each formula's variants follow it."""
    variants = [(search.base.name, each.model) for search in searches for each in search.found]
    rows = (
        row
        for model in models
        for row in (model, *(variant for base, variant in variants if base == model.name))
    )
    return list({row.name: row for row in rows}.values())
