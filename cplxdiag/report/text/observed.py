"""What gave an observed value, for people."""

from collections.abc import Sequence

from cplxdiag.diagnose.observed import Observation
from cplxdiag.formats.digits import complex_text
from cplxdiag.report.text.document import Document, Heading, Paragraph, code
from cplxdiag.report.wording.commands import replay
from cplxdiag.report.wording.phrases import error_figures, listed

_MODE_NAMES = {"ftz": "flush-to-zero (--ftz)", "opmath": "a wider working format (--opmath)"}


def observed_document(seen: Observation) -> Document:
    setting = seen.setting
    document: Document = [Heading(f"Observed {complex_text(seen.value, setting.fmt)}")]
    if seen.score:
        errors = error_figures(seen.score)
        summary = "It is {}: {} ulp in re, {} in im, rel_u {}.".format(
            seen.score.status.label, *errors
        )
    else:
        summary = "The digits shown do not pin down one float, so it gets no ulp figure."
        summary += f" It is {seen.status.label} in any case." if seen.status is not None else ""
    document.append(Paragraph(f"{summary} {_match_sentence(seen)}"))
    if seen.probes:
        document.append(
            Paragraph(
                "To tell these formulas apart, compute the cases below on your machine. "
                "Print all digits, and give each result as --observed:"
            )
        )
        document.append(code(*(replay(seen.setting, probe.operands, ()) for probe in seen.probes)))
    return document


def _match_sentence(seen: Observation) -> str:
    if not seen.matches:
        return "Nothing matches: no known formula gives it, even with flush-to-zero or op-math."
    how = "Exact match" if seen.match == "exact" else "Match at the precision shown"
    sentence = f"{how}: {listed(seen.matches)}."
    if seen.modes:
        modes: Sequence[str] = [_MODE_NAMES[mode] for mode in seen.modes]
        sentence = (
            f"None of these gives it as it stands, but {listed(modes)} would explain it. {sentence}"
        )
    return sentence + (
        f" {listed(seen.print_alike)} would print the same." if seen.print_alike else ""
    )
