"""A table with a row for each distinct formula, and the notes that explain it."""

from cplxdiag.inputs.ranges import Span
from cplxdiag.report.text.cells import bar
from cplxdiag.report.text.document import BREAK, TIE, Grid, Paragraph, Row, Styled, Words
from cplxdiag.report.wording.phrases import (
    brief_figure,
    formula_label,
    ill_conditioning,
    listed,
    marked,
    percent,
    short_number,
)
from cplxdiag.report.wording.verdict import provisos, safe_spans, share_text
from cplxdiag.sweep.domain import Domain
from cplxdiag.sweep.verdict.ranking import Operands, Standing
from cplxdiag.sweep.verdict.verdict import Verdict

# Below this share, no bar would be long enough to compare.
_WORTH_A_BAR = 0.05
_PROVISO = "!"
_MEANINGS = {
    Operands.ORDINARY: f"within [-1,{TIE}1]",
    Operands.HARD: "near a cancellation or a special point",
    Operands.EXTREME: "of any size",
}
_MEANINGS_IN_A_RANGE = {
    Operands.ORDINARY: "drawn uniformly",
    Operands.EXTREME: "of any size in the range",
}


def standings_grid(verdict: Verdict) -> Grid:
    standings, kinds = verdict.standings, _failure_columns(verdict)
    header = ["backend"]
    header += [f"{word} {BREAK}{unit}" for unit in ("ulp", "rel_u") for word in ("median", "worst")]
    header += ["fails" if kind is Operands.ALL else f"fails: {BREAK}{kind}" for kind in kinds]
    last = [standing.results[kinds[-1]] for standing in standings]
    shares = [result.avoidable_failures / result.samples for result in last]
    has_bars = len(standings) > 1 and max(shares) >= _WORTH_A_BAR
    has_ranges = any(standing.advice for standing in standings)

    rows = []
    for standing, share in zip(standings, shares, strict=True):
        medians = standing.typical.ulp.p50, standing.typical.rel_u.p50
        errors = (e for pair in zip(medians, standing.worst_errors, strict=True) for e in pair)
        cells: list[Words] = [name_cell(verdict, standing)]
        cells += [brief_figure(error, verdict.setting.fmt) for error in errors]
        cells += [_failures(standing, kind) for kind in kinds]
        rows.append(Row(cells + [bar(share)] * has_bars + [_range(verdict, standing)] * has_ranges))
    align = "<" + ">" * (len(header) - 1) + "<" * has_bars + "~" * has_ranges
    spare = [len(header)] * has_bars + [1, 3]  # the bars, and then the medians
    return Grid(
        header + [""] * has_bars + [f"safe {BREAK}magnitudes"] * has_ranges, align, rows, spare
    )


def name_cell(verdict: Verdict, standing: Standing) -> Styled:
    text = formula_label(_marked_names(verdict, standing))
    stands_out = len(verdict.best) < len(verdict.standings)
    is_best = stands_out and any(standing is best for best in verdict.best)
    return Styled(text, " ".join(["bold"] * standing.is_own + ["green"] * is_best))


def twins_note(verdict: Verdict) -> list[Paragraph]:
    """The backends that `name_cell` only counts."""
    groups = [_marked_names(verdict, standing) for standing in verdict.standings]
    counted = [names for names in groups if formula_label(names) != ", ".join(names)]
    twins = [f"{first} = {', '.join(others)}" for first, *others in counted]
    return [Paragraph(f"Equal formulas: {'; '.join(twins)}.", "dim")] if twins else []


def legend(verdict: Verdict) -> list[Paragraph]:
    u = short_number(verdict.setting.fmt.u, 2)
    lines = [
        f"An ulp is a unit in a part's last place; rel_u is the relative error / {u}.",
        "To fail is to lose half the digits, or to give a false 0, inf or NaN.",
    ]
    return [Paragraph(line, "dim") for line in lines]


def operands_note(verdict: Verdict, domain: Domain) -> list[Paragraph]:
    first = next(iter(verdict.standings[0].results))
    if first is Operands.ALL:
        return []
    is_whole = all(operand.span == Span() for operand in domain)
    meanings = _MEANINGS if is_whole else _MEANINGS | _MEANINGS_IN_A_RANGE
    others = [f"; {k} ones are {meanings[k]}" for k in _failure_columns(verdict) if k is not first]
    text = f"Errors are on {first} operands, {meanings[first]}{''.join(others)}."
    if is_whole and any(_stops_short(verdict, standing) for standing in verdict.best):
        text += " A safe range also ends where exact results overflow."
    return [Paragraph(text, "dim")]


def proviso_note(verdict: Verdict) -> list[Paragraph]:
    limits = dict.fromkeys(text for s in verdict.standings for text in provisos(s.advice))
    return [Paragraph(f"({_PROVISO}) Safe only {' or '.join(limits)}.", "dim")] if limits else []


def ill_conditioned_note(verdict: Verdict, noun: str = "operands") -> list[Paragraph]:
    standings = [*verdict.standings, *filter(None, [verdict.own])]
    shares = [
        share_text(count, result.samples, kind)
        for kind, result in standings[0].results.items()
        if (count := max(standing.results[kind].ill_conditioned for standing in standings))
    ]
    if not shares:
        return []
    most = "up to " * (len({id(standing) for standing in standings}) > 1)
    text = f"Ill-conditioned, and not counted as failures: {most}{listed(shares)} {noun}"
    return [Paragraph(f"{text}, where {ill_conditioning(verdict.setting.op)}.")]


def _failure_columns(verdict: Verdict) -> list[Operands]:
    """The kinds of operand on which a formula fails, and always the most extreme one."""
    *milder, last = verdict.standings[0].results
    return [k for k in milder if any(k in s.fails_on for s in verdict.standings)] + [last]


def _failures(standing: Standing, kind: Operands) -> Styled:
    result = standing.results[kind]
    if result.avoidable_failures:
        return Styled(percent(result.avoidable_failures, result.samples), "red")
    return Styled("search", "red") if kind in standing.fails_on else Styled("0")


def _range(verdict: Verdict, standing: Standing) -> Styled:
    if not (standing.advice and standing.advice.tolerance):
        return Styled("none", "red") if standing.defies_tolerances else Styled("-")
    spans = safe_spans(verdict.setting, standing.advice)
    texts = [f"{name}={span}" for name, span in spans.items()]
    if len(distinct := set(spans.values())) == 1:
        texts = list(distinct)
    return Styled(" ".join(texts + [_PROVISO] * bool(provisos(standing.advice))))


def _stops_short(verdict: Verdict, standing: Standing) -> bool:
    """Whether a formula that never failed is still not advised for the largest operands."""
    advice, largest = standing.advice, verdict.setting.fmt.largest
    spans = advice.ranges.values() if advice and advice.tolerance and not standing.fails else ()
    return any(span.high < largest for span in spans)


def _marked_names(verdict: Verdict, standing: Standing) -> list[str]:
    return [marked(model.backend, verdict.setting.op.name) for model in standing.models]
