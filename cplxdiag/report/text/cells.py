"""Styled values and footnotes that several reports share."""

from collections.abc import Sequence

from cplxdiag.backends.backend import Role
from cplxdiag.backends.models import Model
from cplxdiag.backends.registry import BACKENDS
from cplxdiag.formats.digits import join_parts, real_text
from cplxdiag.formats.floats import Format
from cplxdiag.ops.setting import Setting
from cplxdiag.reference.status import Status
from cplxdiag.report.text.document import BREAK, Paragraph, Styled
from cplxdiag.report.wording.phrases import listed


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


def footnotes(
    setting: Setting, models: Sequence[Model], case: Sequence[complex] = ()
) -> list[Paragraph]:
    op, backends = setting.op.name, [model.backend for model in models]
    notes: dict[str, list[str]] = {}
    for model in models:
        for note in model.notes(setting, case):
            notes.setdefault(note, []).append(model.name)
    lines = [
        note if len(names) == len(models) else f"{', '.join(names)}: {note}"
        for note, names in notes.items()
    ]
    if any(backend.evidence_of(op).is_unchecked for backend in backends):
        lines.append(
            "Starred (*): read from source or bitcode, and not checked against a real run."
        )
    unshipped = [b for b in backends if b.shipped_instead and b.role_of(op) is not Role.SHIPPED]
    instead = [
        name for b in unshipped for name in b.shipped_instead if op in BACKENDS[name].formulas
    ]
    if unshipped:
        names = listed([backend.name for backend in unshipped])
        lines.append(f"{names} {'do' if len(unshipped) > 1 else 'does'} not ship.")
    if missing := [name for name in instead if name not in {backend.name for backend in backends}]:
        lines[-1] += f" For what does, on the same hardware, give -b any of {', '.join(missing)}."
    return [Paragraph(line, "dim") for line in lines]
