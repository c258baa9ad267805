"""Variants with fused products, for programs."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from cplxdiag.report.json.values import Json

if TYPE_CHECKING:
    from cplxdiag.diagnose.fusions.search import FusionSearch


def fusions_json(searches: Sequence["FusionSearch"]) -> list[Json]:
    return [
        {
            "backend": search.base.name,
            # JSON readers hold no whole number beyond a double's digits.
            "ways": search.variants if search.variants < 2**53 else str(search.variants),
            "complete": search.complete,
            "distinct_results": search.results,
            "variants": [
                {
                    "backend": variant.model.name,
                    "reason": variant.reason,
                    "fused": [{"product": text, "step": step} for text, step in variant.products],
                }
                for variant in search.found
            ],
        }
        for search in searches
    ]
