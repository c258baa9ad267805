"""Which formulas give one observed value. The likelier kinds of explanation are tried first."""

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from cplxdiag.backends.backend import Backend
from cplxdiag.backends.models import Model, trace
from cplxdiag.backends.registry import BACKENDS, OLD_RELEASES, older_releases, usable
from cplxdiag.backends.releases import bare_name
from cplxdiag.diagnose.matching import likeliest_first
from cplxdiag.diagnose.results import results_of
from cplxdiag.formats.arrays import as_arrays
from cplxdiag.graph.nodes import uses
from cplxdiag.graph.primitives import Primitive
from cplxdiag.inputs.printed import PrintedValue
from cplxdiag.ops.setting import Setting

if TYPE_CHECKING:
    from cplxdiag.diagnose.fusions.search import FusionSearch

_NEAREST_FORMULAS = 6


class Candidates(NamedTuple):
    # As given, or with the modes that had to be added.
    setting: Setting
    # Each formula that would print the value, with its result.
    results: list[tuple[Model, complex]]
    # For a near match: by how many floats in all the closest formula's library calls must differ.
    floats_moved: int = 0
    # For a match by fused products.
    fusions: Sequence["FusionSearch"] = ()


def candidates_for(
    seen: PrintedValue, setting: Setting, chosen: Sequence[Model], case: Sequence[complex]
) -> Candidates:
    attempts = _attempts(seen, setting, chosen, case)
    return next((found for found in attempts if found.results), Candidates(setting, []))


def _attempts(
    seen: PrintedValue, setting: Setting, chosen: Sequence[Model], case: Sequence[complex]
) -> Iterator[Candidates]:
    """Among the chosen backends, and then among all others: as they stand, near, with a mode."""

    def traced(backends: Sequence[Backend], mode: Setting) -> list[Model]:
        return [
            trace(each, mode) for each in usable(backends, mode, setting.has_complex_alpha(case))
        ]

    def older(backends: Sequence[Backend]) -> list[Model]:
        releases = (old for each in backends for old in older_releases(each))
        return traced([old for old in releases if old.name not in names], setting)

    own = [model.backend for model in chosen if not model.backend.live]
    names = {backend.name for backend in own}
    others = [backend for backend in BACKENDS.values() if backend.name not in names]
    widths = (setting, setting._replace(opmath=True)) if setting.fmt.wider else (setting,)
    modes = [each for width in widths for each in (width, width._replace(ftz=True))]
    tried: list[Model] = []
    for backends in (own, others):
        newest = chosen if backends is own else traced(backends, setting)
        models = [*newest, *older(backends)]
        yield _newest_of_each(_printing(seen, setting, models, case), names)
        models = [model for model in models if not model.backend.live]
        tried += models
        yield _newest_of_each(_near(seen, setting, models, case), names)
        for mode in dict.fromkeys(each for each in modes if each != setting):
            yield _printing(seen, mode, traced(backends, mode), case)
    yield _fused(seen, setting, tried, case)


def _printing(
    seen: PrintedValue, setting: Setting, models: Sequence[Model], case: Sequence[complex]
) -> Candidates:
    models = likeliest_first(models, setting)
    results = zip(models, results_of(setting, models, case), strict=True)
    covered = [(model, value) for model, value in results if seen.covers(value)]
    signed = [(model, value) for model, value in covered if _same_signs(value, seen.value)]
    return Candidates(setting, signed or covered)  # some printers drop the sign of a zero


def _newest_of_each(found: Candidates, chosen: set[str]) -> Candidates:
    """An older release says nothing new where the newest gives the value too."""
    names = {model.name for model, _ in found.results}
    telling = [
        (model, value)
        for model, value in found.results
        if model.name not in OLD_RELEASES.keys() - chosen or bare_name(model.name) not in names
    ]
    return found._replace(results=telling)


def _same_signs(first: complex, second: complex) -> bool:
    pairs = (first.real, second.real), (first.imag, second.imag)
    return all(math.isnan(a) or math.copysign(1, a) == math.copysign(1, b) for a, b in pairs)


def _near(
    seen: PrintedValue, setting: Setting, models: Sequence[Model], case: Sequence[complex]
) -> Candidates:
    calling = [
        model for model in likeliest_first(models, setting) if uses(model.formula, Primitive.CALL)
    ]
    if not calling:
        return Candidates(setting, [])
    from cplxdiag.diagnose.near import NOT_NEAR, floats_moved

    low, high = (
        np.array([complex(*ends)], setting.fmt.carrier.dtype)
        for ends in zip(seen.re, seen.im, strict=True)
    )
    operands, distinct = as_arrays(case, setting.fmt), {model.formula: model for model in calling}
    moved = {
        graph: int(floats_moved(setting, model, operands, low, high)[0])
        for graph, model in distinct.items()
    }
    near = [model for model in calling if moved[model.formula] != NOT_NEAR]
    fewest = min((moved[model.formula] for model in near), default=0)
    return Candidates(
        setting, list(zip(near, results_of(setting, near, case), strict=True)), fewest
    )


def _fused(
    seen: PrintedValue, setting: Setting, models: Sequence[Model], case: Sequence[complex]
) -> Candidates:
    """Variants of the user's formulas, and of those whose results are nearest to the value."""
    from cplxdiag.diagnose.fusions.search import distinct_results, fusable

    models = fusable(likeliest_first(models, setting))
    distances = {
        model.name: (not model.backend.arguments, _distance(value, seen.value))
        for model, value in zip(models, results_of(setting, models, case), strict=True)
    }
    searches = []
    for model in sorted(models, key=lambda model: distances[model.name])[:_NEAREST_FORMULAS]:
        search = distinct_results(setting, model, case, seen.covers)
        if fitting := [variant for variant in search.found if variant.reason == "fits"]:
            searches.append(search._replace(found=fitting[:1]))
    found = [variant.model for search in searches for variant in search.found]
    return _printing(seen, setting, found, case)._replace(fusions=searches)


def _distance(first: complex, second: complex) -> float:
    gap = abs(first.real - second.real) + abs(first.imag - second.imag)
    return gap if gap == gap else math.inf
