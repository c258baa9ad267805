"""One case, for people."""

from collections.abc import Iterator

from cplxdiag.backends.backend import Backend, Role
from cplxdiag.diagnose.case import Case, Outcome, exact_parts, floats_apart
from cplxdiag.diagnose.remedy import remedies
from cplxdiag.formats.digits import complex_text, real_hex
from cplxdiag.reference.conditioning import is_ill_conditioned
from cplxdiag.report.text.cells import footnotes, status_style, status_text, two_parts, value_text
from cplxdiag.report.text.document import (
    BREAK,
    Document,
    Grid,
    Heading,
    Paragraph,
    Row,
    Styled,
    Words,
    code,
)
from cplxdiag.report.text.steps import steps_document
from cplxdiag.report.wording.case import case_sentences
from cplxdiag.report.wording.phrases import (
    about,
    by_system,
    error_figures,
    figure,
    listed,
    marked,
    title,
)
from cplxdiag.report.wording.remedy import emit_command, remedy_text

_ERRORS = (f"ulp {BREAK}re", f"ulp {BREAK}im", "rel_u")
_OPEN_SIGNS = {
    (True, False): "the real part may have either sign",
    (False, True): "the imaginary part may have either sign",
    (True, True): "both parts may have either sign",
}


def case_document(case: Case, grouped: bool) -> Document:
    models, op = [outcome.model for outcome in case.outcomes], case.setting.op.name
    document: Document = [Heading(title(case.setting))]
    if case.observation:
        from cplxdiag.report.text.observed import observed_document

        document += observed_document(case.observation)
    document += [
        Paragraph(" ".join(case_sentences(case))),
        *map(Paragraph, case.notes),
        _givens(case),
    ]
    document.append(_groups(case) if grouped else _each(case))
    if not grouped:
        document += [Paragraph(f"{m.name}: {about(m.backend, op)}", "dim") for m in models]
    document += footnotes(case.setting, models, [outcome.notes for outcome in case.outcomes])
    document += [*_live_notes(case), *_older_value_note(case), *steps_document(case)]
    if case.fusions:
        from cplxdiag.report.text.fusions import fusions_document

        document += fusions_document(case.fusions)
    return document + _what_to_do(case)


def _what_to_do(case: Case) -> Document:
    failing = [outcome.model for outcome in case.outcomes if outcome.is_avoidable_failure]
    if not (failing or _observed_fails(case)):
        return []
    # Its cost is set beside the remedy's: that of the user's own code first.
    found = remedies(case, max(failing, key=lambda m: m.backend.role is Role.YOURS, default=None))
    if not found:
        return [Paragraph("No formula in the catalogue gets this case right.")]
    commands = [emit_command(case.setting, remedy) for remedy in found]
    return [Paragraph(remedy_text(found, "this case")), code(*commands)]


def _observed_fails(case: Case) -> bool:
    seen = case.observation
    if not (seen and seen.status and seen.status.is_failure):
        return False
    reference = case.reference
    return not is_ill_conditioned(case.setting, case.operands, reference, seen.value, seen.status)


def _givens(case: Case) -> Grid:
    fmt, exact = case.setting.fmt, case.exact
    rows = [
        Row([name, value_text(z, own), Styled(_hex(z), "dim")])
        for z, (name, own) in zip(case.operands, case.setting.operand_formats.items(), strict=True)
    ]
    if exact is None:
        rows.append(Row(["reference", "none", "no standard defines this result"]))
    elif exact.class_only:
        rows.append(Row(["reference", value_text(case.reference, fmt), "class only (C's Annex G)"]))
    else:
        rows.append(Row(["exact", two_parts(*exact_parts(exact, fmt)), ""]))
        sign = _OPEN_SIGNS.get(exact.open_sign) or Styled(_hex(case.reference), "dim")
        rows.append(Row(["reference", value_text(case.reference, fmt), sign]))
    return Grid((), "<<~" if exact and any(exact.open_sign) else "<<<", rows)


def _hex(value: complex) -> str:
    return two_parts(real_hex(value.real), real_hex(value.imag))


def _each(case: Case) -> Grid:
    rows = []
    for outcome in case.outcomes:
        name, status = marked(outcome.model.backend, case.setting.op.name), outcome.score.status
        cells: list[Words] = [
            name,
            value_text(outcome.value, case.setting.fmt),
            *error_figures(outcome.score),
        ]
        style = "cyan" if outcome.ill_conditioned else status_style(status).removeprefix("bold ")
        cause = [Styled(text, style) for text in filter(None, [_cause(outcome)])]
        rows.append(Row([*cells, _status(outcome)], cause))
    return Grid(("backend", "value", *_ERRORS, "status"), "<<>>><", rows)


def _groups(case: Case) -> Grid:
    fmt, groups = case.setting.fmt, case.groups()
    rows = []
    for group in groups:
        by_cause: dict[str, list[Backend]] = {}
        for outcome in group:
            by_cause.setdefault(_cause(outcome), []).append(outcome.model.backend)
        lines = [
            by_system(backends, case.setting.op.name) + f" ({cause})" * bool(cause)
            for cause, backends in by_cause.items()
        ]
        value, score = group[0].value, group[0].score
        apart = ",".join(
            "-" if n is None else figure(n) for n in floats_apart(value, groups[0][0].value, fmt)
        )
        cells: list[Words] = [Styled(value_text(value, fmt), "bold"), *error_figures(score)]
        cells += ["" if group is groups[0] else apart, _status(group[0])]
        rows.append(Row(cells, lines))
    return Grid(("value, backends", *_ERRORS, f"floats {BREAK}apart", "status"), "<>>>><", rows)


def _status(outcome: Outcome) -> Styled:
    status = status_text(outcome.score.status)
    return status._replace(style="cyan") if outcome.ill_conditioned else status


def _cause(outcome: Outcome) -> str:
    words = ["ill-conditioned"] * outcome.ill_conditioned
    return ": ".join(words + ([outcome.cause.short] if outcome.cause else []))


def _older_value_note(case: Case) -> Document:
    older, fmt = case.older_value(), case.setting.fmt
    if not older:
        return []
    return [
        Paragraph(
            f"{complex_text(older.value, fmt)} is a failure only by C23, which changed this "
            f"special value to {complex_text(case.reference, fmt)}. "
            f"{listed(older.kept_by)} {'have' if len(older.kept_by) > 1 else 'has'} "
            f"{complex_text(older.value, fmt)} here."
        )
    ]


def _live_notes(case: Case) -> Iterator[Paragraph]:
    flags = [f"--{mode}" for mode in case.setting.modes if mode != "scalar"]
    for group in case.groups():
        others = [outcome.model.name for outcome in group if not outcome.model.backend.live]
        found = (
            f"the same bits as {listed(others)}" if others else "other bits than any formula here"
        )
        unused = f" It is called as it is, without {listed(flags)}." if flags else ""
        for name in (outcome.model.name for outcome in group if outcome.model.backend.live):
            yield Paragraph(f"On an array of one element, {name} gives {found}.{unused}")
