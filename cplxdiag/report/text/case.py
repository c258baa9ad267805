"""One case, for people."""

from collections.abc import Iterator

from cplxdiag.diagnose.case import Case, exact_parts, floats_apart
from cplxdiag.formats.digits import complex_text, real_hex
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
)
from cplxdiag.report.text.steps import steps_document
from cplxdiag.report.wording.phrases import about, error_figures, figure, listed, marked, title

_ERRORS = (f"ulp {BREAK}re", f"ulp {BREAK}im", "rel_u")


def case_document(case: Case, grouped: bool) -> Document:
    models = [outcome.model for outcome in case.outcomes]
    document: Document = [Heading(title(case.setting)), _givens(case)]
    document.append(_groups(case) if grouped else _each(case))
    if not grouped:
        op = case.setting.op.name
        document += [
            Paragraph(f"{model.name}: {about(model.backend, op)}", "dim") for model in models
        ]
    document += map(Paragraph, case.notes)
    document += footnotes(case.setting, models, case.operands)
    document += _live_notes(case)
    document += steps_document(case)
    if case.observation:
        from cplxdiag.report.text.observed import observed_document

        document += observed_document(case.observation)
    return document + _older_value_note(case)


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
        sign = (
            "either sign is right" if any(exact.open_sign) else Styled(_hex(case.reference), "dim")
        )
        rows.append(Row(["reference", value_text(case.reference, fmt), sign]))
    return Grid((), "<<<", rows)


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
        cause = (
            [Styled(outcome.cause.short, status_style(status).removeprefix("bold "))]
            if outcome.cause
            else []
        )
        rows.append(Row([*cells, status_text(status)], cause))
    return Grid(("backend", "value", *_ERRORS, "status"), "<<>>><", rows)


def _groups(case: Case) -> Grid:
    fmt, groups = case.setting.fmt, case.groups()
    rows = []
    for group in groups:
        by_cause: dict[str, list[str]] = {}
        for outcome in group:
            cause = f" ({outcome.cause.short})" if outcome.cause else ""
            by_cause.setdefault(cause, []).append(
                marked(outcome.model.backend, case.setting.op.name)
            )
        value, score = group[0].value, group[0].score
        apart = ",".join(
            "-" if n is None else figure(n) for n in floats_apart(value, groups[0][0].value, fmt)
        )
        cells: list[Words] = [Styled(value_text(value, fmt), "bold"), *error_figures(score)]
        cells += ["" if group is groups[0] else apart, status_text(score.status)]
        rows.append(Row(cells, [", ".join(names) + cause for cause, names in by_cause.items()]))
    return Grid(("value, backends", *_ERRORS, f"floats {BREAK}apart", "status"), "<>>>><", rows)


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
