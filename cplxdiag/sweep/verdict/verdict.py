"""What a sweep or a file of cases comes to."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from typing import TYPE_CHECKING, NamedTuple

from cplxdiag.backends.models import Model, trace
from cplxdiag.backends.registry import backend_named
from cplxdiag.diagnose.matching import Match
from cplxdiag.diagnose.remedy import RECOMMENDED, Remedy, recommended
from cplxdiag.formats.environment import default_environment
from cplxdiag.ops.setting import Setting
from cplxdiag.reference.status import Status
from cplxdiag.sweep.verdict.findings import (
    Finding,
    commonest_failures,
    ill_conditioned_case,
    largest_error,
    shortened,
    with_cause,
)
from cplxdiag.sweep.verdict.ranking import Standing, best_of, standings_of

if TYPE_CHECKING:
    from cplxdiag.sweep.run import Sweep
    from cplxdiag.sweep.table import TableSummary

_FINDINGS = 2
_NEARLY_ALL = 0.9


class Verdict(NamedTuple):
    setting: Setting
    # A standing for each distinct formula, best first.
    standings: list[Standing]
    # The first of them, and any that tie with it. None if no result was defined.
    best: list[Standing]
    # What the user brought, if that is one formula or library, or observed results.
    own: Standing | None
    # Failures, the most serious first. If there is none, the largest error.
    findings: list[Finding]
    ill_conditioned: Finding | None
    remedy: Remedy | None

    @property
    def subject(self) -> Standing:
        """The formula that the reader most wants to know about."""
        return self.own or self.standings[0]


@default_environment()
def sweep_verdict(sweep: "Sweep") -> Verdict:
    # Shrinking takes too few rows to be worth a compile, unless the advice has done that.
    plan = sweep.plan if sweep.advice else replace(sweep.plan, engine="numpy")
    standings = standings_of(sweep.results, sweep.advice)
    own = [standing for standing in standings if standing.is_own]
    matches = {report.model.name: report.matches for report in sweep.live_reports}

    def explained(finding: Finding) -> Finding:
        nearest = _nearest(plan.setting, matches.get(finding.model.name, ()), plan.models)
        short = finding if sweep.partial else shortened(plan, finding)
        return with_cause(plan.setting, short, nearest)

    return _verdict(plan.setting, standings, own, explained)


@default_environment()
def table_verdict(summary: "TableSummary") -> Verdict:
    """A file's cases stay as they are, so that they can be found in it."""
    table, standings = summary.table, standings_of(summary.results, {})
    observed = standings_of([summary.observed], {}) if summary.observed else []
    own = observed or [standing for standing in standings if standing.is_own]

    def explained(finding: Finding) -> Finding:
        matches = () if finding.model.backend.live else summary.matches
        return with_cause(table.setting, finding, _nearest(table.setting, matches, table.models))

    return _verdict(table.setting, standings, own, explained)


def _nearest(setting: Setting, matches: Sequence[Match], shown: Sequence[Model]) -> Model | None:
    if not matches or matches[0].share < _NEARLY_ALL:
        return None
    backend = backend_named(matches[0].names[0], [model.backend for model in shown])
    return None if backend.live else trace(backend, setting)


def _verdict(
    setting: Setting,
    standings: list[Standing],
    own: list[Standing],
    explained: Callable[[Finding], Finding],
) -> Verdict:
    results = standings[0].results.values()
    is_checked = any(result.status[Status.UNSPECIFIED] < result.samples for result in results)
    best = best_of(standings) if is_checked else []

    # What fails in the user's own code, in the worst formula, and even in the best.
    suspects = {id(s): s for s in (*own[::-1], standings[-1], standings[0], *standings[::-1])}
    of_each = list(map(commonest_failures, suspects.values()))
    in_turn = chain.from_iterable(zip_longest(*filter(None, of_each)))
    failures = list(filter(None, in_turn))[:_FINDINGS]
    findings = _distinct(list(map(explained, failures)))
    remedy = None
    if findings and not _is_outdone(RECOMMENDED, standings, best):
        remedy = recommended(
            setting, [found.case.operands for found in findings], findings[0].model
        )
    if not findings and (largest := largest_error((own or standings)[-1])):
        findings = [largest]

    ill_conditioned = next(filter(None, map(ill_conditioned_case, (*own, *standings))), None)
    ill_conditioned = ill_conditioned and explained(ill_conditioned)
    sole = own[0] if len(own) == 1 else None
    return Verdict(setting, standings, best, sole, findings, ill_conditioned, remedy)


def _distinct(findings: list[Finding]) -> list[Finding]:
    """Without a later one that has the same status and cause as an earlier one."""
    firsts: dict[object, Finding] = {}
    for found in findings:
        cause = found.cause.short if found.cause else found.model.name
        firsts.setdefault((found.case.score.status, cause), found)
    return list(firsts.values())


def _is_outdone(name: str, standings: list[Standing], best: list[Standing]) -> bool:
    def holds(group: list[Standing]) -> bool:
        return any(model.name == name for standing in group for model in standing.models)

    return holds(standings) and not holds(best)
