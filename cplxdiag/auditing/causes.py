"""Why a finding's value is wrong: a known formula gives it too, or it is right for other input."""

from collections.abc import Sequence

import numpy as np

from cplxdiag.auditing.faults import FAILURES, Fault
from cplxdiag.auditing.findings import Run
from cplxdiag.auditing.results import Finding
from cplxdiag.auditing.subject import Subject
from cplxdiag.backends.models import Model, trace
from cplxdiag.backends.registry import BACKENDS, usable
from cplxdiag.diagnose.case import evaluate_case
from cplxdiag.diagnose.matching import likeliest_first, ranked_matches
from cplxdiag.diagnose.mirrors import flushed_operands, mirror_of
from cplxdiag.diagnose.near import is_near
from cplxdiag.formats.arrays import as_arrays, spread_rows
from cplxdiag.formats.digits import hex_text
from cplxdiag.inputs.printed import printed_in_full

_ROWS = 96
# Unrelated faults all end in 0, an infinity or NaN, so one equal value proves nothing.
_LEAST_SHARE = 0.6
_MOST_FORMULAS = 3
_EXPLAINED = (*FAILURES, Fault.IMPRECISE)


def likeliest_formulas(run: Run) -> list[Model]:
    """Those that give the bits of most cases, as many faulty ones among them as others."""
    subject, setting = run.subject, run.subject.setting
    if not subject.model.backend.live:
        return [subject.model]
    faulty = run.judged.fault != Fault.OK
    groups = (np.flatnonzero(faulty), np.flatnonzero(~faulty))
    rows = np.concatenate([group[spread_rows(len(group), _ROWS)] for group in groups])

    known = [trace(each, setting) for each in usable(BACKENDS.values(), setting, False)]
    # Of backends with the same steps, one of the library's own is the one to name.
    about = subject.model.backend.about
    known = likeliest_first(known, setting)
    known.sort(key=lambda model: not about.startswith(model.backend.system or "?"))
    distinct = {model.formula: model for model in reversed(known)}
    models = {model.name: model for model in known if distinct[model.formula] is model}
    operands, values = [z[rows] for z in run.operands], run.measured.scores.value[rows]
    matches = ranked_matches(setting, list(models.values()), operands, values)
    names = [name for match in matches if match.share >= _LEAST_SHARE for name in match.names]
    return [models[name] for name in names[:_MOST_FORMULAS]]


def with_cause(subject: Subject, finding: Finding, formulas: Sequence[Model]) -> Finding:
    setting, case = subject.setting, finding.case
    if finding.fault not in _EXPLAINED or finding.exception:
        return finding
    seen = printed_in_full(case.value)
    mirror = mirror_of(seen, setting, case.operands, [])
    finding = finding._replace(across_cut=bool(mirror and mirror.across_cut))
    for model in formulas:
        (outcome,) = evaluate_case(setting, [model], case.operands, with_steps=True).outcomes
        if outcome.cause and outcome.score.status is case.score.status:
            is_same = hex_text(outcome.value) == hex_text(case.value)
            *operands, value = as_arrays([*case.operands, case.value], setting.fmt)
            if is_same or is_near(setting, model, operands, value)[0]:
                formula = model.name if model is not subject.model else None
                return finding._replace(formula=formula, cause=outcome.cause)
    return finding._replace(flushed=flushed_operands(seen, setting, case.operands) is not None)
