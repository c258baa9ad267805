"""Variants with fused products, and matches across C libraries, for people."""

from collections.abc import Sequence

from cplxdiag.diagnose.fusions.search import FusionSearch
from cplxdiag.diagnose.matching import Match
from cplxdiag.report.text.document import Document, Heading, Paragraph
from cplxdiag.report.wording.fusions import fused_text
from cplxdiag.report.wording.phrases import listed

# With more variants than this, the table names them, and their steps are a command away.
_MOST_DESCRIBED = 12

_REASONS = {
    "best": ", with the least mean error,",
    "worst": ", with the largest mean error,",
    "fits": " fits best. It",
    "differs": "",
}


def fusions_document(searches: Sequence[FusionSearch]) -> Document:
    if not searches:
        return []
    document: Document = [Heading("Fused products")]
    if sum(len(search.found) or 1 for search in searches) > _MOST_DESCRIBED:
        incomplete = [search.base.name for search in searches if not search.complete]
        summary = (
            "A row NAME+fmaN is NAME with some products fused. To see which, choose fewer "
            "backends with -b, or run `cplxdiag backends NAME+fmaN` with the same --op and --dtype."
        )
        return [
            *document,
            Paragraph(
                summary
                + f" The search was not complete for {listed(incomplete)}." * bool(incomplete)
            ),
        ]
    for search in searches:
        sentences = [
            f"{each.model.name}{_REASONS[each.reason]} {fused_text(each)}." for each in search.found
        ]
        document.append(Paragraph(" ".join([_scope(search), *sentences])))
    return document


def _scope(search: FusionSearch) -> str:
    count = (
        f"{search.variants:,}"
        if search.variants < 10**9
        else f"over 1e{len(str(search.variants)) - 1}"
    )
    text = f"{search.base.name} can be compiled in {count} ways"
    if search.results:
        results = f"{search.results:,} results" if search.results > 1 else "one result"
        text += f", which give {'at least ' * (not search.complete)}{results} here"
    elif not search.found:
        text += ", and no other way that was tried is worth showing"
    return (
        f"{text}."
        if search.complete
        else f"{text}. They are too many to try, so the search was not complete."
    )


def near_document(near: Sequence[Match], exact_share: float) -> Document:
    """Nothing, unless differences between C libraries explain more rows."""
    if not near or near[0].share <= exact_share:
        return []
    best = near[0]
    rows = round(best.rows / best.share)
    share = f"all {rows:,}" if best.share == 1 else f"{best.rows:,} of the {rows:,}"
    return [
        Paragraph(
            "If each call to the math library may differ in its last bits, as another platform's "
            f"does, {listed(best.names)} can give {share} rows that were tried."
        )
    ]
