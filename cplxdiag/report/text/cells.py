"""Styled values and footnotes that several reports share."""

import math
from collections.abc import Sequence

from cplxdiag.backends.backend import Role
from cplxdiag.backends.models import Model
from cplxdiag.backends.registry import BACKENDS
from cplxdiag.formats.digits import join_parts, real_text
from cplxdiag.formats.floats import Format
from cplxdiag.ops.setting import Setting
from cplxdiag.reference.status import Status
from cplxdiag.report.text.document import BREAK, EIGHTHS, Paragraph, Styled
from cplxdiag.report.wording.phrases import listed, some_of

STARRED = "(*) Not checked against a real run."
_BAR_WIDTH = 8
_FEW = 8


def two_parts(re: str, im: str) -> str:
    return re + BREAK + join_parts("", im)


def value_text(value: complex, fmt: Format) -> str:
    return two_parts(real_text(value.real, fmt), real_text(value.imag, fmt))


def status_style(status: Status) -> str:
    if status.is_failure:
        return "bold red" if status.is_false else "bold yellow"
    return {Status.CORRECT: "green", Status.UNSPECIFIED: "dim"}.get(status, "")


def status_text(status: Status) -> Styled:
    return Styled(status.label, status_style(status))


def bar(share: float) -> Styled:
    """Any share above zero shows."""
    whole, eighths = divmod(math.ceil(share * _BAR_WIDTH * len(EIGHTHS)), len(EIGHTHS))
    return Styled(EIGHTHS[-1] * whole + EIGHTHS[eighths - 1] * bool(eighths), "red")


def footnotes(
    setting: Setting, models: Sequence[Model], on_case: Sequence[Sequence[str]] = ()
) -> list[Paragraph]:
    """Among many backends, a note on only some of them is left out, unless it is on this case."""
    notes: dict[str, list[str]] = {}
    on_any_case = [model.notes(setting) for model in models]
    for model, own in zip(models, on_case or on_any_case, strict=True):
        for note in own:
            notes.setdefault(note, []).append(model.name)
    lines, closing = [], provenance_notes(setting, models)
    general = {note for own in on_any_case for note in own} if len(models) > _FEW else set()
    for note, names in notes.items():
        if len(names) == len(models):
            lines.append(note)
        elif note not in general:
            lines.append(f"{some_of(names)}: {note}")
    closing += ["With fewer backends in -b, each one's caveats show."] * (len(lines) < len(notes))
    return [Paragraph(line, "dim") for line in filter(None, [*lines, " ".join(closing)])]


def provenance_notes(setting: Setting, models: Sequence[Model]) -> list[str]:
    """Which backends were never checked against the real thing, and which do not ship."""
    op, backends = setting.op.name, [model.backend for model in models]
    notes = [STARRED] * any(backend.evidence_of(op).is_unchecked for backend in backends)
    unshipped = [b for b in backends if b.shipped_instead and b.role_of(op) is not Role.SHIPPED]
    if not unshipped:
        return notes
    names, shown = [backend.name for backend in unshipped], {backend.name for backend in backends}
    instead = [name for backend in unshipped for name in backend.shipped_instead]
    missing = [name for name in instead if name not in shown and op in BACKENDS[name].formulas]
    subject = "These" if len(names) == len(backends) > 1 else listed(names)
    hint = f": -b all adds those that do, such as {missing[0]}" if missing else ""
    return [*notes, f"{subject} {'do' if len(names) > 1 else 'does'} not ship{hint}."]
