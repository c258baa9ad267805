"""A sweep, for people."""

from collections.abc import Sequence
from operator import attrgetter

from cplxdiag.backends.backend import Backend
from cplxdiag.formats.digits import operand_text
from cplxdiag.inputs.ranges import Span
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
    code,
)
from cplxdiag.report.text.live import live_document
from cplxdiag.report.text.maps import map_document
from cplxdiag.report.wording.commands import array_replay, replay
from cplxdiag.report.wording.phrases import about, figure, listed, marked, percent, title
from cplxdiag.report.wording.tolerance import span_text
from cplxdiag.sweep.run import Sweep, exclusive_failures
from cplxdiag.sweep.statistics.results import Example, Result
from cplxdiag.sweep.statistics.summary import METRICS

_FIGURES = [
    f"{metric} {BREAK}{statistic}" for metric in METRICS for statistic in ("p50", "p99", "max")
]


def sweep_document(sweep: Sweep) -> Document:
    plan = sweep.plan
    setting, op = plan.setting, plan.setting.op.name
    document: Document = [Heading(title(setting)), Paragraph(_conditions(sweep))]
    rows = []
    for before, result in zip([None, *sweep.results], sweep.results, strict=False):
        backend = result.model.backend
        starts = before is None or before.model is not result.model
        section = f"{marked(backend, op)}: {about(backend, op)}" if starts else ""
        cells: list[Words] = [result.dist, percent(result.status[Status.CORRECT], result.samples)]
        cells += [*map(figure, (*result.ulp, *result.rel_u)), _failed(result)]
        rows.append(Row(cells, _breakdown(result), section))
    document.append(Grid(("dist", "correct", *_FIGURES, "failed"), "<>>>>>>>>", rows))
    maxima = (
        "Maxima are proven: every input was tried."
        if sweep.proven
        else "Maxima are observed, not proven."
    )
    document.append(Paragraph(f"{maxima} They and the percentiles cover finite errors.", "dim"))
    document += map(Paragraph, sweep.notes)
    document += footnotes(setting, plan.models)
    document += map_document(sweep) if sweep.maps else []
    for report in sweep.live_reports:
        document += live_document(setting, report)
    document += advice_document(sweep) if sweep.advice else []
    return document + _replays(sweep) + (_only_fails(sweep) if sweep.analyses.only_fails else [])


def _conditions(sweep: Sweep) -> str:
    plan = sweep.plan
    counts = sorted({result.samples for result in sweep.results})
    each = " of each distribution" if len(plan.distributions) > 1 else ""
    text = f"{counts[0]:,} samples{each}, seed {plan.seed}, {plan.engine} engine"
    if sweep.partial:
        text = f"PARTIAL, as it was interrupted: at least {text}"
    for operand in plan.domain:
        if operand.fixed is not None:
            text += f", {operand.name} = {operand_text(operand.fixed, operand.fmt)}"
        elif operand.span != Span():
            text += f", {operand.name} within {span_text(operand.span, operand.fmt)}"
        text += f", {operand.name} real" * (operand.real and operand.fixed is None)
    return (
        text
        + f", then a search of {sweep.analyses.budget:,} evaluations each" * sweep.analyses.search
    )


def _failed(result: Result) -> Styled:
    return (
        Styled(percent(result.failures, result.samples), "bold red")
        if result.failures
        else Styled("0")
    )


def _breakdown(result: Result) -> list[Words]:
    counts = {status.label: result.status[status] for status in FAILURES[::-1]}
    texts = [f"{name} {percent(count, result.samples)}" for name, count in counts.items() if count]
    texts += [
        f"{name} by search"
        for name, count in counts.items()
        if not count and name in result.examples
    ]
    if result.nonzero_parts:
        texts.append(f"stray non-zero part {percent(result.nonzero_parts, result.samples)}")
    return [Styled(", ".join(texts), "dim")] if texts else []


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
                case, caption = (
                    min(cases, key=lambda c: len(replay(setting, c.operands, ()))),
                    label,
                )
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
    return [Heading("Replay the worst cases"), Verbatim(lines)] if lines else []


def _only_fails(sweep: Sweep) -> Document:
    name, models = sweep.analyses.only_fails, sweep.plan.models
    backends = [model.backend for model in models]
    others = listed([model.name for model in models if model.name != name])
    commands = [
        replay(sweep.plan.setting, case.operands, backends, case.value)
        for case in exclusive_failures(sweep)
    ]
    found = code(*sorted(set(commands), key=lambda command: (len(command), command)))
    return [
        Heading(f"Where {name} fails and {others} do not"),
        found if commands else Paragraph("No such case was found."),
    ]
