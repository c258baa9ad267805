"""Which formula gave an array of results: as it stands, with another C library, or fused."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from cplxdiag.backends.models import Model, trace
from cplxdiag.backends.registry import older_releases, usable
from cplxdiag.diagnose.matching import Match, likeliest_first, ranked, ranked_matches
from cplxdiag.formats.arrays import Array, spread_rows
from cplxdiag.graph.nodes import uses
from cplxdiag.graph.primitives import Primitive
from cplxdiag.ops.setting import Setting

if TYPE_CHECKING:
    from cplxdiag.diagnose.fusions.search import FusionSearch

NEAR_ROWS = 256

_NEAREST_FORMULAS = 4


class Identification(NamedTuple):
    """Each ranking has the best first. The rest is tried only if no formula gives every result."""

    matches: list[Match]
    # On at most NEAR_ROWS rows, with the last bits of library calls free to differ.
    near: Sequence[Match] = ()
    fusions: Sequence["FusionSearch"] = ()


def identify(
    setting: Setting, models: Sequence[Model], operands: Sequence[Array], observed: Array
) -> Identification:
    """Variants are tried of the user's formulas, and of the nearest others."""
    models = likeliest_first(models, setting)
    matches = ranked_matches(setting, models, operands, observed)
    if not matches or matches[0].share == 1:
        return Identification(matches)

    from cplxdiag.diagnose.fusions.search import fitted, fusable

    older = (old for model in models for old in older_releases(model.backend))
    others = [
        trace(old, setting) for old in usable(older, setting, setting.has_complex_alpha(operands))
    ]
    shares = {name: match.share for match in matches for name in match.names}
    nearest = fusable(sorted(models, key=lambda model: -shares[model.name]))[:_NEAREST_FORMULAS]
    own = [model for model in models if model.backend.arguments]
    searches = [fitted(setting, model, operands, observed) for model in fusable([*own, *nearest])]
    others += [
        variant.model
        for search in searches
        for variant in search.found
        if variant.model.name not in shares
    ]

    better = [
        match
        for match in ranked_matches(setting, others, operands, observed)
        if match.rows > matches[0].rows
    ][:1]
    fitting = {name for match in better for name in match.names}
    shown = [
        search
        for search in searches
        if any(variant.model.name in fitting for variant in search.found)
    ]
    matches = better + matches
    near = _near(setting, models, operands, observed) if matches[0].share < 1 else []
    return Identification(matches, near, shown)


def _near(
    setting: Setting, models: Sequence[Model], operands: Sequence[Array], observed: Array
) -> list[Match]:
    from cplxdiag.diagnose.near import is_near

    calling = [model for model in models if uses(model.formula, Primitive.CALL)]
    rows = spread_rows(len(observed), NEAR_ROWS)
    counts = {
        graph: int(
            np.count_nonzero(is_near(setting, model, [z[rows] for z in operands], observed[rows]))
        )
        for graph, model in {model.formula: model for model in calling}.items()
    }
    return ranked({model.name: counts[model.formula] for model in calling}, len(rows))
