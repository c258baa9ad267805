"""What has changed since a baseline, in words."""

from cplxdiag.auditing.results import Audit, Change
from cplxdiag.report.wording.phrases import figure, listed

# For each kind of change: as a regression, and as an improvement. {} is a number of cases.
_PHRASES = {
    "failures": ("newly fails in {}", "no longer fails in {}"),
    "error": ("has more than twice its error in {}", "has less than half its error in {}"),
    "signs": ("newly gives a zero the wrong sign in {}", "now gives a zero its right sign in {}"),
    "c11": ("newly gives a special value of C11 in {}", "now gives the special value of C23 in {}"),
    "varies": (
        "now depends on an element's place or neighbours",
        "no longer depends on an element's place or neighbours",
    ),
    "checked": ("can no longer be checked", "can now be checked"),
}
_MOST_NAMED = 8


def change_sentence(change: Change, is_regression: bool) -> str:
    result, (worse, better) = change.result, _PHRASES[change.kind]
    cases = f"{change.cases:,} of {result.samples:,} cases"
    text = f"{result.op} in {result.dtype} {(worse if is_regression else better).format(cases)}."
    if change.finding and change.rel_u_before:
        now = figure(change.finding.case.score.rel_u)
        text += f" In one, rel_u went from at most {figure(change.rel_u_before)} to {now}."
    return " ".join([text, *result.notes]) if change.kind == "checked" else text


def regressed_ops(audit: Audit) -> str:
    ops = list(dict.fromkeys(change.result.op for change in audit.regressions))
    others = len(ops) - _MOST_NAMED
    return listed(ops if others < 2 else [*ops[:_MOST_NAMED], f"{others} other ops"])
