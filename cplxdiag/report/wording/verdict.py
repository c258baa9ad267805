"""A verdict in sentences. Each says only what was seen."""

from collections.abc import Sequence
from decimal import ROUND_FLOOR

from cplxdiag.ops.setting import Setting
from cplxdiag.reference.conditioning import can_be_ill_conditioned
from cplxdiag.report.wording.phrases import figure, listed, marked, percent, some_of
from cplxdiag.report.wording.tolerance import span_text
from cplxdiag.sweep.advice.ranges import with_digits
from cplxdiag.sweep.advice.results import Advice, Yardstick
from cplxdiag.sweep.verdict.ranking import Operands, Standing
from cplxdiag.sweep.verdict.verdict import Verdict

_ALL_NAMED = 3


def verdict_sentences(verdict: Verdict, noun: str = "operands") -> list[str]:
    """`noun` is what the cases are called."""
    if not verdict.best:
        return ["Nothing was checked, since no standard defines any of these results."]
    words, own = _Wording(verdict, noun), verdict.own
    if own and not any(own is standing for standing in verdict.best):
        return [words.on_one(own), *words.safe_range([own]), *words.on_the_best()]
    return [*words.on_the_best(), *words.safe_range(), *words.on_the_rest()]


def names_of(standings: Sequence[Standing]) -> list[str]:
    return [model.name for standing in standings for model in standing.models]


def share_text(count: int, total: int, kind: Operands) -> str:
    """Of samples a share, and of a whole set a count."""
    return (
        f"{count:,} of {total:,}" if kind is Operands.ALL else f"{percent(count, total)} of {kind}"
    )


