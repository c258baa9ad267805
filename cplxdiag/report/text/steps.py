"""Each formula's steps on one case, for people."""

import math

from cplxdiag.diagnose.case import Case, Outcome
from cplxdiag.diagnose.exact_steps import step_text
from cplxdiag.emit.plain import plain_text
from cplxdiag.formats.floats import Format
from cplxdiag.reference.status import Status
from cplxdiag.report.text.document import Document, Grid, Heading, Paragraph, Row, Styled, Words
from cplxdiag.report.wording.phrases import listed, marked

_EVENT_STYLES = {"exact": "dim", "rounded": "", "inherited": "dim"}


def steps_document(case: Case) -> Document:
    alike: dict[object, list[Outcome]] = {}
    for outcome in case.outcomes:
        if outcome.steps:
            key = tuple((step.name, step.expression, repr(step.value)) for step in outcome.steps)
            alike.setdefault(key, []).append(outcome)
    document: Document = []
    for outcomes in alike.values():
        names = [marked(outcome.model.backend, case.setting.op.name) for outcome in outcomes]
        document += [
            Heading(f"Steps of {listed(names)}"),
            _steps(outcomes[0]),
            _verdict(outcomes[0]),
        ]
    return document


def _steps(outcome: Outcome) -> Grid:
    rows = []
    for step in outcome.steps or ():
        style = "bold red" if step.blamed else _EVENT_STYLES.get(step.event, "yellow")
        precision = step.type.precision if isinstance(step.type, Format) else step.type.bits
        digits = math.ceil(precision * math.log10(2)) + 1
        source = f"  ({step.source})" if step.source else ""
        cells: list[Words] = [
            f"{step.name} = {step.expression}{source}",
            plain_text(step.value, step.type),
        ]
        cells.append(cells[1] if step.exact == step.value else step_text(step.exact, digits))
        cells.append(Styled(step.event + " <==" * step.blamed, style))
        rows.append(Row(cells))
    return Grid(("step", "computed", "exact", "event"), "~>><", rows)


def _verdict(outcome: Outcome) -> Paragraph:
    if outcome.cause:
        return Paragraph(outcome.cause.sentence, "bold")
    status = outcome.score.status
    if status is Status.UNSPECIFIED:
        return Paragraph("No standard defines this result, so it is not scored.")
    if status.is_failure:
        return Paragraph(f"The result is {status.label}, but no single step is to blame.", "bold")
    faults = [
        f"{step.event} in {step.name}"
        for step in outcome.steps or ()
        if step.event not in _EVENT_STYLES
    ]
    if faults:
        harmless = "correct" if status is Status.CORRECT else "off only by ordinary rounding"
        return Paragraph(f"The result is {harmless}, in spite of {listed(faults)}.")
    return Paragraph("Nothing went wrong beyond ordinary rounding.")
