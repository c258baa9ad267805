"""What gave an observed value, for people."""

from cplxdiag.diagnose.observed import Observation
from cplxdiag.formats.digits import complex_text
from cplxdiag.reference.status import Status
from cplxdiag.report.text.document import Document, Heading, Paragraph, code
from cplxdiag.report.wording.commands import replay
from cplxdiag.report.wording.phrases import error_figures, listed

_MODE_NAMES = {"ftz": "flush-to-zero (--ftz)", "opmath": "a wider working format (--opmath)"}


def observed_document(seen: Observation) -> Document:
    document: Document = [
        Heading(f"Observed {complex_text(seen.value, seen.setting.fmt)}"),
        Paragraph(f"{_error_sentence(seen)} {_match_sentence(seen)}"),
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
        return "Nothing matches: no known formula gives it, even with flush-to-zero or op-math."
    names, is_exact = listed(seen.matches), seen.match == "exact"
    if seen.modes:
        modes = listed([_MODE_NAMES[mode] for mode in seen.modes])
        sentence = (
            f"No chosen formula gives it as it stands. One possibility is {modes}, under which "
            f"{names} would {'give' if is_exact else 'print'} it. "
            "A formula that is not known here may give it with no such mode."
        )
    elif seen.is_common_value:
        sentence = (
            f"Possible match: {names}. "
            "Many formulas end in 0, inf or NaN, so this does not show which one ran."
        )
    else:
        sentence = f"{'Exact match' if is_exact else 'Match at the precision shown'}: {names}."
    if is_exact and seen.print_alike:
        sentence += f" If it was rounded for printing, {listed(seen.print_alike)} would match too."
    return sentence
