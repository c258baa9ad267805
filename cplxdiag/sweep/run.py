"""A whole sweep: sample, search, then advise and map."""

from collections.abc import Sequence
from functools import cache
from threading import Event
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from cplxdiag.backends.models import Model
from cplxdiag.diagnose.live import LiveReport, examine
from cplxdiag.diagnose.results import emulated
from cplxdiag.formats.arrays import Array
from cplxdiag.ops.setting import Graph
from cplxdiag.reference.status import FAILURES
from cplxdiag.sweep.advice.adviser import Adviser
from cplxdiag.sweep.advice.results import Advice
from cplxdiag.sweep.against.comparison import Comparison, compared
from cplxdiag.sweep.chunks import Progress, block_around, sample, with_live_arrays
from cplxdiag.sweep.executors import local_pool
from cplxdiag.sweep.maps import ErrorMap, error_maps
from cplxdiag.sweep.plan import Analyses, Plan
from cplxdiag.sweep.plane import Plane, plane_of
from cplxdiag.sweep.sampling.distributions import EXHAUSTIVE, samples_at
from cplxdiag.sweep.search.worst_cases import with_worst_cases
from cplxdiag.sweep.statistics.results import Cases, Example, Result, cases_by_row, result_of
from cplxdiag.sweep.statistics.summary import Summary

if TYPE_CHECKING:
    from cplxdiag.diagnose.fusions.search import FusionSearch

_TELLING_SAMPLES = 2048


class Sweep(NamedTuple):
    plan: Plan
    analyses: Analyses
    # For each backend, a result for each distribution.
    results: list[Result]
    # Ctrl-C cut it short.
    partial: bool
    advice: dict[str, Advice]
    maps: list[ErrorMap]
    # One for each real library.
    live_reports: list[LiveReport]
    # Sentences on how the options were read.
    notes: Sequence[str] = ()
    # With maps, for a function.
    plane: Plane | None = None
    fusions: Sequence["FusionSearch"] = ()
    against: Comparison | None = None

    @property
    def live(self) -> LiveReport | None:
        """The report on the first real library."""
        return next(iter(self.live_reports), None)

    @property
    def proven(self) -> bool:
        """Whether every possible input was tried."""
        return self.plan.distributions == (EXHAUSTIVE,) and not self.partial


def run(
    plan: Plan, analyses: Analyses, jobs: int | None, scheduler: str | None, progress: Progress
) -> Sweep:
    summaries: dict[str, list[Summary]] = {}
    results: dict[tuple[Graph, str], Result] = {}
    advice: dict[str, Advice] = {}
    maps: list[ErrorMap] = []
    plane = against = None
    live: list[LiveReport] = []
    partial = False
    try:
        sample(plan, summaries, jobs, scheduler, progress)
        results = _sampled(plan, summaries)
        if analyses.search or analyses.only_fails:
            _search(plan, analyses, results, jobs, progress)
        known = [case for result in results.values() for case in result.examples.values()]
        if analyses.against:
            against = compared(plan, analyses, analyses.against, known, jobs, progress)
        if analyses.advice:
            advise = cache(Adviser(plan, known).advise)
            for model in plan.models:
                progress("finding safe ranges", len(advice), len(plan.models))
                advice[model.name] = advise(model.formula)
        if analyses.axes:
            maps, plane = error_maps(plan, analyses.axes), plane_of(plan)
        live = [_examined(plan, model) for model in plan.models if model.backend.live]
    except KeyboardInterrupt:
        if not summaries:
            raise
        results, partial = results or _sampled(plan, summaries), True
    ordered = [
        results[model.formula, name]._replace(model=model)
        for model in plan.models
        for name in plan.distributions
        if name in summaries
    ]
    return Sweep(plan, analyses, ordered, partial, advice, maps, live, plane=plane, against=against)


def _search(
    plan: Plan,
    analyses: Analyses,
    results: dict[tuple[Graph, str], Result],
    jobs: int | None,
    progress: Progress,
) -> None:
    stop = Event()
    tasks = [(key, (plan, analyses, result, stop)) for key, result in results.items()]
    with local_pool(plan.workers(jobs), holds_gil=False) as pool:
        try:
            progress("searching", 0, len(tasks))
            for done, (key, result) in enumerate(pool.completed(with_worst_cases, tasks), start=1):
                results[key] = result
                progress("searching", done, len(tasks))
        finally:
            stop.set()


def _sampled(plan: Plan, summaries: dict[str, list[Summary]]) -> dict[tuple[Graph, str], Result]:
    models = list({model.formula: model for model in plan.models}.values())
    results = {}
    for name, of_formulas in summaries.items():
        rows = sorted({row for summary in of_formulas for row in summary.notable_rows().values()})
        cases = _cases_at(plan, models, name, rows)
        for model, summary, found in zip(models, of_formulas, cases, strict=True):
            result = result_of(plan.setting, model, name, summary, found)
            results[model.formula, name] = with_live_arrays(plan, result)
    return results


def _cases_at(
    plan: Plan, models: Sequence[Model], distribution: str, rows: list[int]
) -> list[Cases]:
    """A real library gets each row again among the same neighbours."""
    groups: set[Sequence[int]] = {tuple(rows)}
    if any(model.backend.live for model in models):
        groups = {block_around(plan, row) for row in rows}
    cases: list[Cases] = [{} for _ in models]
    for group in groups:
        operands = samples_at(plan.sampler, distribution, plan.seed, np.array(group))
        for found, values in zip(cases, emulated(plan.setting, models, operands), strict=True):
            every = cases_by_row(group, operands, values)
            found |= {row: every[row] for row in rows if row in every}
    return cases


def exclusive_failures(sweep: Sweep) -> list[Example]:
    results = [result for result in sweep.results if result.model.name == sweep.analyses.only_fails]
    failures = [status.label for status in FAILURES]
    return (
        []
        if sweep.partial
        else [r.examples[label] for r in results for label in failures if label in r.examples]
    )


def first_samples(plan: Plan) -> list[Array]:
    """Enough operands of each distribution to tell formulas apart."""
    rows = np.arange(_TELLING_SAMPLES)
    batches = [samples_at(plan.sampler, name, plan.seed, rows) for name in plan.distributions]
    return [np.concatenate(column) for column in zip(*batches, strict=True)]


def _examined(plan: Plan, live: Model) -> LiveReport:
    samples = first_samples(plan)
    own = [model for model in plan.models if model.backend.arguments and not model.backend.live]
    return examine(plan.setting, live, own, samples, [operand.fixed for operand in plan.domain])
