"""Which products a variant fuses, in words."""

from cplxdiag.diagnose.fusions.search import Variant
from cplxdiag.report.wording.phrases import listed

_MOST_PRODUCTS = 12


def fused_text(variant: Variant) -> str:
    """Such as "fuses x.re * y.re in result.re, and x.im * y.re in result.im"."""
    by_step: dict[str, list[str]] = {}
    for product, step in variant.products[:_MOST_PRODUCTS]:
        by_step.setdefault(step, []).append(product)
    places = [f"{listed(products)} in {step}" for step, products in by_step.items()]
    if more := len(variant.products[_MOST_PRODUCTS:]):
        places.append(f"{more:,} more")
    return f"fuses {'; '.join(places)}"
