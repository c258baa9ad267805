"""Safe ranges and tolerances, for people."""

from cplxdiag.report.text.document import Document, Grid, Heading, Paragraph, Row, Styled, code
from cplxdiag.report.wording.commands import replay
from cplxdiag.report.wording.phrases import figure, marked
from cplxdiag.report.wording.tolerance import range_texts, tolerance_of
from cplxdiag.sweep.advice.ranges import RANGE_MARGIN, TOLERANCE_MARGIN
from cplxdiag.sweep.run import Sweep


def advice_document(sweep: Sweep) -> Document:
    plan, setting = sweep.plan, sweep.plan.setting
    rows, counterexamples = [], []
    for model in plan.models:
        if not (advice := sweep.advice.get(model.name)):
            continue
        name, span = marked(model.backend, setting.op.name), " ".join(range_texts(plan, advice))
        if advice.tolerance:
            arguments = tolerance_of(setting, advice.tolerance).arguments
            rows.append(Row([name, span, f"{figure(advice.largest_error)}u", arguments]))
        elif case := advice.counterexample:
            rows.append(Row([name, "none", "-", Styled("no tolerance helps", "bold red")]))
            counterexamples.append(replay(setting, case.operands, [model.backend], case.value))
    header = ("backend", "safe magnitudes of parts", "error", "tolerance there")
    document: Document = [Heading("Advice"), Grid(header, "<~>~", rows)]
    if counterexamples:
        document += [
            Paragraph("Even among the operands nearest to 1, these defy any tolerance:"),
            code(*counterexamples),
        ]
    factors = [advice.tolerance for advice in sweep.advice.values() if advice.tolerance]
    if not factors:
        return document

    loosest = tolerance_of(setting, max(factors))
    text = (
        f"No failure or overflow was seen in these ranges, which end {RANGE_MARGIN} binades short "
        f"of any trouble. Each tolerance is {TOLERANCE_MARGIN} times the largest error seen there. "
        f"{'With the loosest' if len(factors) > 1 else 'To paste'}:"
    )
    if loosest.scale:
        text = (
            "The whole result can cancel, so no rtol holds: "
            f"errors and failures are judged against the operands' scale. {text}"
        )
    lines = [
        line for call in loosest.calls().values() for line in call.split("; ", bool(loosest.scale))
    ]
    return [*document, Paragraph(text), code(*dict.fromkeys(lines))]
