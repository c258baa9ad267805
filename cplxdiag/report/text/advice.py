"""Safe ranges and tolerances, for people."""

from cplxdiag.report.text.document import Document, Grid, Heading, Paragraph, Row, Styled, code
from cplxdiag.report.wording.assertions import assertions, tolerance_text
from cplxdiag.report.wording.commands import replay
from cplxdiag.report.wording.phrases import figure, marked
from cplxdiag.report.wording.tolerance import OBSTACLES, caveats, loosest, range_texts
from cplxdiag.sweep.advice.adviser import TOLERANCE_MARGIN
from cplxdiag.sweep.advice.results import Obstacle
from cplxdiag.sweep.run import Sweep


def advice_document(sweep: Sweep) -> Document:
    plan, setting = sweep.plan, sweep.plan.setting
    rows, counterexamples = [], []
    for model in plan.models:
        if not (advice := sweep.advice.get(model.name)):
            continue
        name, span = marked(model.backend, setting.op.name), " ".join(range_texts(plan, advice))
        if advice.tolerance:
            error = f"{figure(advice.largest_error)}u"
            rows.append(Row([name, span, error, tolerance_text(advice.tolerance)]))
        elif advice.obstacle:
            style = "bold red" if advice.counterexample else "yellow"
            rows.append(Row([name, "none", "-", Styled(OBSTACLES[advice.obstacle], style)]))
        if case := advice.counterexample:
            counterexamples.append(replay(setting, case.operands, [model.backend], case.value))
    header = ("backend", "safe magnitudes of parts", "error", "tolerance there")
    document: Document = [Heading("Advice"), Grid(header, "<~>~", rows)]
    if counterexamples:
        document += [
            Paragraph("Even among the operands nearest to 1, these defy any tolerance:"),
            code(*counterexamples),
        ]
    if any(advice.obstacle is Obstacle.AXES for advice in sweep.advice.values()):
        document.append(Paragraph("For advice off the axes, give a --range that starts above 0."))
    tolerances = [advice.tolerance for advice in sweep.advice.values() if advice.tolerance]
    if not tolerances:
        return document

    tolerance = loosest(tolerances)
    sentences = [
        f"Each tolerance is {TOLERANCE_MARGIN} times the largest error that samples, landmarks "
        "and a search showed in its range.",
        *caveats(tolerance),
        "With the loosest:" if len(set(tolerances)) > 1 else "To paste:",
    ]
    lines = [
        line for text in assertions(setting.op, tolerance).values() for line in text.split("\n")
    ]
    return [*document, Paragraph(" ".join(sentences)), code(*dict.fromkeys(lines))]
