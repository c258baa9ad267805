"""What gave an observed value, for people."""

from collections.abc import Iterator, Sequence

from cplxdiag.diagnose.mirrors import Mirror
from cplxdiag.diagnose.observed import Observation
from cplxdiag.formats.digits import complex_text
from cplxdiag.reference.status import Status
from cplxdiag.report.text.document import Document, Heading, Paragraph, code
from cplxdiag.report.wording.commands import operand_words, replay
from cplxdiag.report.wording.phrases import error_figures, listed

_MODE_NAMES = {"ftz": "flush-to-zero (--ftz)", "opmath": "a wider working format (--opmath)"}
_MOST_NAMES = 8


def observed_document(seen: Observation) -> Document:
    document: Document = [
        Heading(f"Observed {complex_text(seen.value, seen.setting.fmt)}"),
        Paragraph(f"{_error_sentence(seen)} {_match_sentence(seen)}"),
        *map(Paragraph, _causes(seen)),
    ]
    if seen.probes:
        document.append(
            Paragraph(
                "To tell these formulas apart, compute the cases below on your machine. "
                "Print all digits, and give each result as --observed:"
            )
        )
        document.append(code(*(replay(seen.setting, probe.operands, ()) for probe in seen.probes)))
    return document


def _names(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMES
    return listed([*names[:_MOST_NAMES], f"{more} more"] if more > 1 else names)


def _error_sentence(seen: Observation) -> str:
    if seen.status is Status.UNSPECIFIED:
        return "It is unspecified: no standard defines this result, so it has no error."
    re, im, rel_u = (
        least if least == most else f"{least} to {most}"
        for least, most in zip(error_figures(seen.best), error_figures(seen.worst), strict=True)
    )
    errors = f"{re} ulp in re, {im} in im, rel_u {rel_u}."
    if seen.pinned:
        return f"It is {seen.best.status.label}: {errors}"
    verdict = f"it is {seen.status.label}:" if seen.status else "its error is"
    return f"The digits shown fit several floats. Whichever was printed, {verdict} {errors}"


def _match_sentence(seen: Observation) -> str:
    if not seen.matches:
        return (
            "Nothing matches: no known formula gives it, even with flush-to-zero, op-math, "
            "or products fused in the nearest formulas."
        )
    names, is_exact = _names(seen.matches), seen.match == "exact"
    would = f"{names} would {'give' if is_exact else 'print'} it"
    if seen.match == "near":
        floats = f"{seen.floats_moved} ulp" + " in all" * (seen.floats_moved > 1)
        sentence = (
            f"Near match: {names} would give it with a math library that differs from this "
            f"host's in its last bits, as those of other platforms do. "
            f"As little as {floats} is enough."
        )
    elif seen.modes:
        modes = listed([_MODE_NAMES[mode] for mode in seen.modes])
        sentence = (
            f"No chosen formula gives it as it stands. One possibility is {modes}, under which "
            f"{would}. A formula that is not known here may give it with no such mode."
        )
    elif seen.fusions:
        from cplxdiag.report.wording.fusions import fused_text

        variant = seen.fusions[0].found[0]
        sentence = (
            "No known formula gives it as it stands. One possibility is that a compiler fused "
            f"products: {would}. {variant.model.name} {fused_text(variant)}."
        )
    elif seen.is_common_value:
        sentence = (
            f"Possible match: {names}. "
            "Many formulas end in 0, inf or NaN, so this does not show which one ran."
        )
    else:
        sentence = f"{'Exact match' if is_exact else 'Match at the precision shown'}: {names}."
    if is_exact and seen.print_alike:
        sentence += f" If it was rounded for printing, {_names(seen.print_alike)} would match too."
    return sentence


def _causes(seen: Observation) -> Iterator[str]:
    for later in dict.fromkeys(seen.mended.values()):
        older = [name for name, release in seen.mended.items() if release == later]
        yield f"For {_names(older)}, the first recorded release that mends this case is {later}."
    if seen.mirror:
        yield _mirror_sentence(seen.mirror, seen.setting.op.arithmetic)
    if seen.flushed_operands:
        operands = ", ".join(operand_words(seen.setting, seen.flushed_operands))
        yield (
            f"It is right for {operands}, with a zero for each subnormal part. "
            "So the operands may have been flushed to zero, as on many GPUs."
        )
    for names, cause in seen.causes:
        yield f"Why {_names(names)} would give it: {cause.sentence}"


def _mirror_sentence(mirror: Mirror, is_arithmetic: bool) -> str:
    whose = f"what {_names(mirror.backends)} would give" if mirror.backends else "the right value"
    sentence = f"It is the {mirror.reflection} of {whose}"
    if mirror.across_cut:
        return (
            f"{sentence}. The operand lies on a branch cut, and this is the result on the other "
            "side: the sign of the operand's zero or tiny part was lost or ignored."
        )
    if is_arithmetic:
        return f"{sentence}, so look for a sign or a conjugate that was dropped."
    return f"{sentence}, as when a step of a formula takes the other side of a branch cut."
