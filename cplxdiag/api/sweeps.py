"""Error statistics over many generated cases."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from operator import index
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

from cplxdiag.api.against import own_rows_only, with_old_row
from cplxdiag.api.fusions import array_rows
from cplxdiag.api.options import (
    Options,
    backend_choices,
    dtype_choosers,
    models_from,
    named_format,
    number,
    setting_from,
    unused_mode_notes,
)
from cplxdiag.backends.models import Model, trace
from cplxdiag.backends.registry import BACKENDS, backend_named, split_names
from cplxdiag.diagnose.fusions.search import FusionSearch
from cplxdiag.errors import InputError, quoted, unknown
from cplxdiag.formats.environment import callers_environment, default_environment
from cplxdiag.formats.floats import BINARY16, BINARY64
from cplxdiag.inputs.pasted_types import pasted_format
from cplxdiag.inputs.ranges import Bound, Span, span_between, whole_number
from cplxdiag.ops.registry import op_named
from cplxdiag.ops.setting import Setting
from cplxdiag.sweep.chunks import Progress
from cplxdiag.sweep.domain import Domain, OperandDomain
from cplxdiag.sweep.maps import choose_axes
from cplxdiag.sweep.plan import MAX_SAMPLES, Analyses, Plan, default_effort, engines_for
from cplxdiag.sweep.run import Sweep, first_samples, run
from cplxdiag.sweep.sampling.distributions import DISTRIBUTIONS, EXHAUSTIVE

__all__ = ["run_sweep"]

EVERY_OPERAND = "*"
MAX_JOBS = 1024


@default_environment()
def run_sweep(
    op: str = "div",
    *,
    samples: Bound | None = None,
    seed: int | None = None,
    dist: str | Sequence[str] = (),
    ranges: Mapping[str, tuple[Bound, Bound]] | None = None,
    fix: Mapping[str, Any] | None = None,
    exhaustive: bool = False,
    search: bool = False,
    only_fails: str | None = None,
    against: str | None = None,
    save_cases: str | PathLike[str] | None = None,
    budget: Bound | None = None,
    advice: bool = True,
    maps: bool = False,
    axes: Sequence[str] = (),
    fusions: bool = False,
    engine: str = "auto",
    jobs: Bound | None = None,
    scheduler: str | None = None,
    progress: Progress = lambda stage, done, total: None,
    **options: Unpack[Options],
) -> Sweep:
    """What `cplxdiag sweep` does. `ranges` is by operand name, or by "*" for all the others."""
    progress = callers_environment().wrap(progress)
    setting, notes = _setting(op, fix or {}, options)
    named = [*split_names(backend_choices(options)), only_fails, against]
    real_alpha = any(backend.real_alpha_only for name, backend in BACKENDS.items() if name in named)
    domain = _domain(setting, ranges or {}, fix or {}, real_alpha)
    if fusions and only_fails:
        raise InputError("--only-fails compares the backends as they are, so drop --fusions.")
    if against is not None and scheduler:
        raise InputError("--against compares the rows on this machine, so drop --scheduler.")
    if save_cases is not None:
        from cplxdiag.sweep.hard_inputs.files import check_can_save, save_cases_of

        check_can_save(setting, Path(save_cases))
    models = _models(setting, options, domain[-1], only_fails, fusions)
    if against is not None and not (backend_choices(options) or only_fails):
        models = own_rows_only(models, against, fusions)
    effort = default_effort(setting, models)
    workers = None if jobs is None else whole_number(jobs, "--jobs", MAX_JOBS)
    searches, draws_maps = bool(search or only_fails), bool(maps or axes)
    _check_workers(workers, scheduler, bool(options.get("live")), searches)
    if budget is not None and not searches:
        raise InputError("--budget is that of a search. Add --search or --only-fails.")
    if exhaustive:
        sampling = samples is not None or dist or ranges or searches
        _check_exhaustive(setting, domain, bool(sampling or (seed is not None and not draws_maps)))
        samples = 2**32
    distributions = (EXHAUSTIVE,) if exhaustive else _distributions(dist)
    count = whole_number(effort.samples if samples is None else samples, "-n", MAX_SAMPLES)
    plan = Plan(
        setting,
        models,
        domain,
        distributions,
        count,
        index(seed or 0),
        *engines_for(engine, effort, count, len(distributions)),
    )
    analyses = Analyses(
        search,
        only_fails,
        whole_number(effort.budget if budget is None else budget, "--budget", MAX_SAMPLES),
        advice,
        choose_axes(setting.op, domain, split_names(axes)) if draws_maps else None,
    )
    variants: Sequence[FusionSearch] = ()
    if fusions:
        models, variants = array_rows(setting, options, models, first_samples(plan))
        plan = replace(plan, models=models)
    if against is not None:
        models, old = with_old_row(setting, models, against)
        _check_alpha(old, domain[-1])
        plan, analyses = replace(plan, models=models), analyses._replace(against=old)
    sweep = run(plan, analyses, workers, scheduler, progress)
    if save_cases is not None and not sweep.partial:
        saved = save_cases_of(sweep, Path(save_cases))
        notes.append(f"Saved {saved:,} cases in {quoted(Path(save_cases).name)}.")
    return sweep._replace(notes=notes, fusions=variants)


def _setting(op: str, fix: Mapping[str, Any], options: Options) -> tuple[Setting, list[str]]:
    """With no dtype, a type in a fixed operand's text chooses it. Also gives notes on that."""
    fixed = dtype_choosers(op_named(op), [fix.get(name) for name in op_named(op).operands], options)
    texts = [value for value in fixed if isinstance(value, str)]
    pasted = pasted_format(texts, named_format(options.get("dtype")))
    setting = setting_from(op, options, pasted.fmt or BINARY64)
    return setting, pasted.notes + unused_mode_notes(setting)


