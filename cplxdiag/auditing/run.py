"""A whole audit: each op in each dtype, for each library."""

import warnings
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple

from cplxdiag.auditing.cases import Cases, drawn_cases
from cplxdiag.auditing.changes import changed_facts, improvements, regressions
from cplxdiag.auditing.checks import Checked, checked
from cplxdiag.auditing.environment import backend_facts, host_facts
from cplxdiag.auditing.results import (
    MISSING,
    OTHER_DTYPE,
    RAISES,
    Audit,
    Change,
    Comparison,
    Environment,
    OpResult,
)
from cplxdiag.auditing.stored import Baseline
from cplxdiag.auditing.subject import Subject, subject_of
from cplxdiag.backends.backend import Backend
from cplxdiag.backends.models import obstacle, trace
from cplxdiag.errors import InputError
from cplxdiag.formats.floats import BINARY64
from cplxdiag.kernels.libraries.library import Missing, OtherDtype
from cplxdiag.kernels.live import LiveLibrary
from cplxdiag.ops.setting import Setting
from cplxdiag.sweep.chunks import Progress

# A real library, or a backend of the catalogue.
Audited = LiveLibrary | Backend


class AuditPlan(NamedTuple):
    audited: Sequence[Audited]
    settings: Sequence[Setting]
    seed: int
    maps: bool
    baseline: Baseline | None


def run_audit(plan: AuditPlan, progress: Progress) -> Audit:
    environment = Environment(host_facts(), {each.name: _facts(each) for each in plan.audited})
    results: list[OpResult] = []
    worse: list[Change] = []
    better: list[Change] = []
    is_partial = False
    try:
        # A library's warnings are noted once, in its row.
        with warnings.catch_warnings(action="ignore"):
            for done, setting in enumerate(plan.settings):
                progress(f"{setting.op.name:10}", done, len(plan.settings))
                drawn = cache(partial(drawn_cases, setting, plan.seed))
                for audited in plan.audited:
                    saved = plan.baseline and plan.baseline.results[audited.name, setting]
                    kept = saved and saved.outcomes
                    result, run = _tried(plan, audited, setting, kept.cases if kept else drawn)
                    if saved:
                        worse += regressions(saved, result, run)
                        better += improvements(saved, result)
                    results.append(result)
    except KeyboardInterrupt:
        if not results:
            raise
        is_partial = True
    comparison = plan.baseline and Comparison(
        worse, better, changed_facts(plan.baseline.environment, environment)
    )
    return Audit(environment, plan.seed, results, is_partial, comparison)


def _facts(audited: Audited) -> dict[str, str]:
    return backend_facts(audited) if isinstance(audited, Backend) else audited.library.environment()


def _tried(
    plan: AuditPlan, audited: Audited, setting: Setting, cases: Cases | Callable[[], Cases]
) -> Checked:
    """An op that cannot be checked is a row that says why."""
    try:
        subject = _subject(audited, setting, plan.seed)
        return checked(subject, cases if isinstance(cases, Cases) else cases(), plan.maps)
    except InputError as error:
        verdict = {Missing: MISSING, OtherDtype: OTHER_DTYPE}.get(type(error), RAISES)
        return Checked(OpResult(audited.name, setting, verdict, [str(error)]))


def _subject(audited: Audited, setting: Setting, seed: int) -> Subject:
    if isinstance(audited, LiveLibrary):
        return subject_of(setting, trace(audited.backend(setting), setting), audited.library, seed)
    if audited.lacks_binary64 and setting.fmt is BINARY64:
        raise Missing(f"{audited.name} has no complex128.")
    if reason := obstacle(audited, setting):
        raise Missing(reason)
    return subject_of(setting, trace(audited, setting), None, seed)
