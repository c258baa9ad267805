"""Tolerances and assertions, for people."""

from collections.abc import Iterable

from cplxdiag.report.text.document import Document, Grid, Heading, Paragraph, Row, Styled, code
from cplxdiag.report.text.standings import name_cell
from cplxdiag.report.wording.assertions import assertions, tolerance_text
from cplxdiag.report.wording.commands import replay
from cplxdiag.report.wording.phrases import figure, some_of
from cplxdiag.report.wording.tolerance import OBSTACLES, caveats, loosest, range_texts
from cplxdiag.report.wording.verdict import names_of
from cplxdiag.sweep.advice.adviser import TOLERANCE_MARGIN
from cplxdiag.sweep.advice.results import Obstacle, Tolerance, Yardstick
from cplxdiag.sweep.plan import Plan
from cplxdiag.sweep.verdict.ranking import Standing
from cplxdiag.sweep.verdict.verdict import Verdict

# One assertion serves all formulas if it is at most this many times looser than the subject's.
_SHARED_WITHIN = 2


def assertion_document(verdict: Verdict, most: int | None = None) -> Document:
    """For PyTorch and NumPy, or for only the first of them."""
    if not (own := _tolerance_of(verdict.subject)):
        return []
    whom, tolerance = verdict.subject.model.name, own
    for group, words in ((verdict.best, "each of the best"), (verdict.standings, "each")):
        others = list(filter(None, map(_tolerance_of, group)))
        is_shared = len(others) == len(group) and all(_is_close(other, own) for other in others)
        if is_shared and len(names_of(group)) > 1 and not verdict.own:
            whom, tolerance = words, loosest(others)
    texts = assertions(verdict.setting.op, tolerance)
    # The sentence says what each one's opening comment does.
    lines = [line for line in _lines(texts[n] for n in ("torch", "numpy")[:most]) if line[0] != "#"]
    purpose = f"To test {whom} in its safe range (expected must be correctly rounded):"
    is_scaled = tolerance.yardstick is Yardstick.SCALED
    notes = ["No rtol holds where a result cancels."] if is_scaled else caveats(tolerance)
    return [Paragraph(" ".join([*notes, purpose])), code(*lines)]


def obstacle_notes(verdict: Verdict) -> list[Paragraph]:
    lines = []
    for obstacle, words in OBSTACLES.items():
        met = [s for s in verdict.standings if s.advice and s.advice.obstacle is obstacle]
        if met:
            whom = "" if len(met) == len(verdict.standings) else f" for {some_of(names_of(met))}"
            lines.append(f"No safe range{whom}: {words}.")
            if obstacle is Obstacle.AXES:
                lines.append("For advice off the axes, give a --range that starts above 0.")
    return [Paragraph(line, "dim") for line in lines]


def advice_document(plan: Plan, verdict: Verdict) -> Document:
    """Every formula's tolerance, and the loosest as an assertion in each library."""
    rows, counterexamples = [], []
    for standing in verdict.standings:
        if not (advice := standing.advice):
            continue
        name, span = name_cell(verdict, standing), " ".join(range_texts(plan, advice))
        if advice.tolerance:
            error = f"{figure(advice.largest_error)}u"
            rows.append(Row([name, span, error, tolerance_text(advice.tolerance)]))
        elif advice.obstacle:
            style = "bold red" if advice.counterexample else "yellow"
            rows.append(Row([name, "none", "-", Styled(OBSTACLES[advice.obstacle], style)]))
        if case := advice.counterexample:
            backends = [standing.model.backend]
            counterexamples.append(replay(plan.setting, case.operands, backends, case.value))
    header = ("backend", "safe magnitudes of parts", "error", "tolerance there")
    document: Document = [Heading("Each formula's tolerance"), Grid(header, "<~>~", rows)]
    if counterexamples:
        document += [
            Paragraph("Even among the operands nearest to 1, these defy any tolerance:"),
            code(*counterexamples),
        ]
    if not (tolerances := list(filter(None, map(_tolerance_of, verdict.standings)))):
        return document

    tolerance = loosest(tolerances)
    sentences = [
        f"Each tolerance is {TOLERANCE_MARGIN} times the largest error that samples, landmarks "
        "and a search showed in its range.",
        *caveats(tolerance),
        "With the loosest, for PyTorch, NumPy and Julia:",
    ]
    lines = _lines(assertions(plan.setting.op, tolerance).values())
    return [*document, Paragraph(" ".join(sentences)), code(*lines)]


def _tolerance_of(standing: Standing) -> Tolerance | None:
    return standing.advice.tolerance if standing.advice else None


def _is_close(other: Tolerance, own: Tolerance) -> bool:
    return (
        other.yardstick is own.yardstick
        and other.rtol <= _SHARED_WITHIN * own.rtol
        and other.atol <= _SHARED_WITHIN * own.atol
    )


def _lines(texts: Iterable[str]) -> list[str]:
    """Without those that an earlier library's assertion has too."""
    return list(dict.fromkeys(line for text in texts for line in text.split("\n")))
