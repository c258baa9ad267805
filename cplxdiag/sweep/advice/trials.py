"""How each formula fares on cases that are made to be hard within one range of magnitudes."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cplxdiag.formats.arrays import Array
from cplxdiag.formats.floats import Format
from cplxdiag.graph.nodes import walk
from cplxdiag.ops.setting import Graph
from cplxdiag.reference.batch import references
from cplxdiag.reference.status import Status
from cplxdiag.sweep.cases import constrained
from cplxdiag.sweep.domain import Domain
from cplxdiag.sweep.plan import Plan, Throughput
from cplxdiag.sweep.sampling.distributions import DISTRIBUTIONS, sampler, samples_at
from cplxdiag.sweep.statistics.results import Example

_ROWS = {Throughput.ORACLE: 48, Throughput.LIBRARY: 512, Throughput.ARITHMETIC: 1024}


class Worst(NamedTuple):
    """One formula's worst case in a trial. The error is in u, and infinite for a failure."""

    error: float
    operands: list[complex]
    value: complex
    samples: int


def quick_trial(plan: Plan, domain: Domain) -> dict[Graph, Worst]:
    return _judged(plan, _corners(plan, domain, _ROWS[plan.throughput]))


def thorough_trial(plan: Plan, domain: Domain, known: Sequence[Example]) -> dict[Graph, Worst]:
    """On corners, on every distribution within the range, and on the known cases there."""
    rows, graph = 8 * _ROWS[plan.throughput], sampler(plan.setting.op, domain, DISTRIBUTIONS)
    batches = [samples_at(graph, name, plan.seed, np.arange(rows)) for name in DISTRIBUTIONS]
    batches.append(_corners(plan, domain, 2 * rows))
    inside = [case.operands for case in known if _is_inside(case.operands, domain)]
    batches.append(list(np.array(inside, batches[0][0].dtype).reshape(-1, len(domain)).T))
    return _judged(plan, [np.concatenate(column) for column in zip(*batches, strict=True)])


@np.errstate(over="ignore")
def _corners(plan: Plan, domain: Domain, rows: int) -> list[Array]:
    random = plan.random("corners", [operand.span for operand in domain], rows)
    magnitudes = []
    for operand, asked in zip(domain, plan.domain, strict=True):
        low, high = operand.span
        # Half of the operands have both parts in one place.
        places = random.integers(0, 6, (2, rows))
        places[1] = np.where(random.random(rows) < 0.5, places[0], places[1])
        # Up to a binade from that place: often just a few floats, or none.
        closeness = np.where(random.random((2, rows)) < 0.6, 0, random.random((2, rows)) * 1.5)
        inwards = 1 + random.random((2, rows)) * operand.fmt.u**closeness
        anywhere = 2 ** random.uniform(math.log2(low), math.log2(high), (2, rows))
        ends = [low * inwards, high / inwards] * 2
        pair = np.choose(
            places, [*ends, anywhere, operand.span.centre * inwards ** random.choice((-1, 1), rows)]
        )
        if asked.span.low == 0 and not operand.real:
            pair[random.integers(0, 2, rows), np.arange(rows)] *= random.random(rows) < 0.9
        magnitudes.append(pair)
    return constrained(np.nan_to_num(np.concatenate(magnitudes)), domain, random)


@np.errstate(all="ignore")
def _judged(plan: Plan, operands: Sequence[Array]) -> dict[Graph, Worst]:
    setting, fmt, worst = plan.setting, plan.setting.fmt, {}
    moduli = [abs(z.astype(np.complex128)) for z in operands]
    if setting.op.scale:
        wanted = references(setting, operands, plan.engine).astype(np.complex128)
        scale = setting.op.scale(*moduli)
    # An assertion cannot weigh an overflowed result. The infinities at ±1 and ±i are exact.
    at_pole = np.all([modulus == 1 for modulus in moduli], axis=0)
    for formula, scored in zip(plan.formulas, plan.scores(plan.formulas, operands), strict=True):
        errors, unsafe = scored.rel_u, scored.failed | ~(np.isfinite(scored.value) | at_pole)
        if setting.op.scale:
            # A result that cancels may be zero, or far off, and still be within this tolerance.
            # But the scale must not overflow, nor be so small that an underflow counts.
            errors = abs(scored.value - wanted) / scale / fmt.u
            unsafe = ~np.isfinite(scored.value) | (scored.status > Status.FALSE_ZERO)
            unsafe |= (scale > fmt.largest / 2) | (scale * fmt.u < _underflow_step(formula, fmt))
        errors = np.where(unsafe, np.inf, np.nan_to_num(errors, nan=0))
        row = errors.argmax()
        case = [complex(z[row]) for z in operands]
        worst[formula] = Worst(float(errors[row]), case, complex(scored.value[row]), len(errors))
    return worst


def _underflow_step(formula: Graph, fmt: Format) -> float:
    flushes = any(node.op == "flush" for node in walk(formula))
    return fmt.smallest_normal if flushes else fmt.smallest


def _is_inside(case: Sequence[complex], domain: Domain) -> bool:
    return all(
        z != 0 and all(part == 0 or operand.span.holds(part) for part in (z.real, z.imag))
        for z, operand in zip(case, domain, strict=True)
        if operand.free_parts
    )
