"""What --detail adds to a sweep: the figures of each distribution, and every worst case."""

from collections.abc import Sequence
from functools import partial
from operator import attrgetter

from cplxdiag.backends.backend import Backend
from cplxdiag.ops.setting import Setting
from cplxdiag.reference.status import FAILURES, Status
from cplxdiag.report.text.advice import advice_document
from cplxdiag.report.text.cells import footnotes
from cplxdiag.report.text.document import (
    BREAK,
    Document,
    Grid,
    Heading,
    Paragraph,
    Row,
    Styled,
    Verbatim,
    Words,
)
from cplxdiag.report.wording.commands import array_replay, replay
from cplxdiag.report.wording.phrases import about, figure, marked, percent
from cplxdiag.sweep.run import Sweep
from cplxdiag.sweep.statistics.results import Example, Result
from cplxdiag.sweep.statistics.summary import METRICS
from cplxdiag.sweep.verdict.verdict import Verdict

_FIGURES = [
    f"{metric} {BREAK}{statistic}" for metric in METRICS for statistic in ("p50", "p99", "max")
]


def detail_document(sweep: Sweep, verdict: Verdict) -> Document:
    plan = sweep.plan
    rows = []
    for standing in verdict.standings:
        op, backends = plan.setting.op.name, [model.backend for model in standing.models]
        section = ", ".join(marked(backend, op) for backend in backends)
        section += f": {about(backends[0], op)}" * (len(backends) == 1)
        for result in (result for result in sweep.results if result.model is standing.model):
            correct = percent(result.status[Status.CORRECT], result.samples)
            cells: list[Words] = [result.dist, correct, *map(figure, (*result.ulp, *result.rel_u))]
            rows.append(Row([*cells, _failed(result)], _breakdown(result), section))
            section = ""
    document: Document = [
        Heading(f"Each distribution: {_conditions(sweep)}"),
        Grid(("dist", "correct", *_FIGURES, "failed"), "<>>>>>>>>", rows),
        Paragraph(_basis(sweep), "dim"),
        *footnotes(plan.setting, plan.models),
    ]
    return document + (advice_document(plan, verdict) if sweep.advice else []) + _replays(sweep)


def _conditions(sweep: Sweep) -> str:
    plan, fewest = sweep.plan, min(result.samples for result in sweep.results)
    text = (
        f"{'at least ' * sweep.partial}{fewest:,} samples, seed {plan.seed}, "
        f"{plan.sampling_engine} engine"
    )
    return text + f", a search of {sweep.analyses.budget:,} evaluations" * sweep.analyses.search


def _basis(sweep: Sweep) -> str:
    maxima = "proven: every input was tried" if sweep.proven else "observed, not proven"
    return (
        f"Maxima are {maxima}. They and the percentiles cover finite errors. "
        "Ordinary operands are unit, hard ones cancel, and extreme ones wide and edge."
    )


def _failed(result: Result) -> Styled:
    count = result.avoidable_failures
    return Styled(percent(count, result.samples), "red") if count else Styled("0")


def _breakdown(result: Result) -> list[Words]:
    texts = []
    for status, count in reversed(result.avoidable.items()):
        found = result.examples.get(status.label)
        if count or (found and found.is_avoidable_failure):
            texts.append(
                f"{status.label} {percent(count, result.samples) if count else 'by search'}"
            )
    apart = {
        "ill-conditioned": result.ill_conditioned,
        "a non-zero part for an exact zero": result.nonzero_parts,
    }
    others = [f"{name} {percent(n, result.samples)}" for name, n in apart.items() if n]
    groups = [", ".join(texts), "not failures: " * bool(others) + ", ".join(others)]
    return [Styled("; ".join(filter(None, groups)), "dim")] if texts or others else []


def _replays(sweep: Sweep) -> Document:
    """Each backend's largest errors and one case of each failure. Backends share a command."""
    setting = sweep.plan.setting
    later_live = [model.name for model in sweep.plan.models if model.backend.live][1:]
    found: dict[tuple[str, str], list[tuple[Backend, Example, str]]] = {}
    for label in (*METRICS, *(status.label for status in FAILURES[::-1])):
        for model in sweep.plan.models:
            own = [result for result in sweep.results if result.model is model]
            cases = [result.examples[label] for result in own if label in result.examples]
            if not cases or (label not in METRICS and model.name == sweep.analyses.only_fails):
                continue
            if label in METRICS:
                case = max(cases, key=attrgetter(f"score.{label}"))
                caption = f"{label} {figure(getattr(case.score, label))}"
            else:
                case = min(cases, key=partial(_plainness, setting))
                caption = label
            caption += " (ill-conditioned)" * case.ill_conditioned
            # A command holds one observed value, and an array is replayed for one library.
            alone = model.name in later_live or case.array is not None
            key = replay(setting, case.operands, ()), model.name if alone else ""
            found.setdefault(key, []).append((model.backend, case, caption))
    lines: list[Sequence[Words]] = []
    for finds in found.values():
        backends = {backend.name: backend for backend, _, _ in finds}
        captions: dict[str, list[str]] = {}
        for backend, _, caption in finds:
            captions.setdefault(caption, []).append(backend.name)
        comment = "; ".join(f"{caption}: {', '.join(names)}" for caption, names in captions.items())
        backend, case, _ = max(finds, key=lambda find: find[0].live)
        lines.append([Styled(f"# {comment}", "dim")])
        command = replay(setting, case.operands, list(backends.values()), case.value)
        lines.append([array_replay(setting, backend, case.array) or command])
    return [Heading("Every worst case"), Verbatim(lines)] if lines else []


def _plainness(setting: Setting, case: Example) -> tuple[bool, int]:
    """The key that puts true failures first, and of those the shortest."""
    return case.ill_conditioned, len(replay(setting, case.operands, ()))
