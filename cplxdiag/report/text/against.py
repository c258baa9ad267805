"""Rows judged against another, for a reviewer: the verdict, its evidence, and a tolerance."""

from cplxdiag.backends.models import Model
from cplxdiag.report.text.document import (
    Document,
    Grid,
    Paragraph,
    Row,
    Styled,
    Verbatim,
    Words,
    code,
)
from cplxdiag.report.wording.against import pair_replay, regression_text, row_label, verdict_text
from cplxdiag.report.wording.assertions import assertions, tolerance_override
from cplxdiag.report.wording.phrases import figure, listed, percent
from cplxdiag.report.wording.tolerance import OBSTACLES, caveats, range_texts
from cplxdiag.sweep.against.comparison import Comparison, Judgement
from cplxdiag.sweep.against.counts import Counts
from cplxdiag.sweep.against.regressions import Regression
from cplxdiag.sweep.plan import Plan

_HEADER = ("same", "better", "worse", "mended", "new failures", "apart")
_LEGEND = (
    "Same means no nearer to the exact result and no further. Apart is the largest difference "
    "where neither fails."
)


def against_document(plan: Plan, comparison: Comparison, detail: bool) -> Document:
    """Of several formulas, each gets a row. A single one gets a row for each distribution."""
    twins: dict[object, list[Model]] = {}
    for model in plan.models:
        if model.name in comparison.judgements:
            twins.setdefault(model.formula, []).append(model)
    judged = [(first, comparison.judgements[first.name]) for first, *_ in twins.values()]

    document: Document = []
    for first, *others in twins.values():
        names = listed([row_label(other, plan.models) for other in others])
        also = f" The same holds for {names}." * bool(others)
        document.append(Paragraph(verdict_text(plan, comparison, first) + also))
    is_long = detail or len(judged) == 1
    rows = [row for new, judgement in judged for row in _rows(plan, new, judgement, is_long)]
    document += [Grid(("", *_HEADER), "<>>>>>>", rows), Paragraph(_LEGEND, "dim")]

    lines: list[list[Words]] = []
    for new, judgement in judged:
        for case in judgement.cases if detail else _telling(judgement)[: 2 if is_long else 1]:
            caption = f"# {row_label(new, plan.models)} {regression_text(case)}"
            command = pair_replay(plan, new, comparison.old, case.new.operands)
            lines += [[Styled(caption, "dim")], [command]]
    if lines:
        document += [Paragraph("The worst regressions:"), Verbatim(lines)]
    for new, judgement in judged:
        document += _tolerance(plan, new, comparison.old, judgement, is_long)
    return document


def _rows(plan: Plan, new: Model, judgement: Judgement, by_distribution: bool) -> list[Row]:
    rows = [Row([row_label(new, plan.models), *_cells(judgement.total)])]
    if by_distribution and len(judgement.counts) > 1:
        rows += [Row([f"  {name}", *_cells(counts)]) for name, counts in judgement.counts.items()]
    return rows


def _cells(counts: Counts) -> list[Words]:
    return [
        *(percent(n, counts.samples) for n in (counts.same, counts.better, counts.worse)),
        Styled(f"{counts.fixed_failures:,}", "green" * bool(counts.fixed_failures)),
        Styled(f"{counts.new_failures:,}", "bold red" * bool(counts.new_failures)),
        f"{figure(counts.max_difference_u)}u",
    ]


def _telling(judgement: Judgement) -> list[Regression]:
    """A new failure, from the most ordinary operands that have one; then the largest growth."""
    failures = [case for case in judgement.cases if case.is_new_failure]
    growths = [case for case in judgement.cases if not case.is_new_failure]
    # Far out, errors grow on their way to a failure, which would say the same thing twice.
    grown = growths[:1] if failures else sorted(growths, key=lambda case: -case.growth)[:1]
    return failures[:1] + grown


def _tolerance(plan: Plan, new: Model, old: Model, judgement: Judgement, full: bool) -> Document:
    if not (advice := judgement.advice):
        return []
    actual, expected = (row_label(model, plan.models) for model in (new, old))
    if not (tolerance := advice.tolerance):
        assert advice.obstacle
        text = f"For comparing {actual} with {expected}, {OBSTACLES[advice.obstacle]}"
        if case := advice.counterexample:
            return [Paragraph(f"{text}:"), code(pair_replay(plan, new, old, case.operands))]
        return [Paragraph(f"{text}.")]
    where = f"on parts within {' '.join(range_texts(plan, advice))}"
    purpose = f"To test {actual} with {expected} as expected, {where}:"
    lines = assertions(plan.setting.op, tolerance, note=False)["torch"].split("\n")
    if override := tolerance_override(plan, advice):
        lines = [*lines, override] if full or not plan.setting.op.scale else lines
    return [Paragraph(" ".join([*caveats(tolerance) * full, purpose])), code(*lines)]