def _domain(
    setting: Setting,
    ranges: Mapping[str, tuple[Bound, Bound]],
    fix: Mapping[str, Any],
    real_alpha: bool,
) -> Domain:
    for name in [*fix, *(name for name in ranges if name != EVERY_OPERAND)]:
        if name not in setting.op.operands:
            raise unknown(f"operand of {setting.op.name}:", name, setting.op.operands)
        if name in fix and name in ranges:
            raise InputError(f"{name} is fixed, so it cannot have a range too.")
    if len(fix) == len(setting.op.operands):
        raise InputError("every operand is fixed, which leaves one case. Use compare for that.")
    if EVERY_OPERAND in ranges and {*fix, *ranges} >= set(setting.op.operands):
        raise InputError(
            "the range with no name applies to no operand: each is fixed or has a range of its own."
        )
    domain = []
    for name, fmt in setting.operand_formats.items():
        bounds = ranges.get(name, ranges.get(EVERY_OPERAND))
        span = span_between(*bounds, fmt) if bounds else Span()
        fixed = number(fix[name], fmt, name) if name in fix else None
        domain.append(
            OperandDomain(name, fmt, span, fixed, real_alpha and name == setting.op.multiplier)
        )
    return domain


def _models(
    setting: Setting, options: Options, last: OperandDomain, only_fails: str | None, unfused: bool
) -> list[Model]:
    is_real = last.real if last.fixed is None else last.fixed.imag == 0
    models = models_from(setting, options, (), complex_alpha=not is_real, unfused=unfused)
    if only_fails and only_fails not in [model.name for model in models]:
        models.insert(
            0, trace(backend_named(only_fails, [model.backend for model in models]), setting)
        )
    if only_fails:
        suspect = next(model for model in models if model.name == only_fails)
        others = [model for model in models if model is not suspect]
        if not others:
            raise InputError("--only-fails needs at least one other backend to compare with.")
        if twins := [model.name for model in others if model.formula == suspect.formula]:
            raise InputError(
                f"{only_fails} cannot fail alone: it does the same steps as {', '.join(twins)}."
            )
    return models


def _check_alpha(old: Model, last: OperandDomain) -> None:
    if old.backend.real_alpha_only and last.fixed is not None and last.fixed.imag:
        raise InputError(f"{old.name} takes a real alpha only.")


def _distributions(choices: str | Sequence[str]) -> tuple[str, ...]:
    names = split_names([choices] if isinstance(choices, str) else choices) or ["all"]
    for name in names:
        if name not in (*DISTRIBUTIONS, "all"):
            raise unknown("distribution", name, DISTRIBUTIONS)
    return DISTRIBUTIONS if "all" in names else tuple(dict.fromkeys(names))


def _check_workers(jobs: int | None, scheduler: str | None, live: bool, searches: bool) -> None:
    if scheduler and live:
        raise InputError(
            "--live tests the library on this machine, so it cannot go to --scheduler."
        )
    if live and jobs and jobs > 1:
        raise InputError("--live runs as one job, since a library may not be thread-safe.")
    if scheduler and jobs and not searches:
        raise InputError(
            "with --scheduler the cluster scores the samples, so --jobs is only for a search."
        )


def _check_exhaustive(setting: Setting, domain: Domain, sampling_was_set: bool) -> None:
    free = [operand for operand in domain if operand.free_parts]
    if not (setting.fmt is BINARY16 and setting.op.arithmetic):
        raise InputError("--exhaustive is for an arithmetic op with --dtype complex32.")
    if len(free) != 1 or free[0].fmt is not BINARY16:
        names = ", ".join(operand.name for operand in free)
        raise InputError(f"--exhaustive needs one free complex32 operand, not {names}. Use --fix.")
    if sampling_was_set:
        raise InputError(
            "--exhaustive tries every input, so -n, --dist, --range, --seed and searches "
            "do not apply."
        )
