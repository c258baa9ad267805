"""A few hundred cases that tell most about the formulas of a sweep, each with its reasons."""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from cplxdiag.backends.models import Model
from cplxdiag.diagnose.results import emulated
from cplxdiag.engines.protocol import BLOCK
from cplxdiag.formats.arrays import Array
from cplxdiag.formats.digits import operand_text
from cplxdiag.ops.landmarks import Landmarks
from cplxdiag.reference.conditioning import ill_conditioned_rows
from cplxdiag.reference.status import FAILURES, Status
from cplxdiag.sweep.domain import OperandDomain
from cplxdiag.sweep.hard_inputs.branches import branches
from cplxdiag.sweep.plan import Plan
from cplxdiag.sweep.run import Sweep
from cplxdiag.sweep.sampling.distributions import EXHAUSTIVE, samples_at
from cplxdiag.sweep.statistics.results import Example
from cplxdiag.sweep.statistics.summary import METRICS

# Every reason gets one case. Then each gets more in turn, until there are this many.
_ENOUGH = 300
_MOST_REASONS = 3
_AXES = (0, 1, -1, 1j, -1j)

# A reason, and the places of the cases that it holds for, the best first.
Group = tuple[str, Array]


class HardInputs(NamedTuple):
    operands: list[Array]
    # Correctly rounded.
    expected: Array
    reasons: list[str]


def hard_inputs(sweep: Sweep) -> HardInputs:
    plan, setting, found = sweep.plan, sweep.plan.setting, list(_found_by(sweep))
    samples = {name: _samples(plan, name) for name in plan.distributions}
    landmarks = dict(_landmarks(plan, samples[plan.distributions[0]]))
    own = np.array([case.operands for _, case in found], setting.fmt.carrier.dtype)
    # Samples come first, in whole blocks, as a real library got them in the sweep.
    batches = [*samples.values(), *landmarks.values(), own.reshape(-1, len(plan.domain)).T]
    cases = np.concatenate(batches, axis=1)
    places = np.split(np.arange(cases.shape[1]), np.cumsum([b.shape[1] for b in batches])[:-1])
    sampled = dict(zip(samples, places, strict=False))

    groups = [(reason, places[-1][[place]]) for place, (reason, _) in enumerate(found)]
    groups += zip(landmarks, places[len(samples) :], strict=False)
    models = list({model.formula: model for model in reversed(plan.models)}.values())[::-1]
    operands = list(cases)
    reference = plan.reference(operands)
    for model, values in zip(models, emulated(setting, models, operands, plan.engine), strict=True):
        scores = reference.scores(values)
        status = scores.status
        fair = ~ill_conditioned_rows(setting, operands, scores, reference.values)
        errors = np.where(scores.failed | np.isnan(scores.rel_u), 0, scores.rel_u)
        groups += _error_groups(model, sampled, status * fair, errors)
        groups += [
            (f"branch of {model.name}: {words}", np.flatnonzero(taken))
            for words, taken in branches(setting, model, operands)
        ]
    # A case with no specified result has nothing to test against.
    specified = status != Status.UNSPECIFIED
    reasons = _chosen(cases, [(reason, rows[specified[rows]]) for reason, rows in groups])
    rows = list(reasons)
    expected = reference.values[rows]
    return HardInputs(list(cases[:, rows]), expected, list(map("; ".join, reasons.values())))


def _found_by(sweep: Sweep) -> Iterator[tuple[str, Example]]:
    """The cases that the sweep reports, each after its reason."""
    if sweep.against:
        for name, judgement in sweep.against.judgements.items():
            reason = f"regression of {name} against {sweep.against.old.name}"
            yield from ((reason, case.new) for case in judgement.cases)
    for result in sweep.results:
        for label, case in result.worst.items():
            if label in METRICS and not case.ill_conditioned:
                yield f"worst {label} of {result.model.name} in {result.dist}", case
            elif case.is_avoidable_failure:
                yield f"{label} in {result.model.name}", case


def _samples(plan: Plan, distribution: str) -> Array:
    rows = np.arange(BLOCK)
    if distribution == EXHAUSTIVE:
        rows = plan.random("hard inputs").integers(0, plan.samples, BLOCK)
    return np.stack(samples_at(plan.sampler, distribution, plan.seed, rows))


def _error_groups(
    model: Model, sampled: dict[str, Array], status: Array, errors: Array
) -> Iterator[Group]:
    for distribution, rows in sampled.items():
        for failure in FAILURES:
            yield f"{failure.label} in {model.name}", rows[status[rows] == failure]
        inexact = rows[errors[rows] > 0]
        descending = inexact[np.argsort(-errors[inexact], kind="stable")]
        yield f"large error of {model.name} in {distribution}", descending


def _landmarks(plan: Plan, samples: Array) -> Iterator[tuple[str, Array]]:
    """Cases with one operand at or beside a landmark, and the others as in the samples."""
    for place, operand in enumerate(plan.domain):
        marks = plan.setting.op.landmarks.get(operand.name, Landmarks())
        on_circles = (c.centre + c.radius * way for c in marks.circles for way in (1, 0.6 + 0.8j))
        for point in dict.fromkeys((*marks.points, marks.period, *on_circles, *_AXES)):
            values = [z for z in _around(complex(point), operand) if _may_take(operand, z)]
            cases = samples[:, : len(values)].copy()
            cases[place] = values
            name = operand_text(complex(*map(operand.fmt.round, _parts(point))), operand.fmt)
            yield f"landmark: {operand.name} at or beside {name}", cases


def _around(point: complex, operand: OperandDomain) -> list[complex]:
    """The point, with either sign of each zero, and then the floats beside it."""
    fmt = operand.fmt

    def beside(part: float) -> list[float]:
        if part == 0:
            return [0.0, -0.0, fmt.u, -fmt.u, fmt.smallest, -fmt.smallest]
        at = np.dtype(fmt.part_dtype).type(part)
        return [float(at), float(np.nextafter(at, 0 * at)), float(np.nextafter(at, 2 * at))]

    grid = product(*(enumerate(beside(part)) for part in _parts(point)))
    nearest_first = sorted(grid, key=lambda pair: pair[0][0] + pair[1][0])
    return [complex(re, im) for (_, re), (_, im) in nearest_first]


def _parts(z: complex) -> tuple[float, float]:
    return z.real + 0.0, z.imag + 0.0  # the literal -1j has a real part of −0


def _may_take(operand: OperandDomain, z: complex) -> bool:
    if operand.real:
        return operand.fixed is None and z.imag.hex() == (0.0).hex() and operand.span.holds(z.real)
    return operand.fixed is None and operand.span.holds(z.real) and operand.span.holds(z.imag)


def _chosen(cases: Array, groups: Iterable[Group]) -> dict[int, list[str]]:
    """The reasons of each chosen case, by its place. Equal cases are one."""
    groups = list(groups)
    reasons: dict[int, list[str]] = {}
    first_with: dict[bytes, int] = {}
    for turn in range(_ENOUGH):
        for reason, rows in groups:
            if turn < len(rows) and (turn == 0 or len(reasons) < _ENOUGH):
                row = first_with.setdefault(cases[:, rows[turn]].tobytes(), int(rows[turn]))
                own = reasons.setdefault(row, [])
                if reason not in own and len(own) < _MOST_REASONS:
                    own.append(reason)
    return reasons
