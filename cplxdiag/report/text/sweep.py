"""A sweep, for people: the verdict, the evidence, and what to do."""

from enum import IntEnum

from cplxdiag.formats.digits import operand_text
from cplxdiag.inputs.ranges import Span
from cplxdiag.report.text.advice import assertion_document, obstacle_notes
from cplxdiag.report.text.against import against_document
from cplxdiag.report.text.cells import provenance_notes
from cplxdiag.report.text.document import Document, Heading, Paragraph, code
from cplxdiag.report.text.findings import findings_document
from cplxdiag.report.text.fusions import fusions_document
from cplxdiag.report.text.live import live_document
from cplxdiag.report.text.maps import map_document
from cplxdiag.report.text.standings import (
    ill_conditioned_note,
    legend,
    operands_note,
    proviso_note,
    standings_grid,
    twins_note,
)
from cplxdiag.report.text.sweep_detail import detail_document
from cplxdiag.report.text.terminal import fits_a_screen
from cplxdiag.report.wording.commands import replay
from cplxdiag.report.wording.phrases import some_of, title
from cplxdiag.report.wording.tolerance import span_text
from cplxdiag.report.wording.verdict import verdict_sentences
from cplxdiag.sweep.run import Sweep, exclusive_failures
from cplxdiag.sweep.verdict.verdict import Verdict, sweep_verdict


class Brevity(IntEnum):
    """With many formulas, one screen has room for less. Each level leaves out more."""

    FULL = 0
    ONE_CASE = 1
    FEWER_NOTES = 2
    NO_EQUAL_FORMULAS = 3


def sweep_document(sweep: Sweep, detail: bool = False) -> Document:
    if not sweep.against:
        return _on_their_own(sweep, detail)
    review = [Heading(_heading(sweep)), *against_document(sweep.plan, sweep.against, detail)]
    if detail:
        return [*review, *_on_their_own(sweep, detail)]
    return [*review, *map(Paragraph, sweep.notes), *_asked_for(sweep), _footer(sweep)]


def _on_their_own(sweep: Sweep, detail: bool) -> Document:
    """Each formula against the reference."""
    verdict = sweep_verdict(sweep)
    if detail:
        head, tail = _summary(sweep, verdict, Brevity.FULL)
        return [*head, *_asked_for(sweep), *tail, *detail_document(sweep, verdict)]
    footer = _footer(sweep)
    choices = (_summary(sweep, verdict, brevity) for brevity in Brevity)
    fitting = ((head, tail) for head, tail in choices if fits_a_screen([*head, *tail, footer]))
    head, tail = next(fitting, None) or _summary(sweep, verdict, Brevity.FULL)
    return [*head, *_asked_for(sweep), *tail, footer]


def _summary(sweep: Sweep, verdict: Verdict, brevity: Brevity) -> tuple[Document, Document]:
    """The verdict with its evidence, and then what to do."""
    head: Document = [
        Heading(_heading(sweep)),
        *map(Paragraph, _only_fails_answer(sweep)),
        Paragraph(" ".join(verdict_sentences(verdict))),
        *map(Paragraph, sweep.notes),
        standings_grid(verdict),
        *twins_note(verdict) * (brevity < Brevity.NO_EQUAL_FORMULAS),
        *legend(verdict),
        *operands_note(verdict, sweep.plan.domain) * (brevity < Brevity.FEWER_NOTES),
        *proviso_note(verdict),
        *obstacle_notes(verdict) * (brevity < Brevity.FEWER_NOTES),
        *ill_conditioned_note(verdict),
    ]
    most = 1 if brevity >= Brevity.ONE_CASE else None
    return head, assertion_document(verdict, most) + findings_document(verdict, most)


def _heading(sweep: Sweep) -> str:
    plan = sweep.plan
    samples = sum(r.samples for r in sweep.results if r.model is plan.models[0])
    text = f"{title(plan.setting)}: {samples:,} samples" + " and a search" * sweep.analyses.search
    for operand in plan.domain:
        if operand.fixed is not None:
            text += f", {operand.name} = {operand_text(operand.fixed, operand.fmt)}"
        elif operand.span != Span():
            text += f", {operand.name} within {span_text(operand.span, operand.fmt)}"
        text += f", {operand.name} real" * (operand.real and operand.fixed is None)
    return "PARTIAL, as it was interrupted. " * sweep.partial + text


def _footer(sweep: Sweep) -> Paragraph:
    basis = (
        "Maxima are proven: every input was tried."
        if sweep.proven
        else "Figures are observed, not proven."
    )
    notes = provenance_notes(sweep.plan.setting, sweep.plan.models)
    return Paragraph(" ".join([*notes, basis, "--detail prints more."]), "dim")


def _asked_for(sweep: Sweep) -> Document:
    """The sections that an option brings."""
    document = _only_fails(sweep) if sweep.analyses.only_fails else []
    document += fusions_document(sweep.fusions)
    for report in sweep.live_reports:
        document += live_document(sweep.plan.setting, report)
    return document + (map_document(sweep) if sweep.maps else [])


def _only_fails_answer(sweep: Sweep) -> list[str]:
    """What was asked comes before the general verdict, which may well praise that backend."""
    name = sweep.analyses.only_fails
    if not name or sweep.partial:
        return []
    if exclusive_failures(sweep):
        return [f"{name} alone fails in some cases, which follow the table."]
    return [f"No case was found in which {name} alone fails."]


def _only_fails(sweep: Sweep) -> Document:
    name, models = sweep.analyses.only_fails, sweep.plan.models
    backends = [model.backend for model in models]
    others = [model.name for model in models if model.name != name]
    commands = [
        replay(sweep.plan.setting, case.operands, backends, case.value)
        for case in exclusive_failures(sweep)
    ]
    found = code(*sorted(set(commands), key=lambda command: (len(command), command)))
    nothing = "The search was interrupted." if sweep.partial else "No such case was found."
    return [
        Heading(f"Where {name} fails and {some_of(others)} {'do' if others[1:] else 'does'} not"),
        found if commands else Paragraph(nothing),
    ]