class _Wording:
    def __init__(self, verdict: Verdict, noun: str) -> None:
        self._verdict, self._noun = verdict, noun
        self._best = sorted(verdict.best, key=lambda standing: not standing.is_own)
        self._rest = verdict.standings[len(verdict.best) :]

    def on_one(self, standing: Standing) -> str:
        name = self._names([standing])[0]
        if not standing.fails:
            return f"{name} never failed{self._scope(standing)}."
        return f"{name} fails {self._where([standing])}{self._why(standing)}."

    def on_the_best(self) -> list[str]:
        standings, best = self._verdict.standings, self._best
        names, leader = self._names(best), best[0]
        if len(names_of(standings)) == 1:
            return [self.on_one(leader)]
        if len(best) == len(standings) and not leader.fails:
            return [f"No backend failed{self._scope(leader)}.", *self._most_accurate()]
        if len(best) == len(standings):
            alike = "about equally often" if len(best) > 1 else "alike, with one formula"
            whys = (self._why(standing, named=len(best) > 1) for standing in best)
            why = next(filter(None, whys), "")
            every = "Both" if len(names) == 2 else f"All {len(names)}"
            return [f"{every} backends fail {alike}: {self._where(best)}{why}."]
        are, they, fail = ("are", "they", "fail") if len(names) > 1 else ("is", "it", "fails")
        subject = f"{some_of(names)} {are} best"
        if not leader.fails:
            return [f"{subject}: {they} never failed{self._scope(leader)}."]
        if all(one.failures < other.failures for one in best for other in self._rest):
            return [f"{subject}: {they} {fail} least, {self._where(best)}."]
        return [f"{subject}, although {they} {fail} {self._where(best)}."]

    def on_the_rest(self) -> list[str]:
        verdict, rest = self._verdict, self._rest
        if not rest:
            return []
        worst, names = rest[-1], self._names(rest)
        failure = f"{self._where([worst])}{self._why(worst)}"
        if len(rest) == 1:
            return [f"{some_of(names)} {'fail' if len(names) > 1 else 'fails'} {failure}."]
        more = " more often" * all(s.failures > verdict.best[-1].failures > 0 for s in rest)
        return [f"The other {len(names)} fail{more}: {self._names([worst])[0]} {failure}."]

    def safe_range(self, standings: Sequence[Standing] = ()) -> list[str]:
        """Of them all if they share one, and else of the first. By default, of the best."""
        standings = standings or self._best
        first, setting = standings[0], self._verdict.setting
        if not first.advice:
            return []
        safe = [s.advice and _range_text(setting, s.advice) for s in standings]
        is_alone = len(names_of(standings)) == 1 or not any(first is s for s in self._best)
        shared = len(set(safe)) == 1
        if not safe[0]:
            return [f"No safe range was found{f' for {first.model.name}' * (not shared)}."]
        subject = "It is" if is_alone else "They are" if shared else f"{self._names([first])[0]} is"
        if len(self._verdict.standings) > 1 and not any(s.fails for s in self._verdict.standings):
            subject = "All are" if subject == "They are" else subject
        return [f"{subject} safe for {safe[0]}."]

    def _names(self, standings: Sequence[Standing]) -> list[str]:
        """Starred as in tables. If not all will be shown, each formula's first comes first."""
        op = self._verdict.setting.op.name
        groups = [[marked(model.backend, op) for model in each.models] for each in standings]
        if len(names := [name for group in groups for name in group]) <= _ALL_NAMED:
            return names
        return [first for first, *_ in groups] + [name for _, *others in groups for name in others]

    def _most_accurate(self) -> list[str]:
        """Where results can cancel, the largest rel_u is chance."""
        first, last = (self._verdict.standings[end] for end in (0, -1))
        least, most = (figure(standing.typical.rel_u.max) for standing in (first, last))
        if least in (most, "-") or can_be_ill_conditioned(self._verdict.setting.op):
            return []
        kind = next(iter(first.results))
        where = f" on {kind} operands" * (len(first.results) > 1)
        return [f"The worst rel_u{where} ranges from {least} ({first.model.name}) to {most}."]

    def _scope(self, standing: Standing) -> str:
        """What was tried, if that was not every kind of operand."""
        kinds = list(standing.results)
        if kinds == [Operands.ALL] or len(kinds) == len(Operands) - 1:
            return ""
        return f" on {listed(kinds)} {self._noun}"

    def _where(self, standings: Sequence[Standing]) -> str:
        """Of several formulas that tie, the largest shares."""
        shares, is_bound = [], False
        for kind, result in standings[0].results.items():
            counts = [standing.results[kind].avoidable_failures for standing in standings]
            texts = [share_text(count, result.samples, kind) for count in sorted(counts)]
            shares += texts[-1:] * any(counts)
            is_bound |= texts[0] != texts[-1]
        if not shares:
            return "on no sample, but in a search"
        return f"on {'up to ' * is_bound}{listed(shares)} {self._noun}"

    def _why(self, standing: Standing, named: bool = False) -> str:
        for found in self._verdict.findings:
            if found.model is standing.model and found.cause and found.alike:
                return f" (e.g. as {found.alike.name} does: {found.cause.short})"
            if found.model is standing.model and found.cause:
                return f" (e.g. {f'{found.model.name}: ' * named}{found.cause.short})"
        return ""


def safe_spans(setting: Setting, advice: Advice) -> dict[str, str]:
    """By operand, as LO:HI. The format's largest number is rounded down, to be short."""
    texts = {}
    for name, span in advice.ranges.items():
        fmt = setting.operand_formats[name]
        short = max(fmt.round(with_digits(span.high, 2, ROUND_FLOOR)), span.low)
        texts[name] = span_text(
            span._replace(high=short) if span.high == fmt.largest else span, fmt
        )
    return texts


def _range_text(setting: Setting, advice: Advice) -> str | None:
    if not advice.tolerance:
        return None
    spans = {name: text.replace(":", " to ") for name, text in safe_spans(setting, advice).items()}
    if len(distinct := set(spans.values())) == 1:
        text = f"parts of magnitude {distinct.pop()}"
    else:
        text = "parts " + listed([f"of {name} from {span}" for name, span in spans.items()])
    limits = provisos(advice)
    return text + f", but only {listed(limits)}" * bool(limits)


def provisos(advice: Advice | None) -> list[str]:
    """In what limited sense a range is safe."""
    if not (advice and advice.tolerance):
        return []
    is_absolute = advice.tolerance.yardstick is Yardstick.ABSOLUTE
    return ["to an absolute tolerance"] * is_absolute + [
        "off the poles"
    ] * advice.tolerance.skips_poles
