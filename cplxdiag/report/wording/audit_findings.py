"""An audit's findings in words, and as a few lines of Python that reproduce them."""

import math
from collections.abc import Sequence
from itertools import groupby

from cplxdiag.auditing.faults import IMPRECISE_ABOVE, Fault
from cplxdiag.auditing.results import MISSING, OTHER_DTYPE, RAISES, Finding, OpResult
from cplxdiag.formats.digits import complex_text, hex_text, join_parts, real_text
from cplxdiag.formats.floats import Format
from cplxdiag.ops.setting import Setting
from cplxdiag.report.wording.commands import array_replay, operand_words, replay
from cplxdiag.report.wording.dependences import dependence_sentence
from cplxdiag.report.wording.phrases import FAILURE_PHRASES

VERDICT_MEANINGS = {
    Fault.FAILS.label: "fails on ordinary operands",
    Fault.IMPRECISE.label: f"has a rel_u over {IMPRECISE_ABOVE} on ordinary operands",
    Fault.NEIGHBOURS.label: "depends on other elements",
    Fault.EXTREMES.label: "fails at huge or tiny magnitudes",
    Fault.SPECIALS.label: "fails at an infinity, NaN or pole",
    Fault.SIGNS.label: "gives a zero the wrong sign",
    Fault.POSITION.label: "depends on the place in the array",
    Fault.C11.label: "has special values that C23 changed",
    MISSING: "is not in the library",
    OTHER_DTYPE: "is computed in another dtype",
    RAISES: "cannot be run",
}


def call_text(setting: Setting, operands: Sequence[complex]) -> str:
    words = operand_words(setting, operands)[: len(_operand_names(setting))]
    if setting.op.is_expression:
        values = ", ".join(map(" = ".join, zip(setting.op.operands, words, strict=True)))
        return f"{setting.op.name} at {values}"
    return f"{setting.op.name}({', '.join(words)})"


def fault_phrase(finding: Finding, fmt: Format) -> str:
    """What the call does, as in "gives a false NaN"."""
    score = finding.case.score
    if finding.exception:
        return f"raises {finding.exception}"
    if finding.fault in (Fault.NEIGHBOURS, Fault.POSITION, Fault.SIGNS):
        return VERDICT_MEANINGS[finding.fault.label]
    if finding.fault is Fault.C11:
        return "gives the value of C11, which C23 changed"
    if finding.across_cut:
        return "takes the wrong side of a cut"
    if score.status.is_failure:
        return FAILURE_PHRASES[score.status]
    return f"loses {math.log10(score.rel_u):.0f} of {-math.log10(fmt.u):.0f} digits"


def finding_sentence(setting: Setting, finding: Finding) -> str:
    if finding.dependence:
        return dependence_sentence(setting, finding.dependence)
    case = finding.case
    value, right = (complex_text(z, setting.fmt) for z in (case.value, finding.reference))
    gives = f"raises {finding.exception}" if finding.exception else f"is {value}"
    where = f" in an array of {len(case.array.cases)}" if case.array else ""
    where += " in the audit's long array, though not in a short one" * finding.needs_long_array
    text = f"{call_text(setting, case.operands)} {gives}{where}, and should be {right}."
    return f"{text} {cause_text(finding)}".strip()


def cause_text(finding: Finding) -> str:
    if finding.cause and not finding.formula:
        return finding.cause.sentence
    if finding.cause:
        return f"The formula of {finding.formula} does the same. {finding.cause.sentence}"
    if finding.flushed:
        return "That is right if the operand's subnormal parts are taken as zero."
    return "That is the value on the other side of the branch cut." * finding.across_cut


def finding_command(result: OpResult, finding: Finding) -> str:
    assert result.model
    setting, backend, case = result.setting, result.model.backend, finding.case
    in_array = array_replay(setting, backend, case.array)
    return in_array or replay(setting, case.operands, [backend], case.value)


def reproducer(result: OpResult, finding: Finding) -> list[str]:
    """Empty for what has no terms of its own. It prints the wrong value last."""
    setting, spelling, case = result.setting, result.spelling, finding.case
    if not spelling or finding.needs_long_array or (case.array and not spelling.array):
        return []
    cases, element = case.array or ((case.operands,), 0)
    names = _operand_names(setting)

    def operands(cases: Sequence[Sequence[complex]]) -> list[str]:
        columns = [_list_text(column, setting.fmt) for column in zip(*cases, strict=True)]
        values = [spelling.array.format(c) if spelling.array else c[1:-1] for c in columns]
        return [f"{name} = {value}" for name, value in zip(names, values, strict=False)]

    def printed(element: int, remark: str) -> str:
        value = spelling.call.replace("{}", ", ".join(names))
        number = spelling.number.format(f"{value}[{element}]") if spelling.array else value
        return f"print({number})  # {remark}"

    lines = list(spelling.setup)
    remark = f"should be {complex_text(finding.reference, setting.fmt)}"
    if found := finding.dependence:
        first = found.first
        lines += operands([case.operands] * first.length)
        lines.append(printed(first.element, complex_text(first.value, setting.fmt)))
        remark = f"{complex_text(case.value, setting.fmt)}, from the same operands"
    return [*lines, *operands(cases), printed(element, remark)]


def _operand_names(setting: Setting) -> list[str]:
    """α is 1, and is left out."""
    return [name for name in setting.op.operands if name != setting.op.multiplier]


def _list_text(values: Sequence[complex], fmt: Format) -> str:
    """A long run of one value is written as a product."""
    pieces: list[list[str] | str] = []
    for text, run in groupby(_literal(value, fmt) for value in values):
        if (count := len(list(run))) > 2:
            pieces.append(f"[{text}] * {count}")
        elif pieces and isinstance(pieces[-1], list):
            pieces[-1] += [text] * count
        else:
            pieces.append([text] * count)
    return " + ".join(each if isinstance(each, str) else f"[{', '.join(each)}]" for each in pieces)


def _literal(value: complex, fmt: Format) -> str:
    """Python's arithmetic on a literal loses −0, and it has no literal for an infinity or NaN."""
    text = join_parts(*(_decimal(part, fmt) for part in (value.real, value.imag)))
    is_plain = math.isfinite(value.real) and math.isfinite(value.imag)
    return text if is_plain and hex_text(value + 0j) == hex_text(value) else f'complex("{text}")'


def _decimal(part: float, fmt: Format) -> str:
    """Python reads it as a double first, and rounding twice may give another float."""
    text = real_text(part, fmt)
    return text if fmt.round(float(text)) == part else real_text(part)
