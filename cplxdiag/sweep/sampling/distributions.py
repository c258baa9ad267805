"""The operands of a sweep, as a graph of the row's index."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from cplxdiag.engines.protocol import Program
from cplxdiag.engines.selection import build
from cplxdiag.formats.arrays import Array
from cplxdiag.formats.floats import BINARY16, BINARY32, BINARY64, Format
from cplxdiag.graph.functions import copysign, isfinite, isnan, where
from cplxdiag.graph.machine import (
    Int,
    bits,
    clamp,
    column,
    from_bits,
    gather,
    parameter,
    rarely,
    row_index,
    truncate,
)
from cplxdiag.graph.nodes import Kind, Node, substitute
from cplxdiag.graph.sinks import store
from cplxdiag.graph.values import Complex, Real, constant
from cplxdiag.inputs.ranges import Span
from cplxdiag.ops.definition import Op
from cplxdiag.ops.landmarks import Landmarks
from cplxdiag.sweep.domain import Domain, OperandDomain
from cplxdiag.sweep.sampling.cancellation import cancelling
from cplxdiag.sweep.sampling.draws import KEY, Draws, stream_key
from cplxdiag.sweep.sampling.landmarks import moderate_exponent, near_landmark

DISTRIBUTIONS = ("unit", "wide", "cancel", "edge")
EXHAUSTIVE = "exhaustive"
_CODES = (*DISTRIBUTIONS, EXHAUSTIVE)
# The names of inputs. They have spaces, which no operand's name can have.
_DISTRIBUTION, ROWS = "distribution code", "row indices"

# The parts of all operands, in order.
Sampler = tuple[Node, ...]


def sampler(op: Op, domain: Domain, distributions: Sequence[str]) -> Sampler:
    """One graph for all the distributions, so that one compile serves them all."""
    first, *others = distributions
    parts = _parts(op, domain, first)
    for name in others:
        parts = rarely(
            parameter(_DISTRIBUTION) == _CODES.index(name), _parts(op, domain, name), parts
        )
    return tuple(part.node for part in parts)


def sampler_inputs(distribution: str, seed: int) -> dict[str, int]:
    return {_DISTRIBUTION: _CODES.index(distribution), KEY: stream_key(seed, distribution)}


def operands_of(sampler: Sampler) -> list[Complex]:
    return [Complex(Real(re), Real(im)) for re, im in zip(sampler[::2], sampler[1::2], strict=True)]


def samples_at(
    sampler: Sampler, distribution: str, seed: int, rows: Array, engine: str = "numpy"
) -> list[Array]:
    """The operands of the given rows."""
    inputs = {**sampler_inputs(distribution, seed), ROWS: rows.astype(np.int64)}
    return list(_operands_program(sampler, engine)(len(rows), inputs).values())


def by_row(sampler: Sampler) -> Sampler:
    """For rows whose indices are given, as the input ROWS."""
    return substitute(sampler, {row_index().node: column(ROWS, Kind.INT64)})


@lru_cache
def _operands_program(sampler: Sampler, engine: str) -> Program:
    operands = operands_of(by_row(sampler))
    return build(tuple(store(place, z) for place, z in enumerate(operands)), engine)


def unit_span(span: Span, fmt: Format) -> Span:
    """`unit` keeps below 1, unless the user's range lies above that."""
    return Span(span.low, min(span.high, 1 if span.low < 1 else fmt.largest))


def _parts(op: Op, domain: Domain, distribution: str) -> tuple[Real, ...]:
    draws = Draws()
    if distribution == EXHAUSTIVE:
        operands = [_every_half() for _ in domain]
    else:
        draw = _DRAW[distribution]
        operands = [Complex(draw(draws, operand), draw(draws, operand)) for operand in domain]
    operands = [_constrained(z, operand) for z, operand in zip(operands, domain, strict=True)]
    if distribution == "cancel":
        moved = cancelling(op, domain, [z.to(BINARY64) for z in operands], draws)
        operands = list(map(_within_span, moved, operands, domain))
    if distribution == "edge":
        operands = [_or_landmark(op, *pair, draws) for pair in zip(operands, domain, strict=True)]
    if distribution not in ("unit", EXHAUSTIVE):
        operands = [_moderated(op, operands, place, domain, draws) for place in range(len(domain))]
    return tuple(part for z in operands for part in z)


def _or_landmark(op: Op, z: Complex, operand: OperandDomain, draws: Draws) -> Complex:
    """One row in four goes to the op's own landmarks."""
    if not (operand.name in op.landmarks and operand.free_parts):
        return z
    near = near_landmark(op.landmarks[operand.name], operand, draws, extreme=True)
    return where(draws.below(4) == 0, _within_span(near, z, operand), z)


def _moderated(
    op: Op, operands: Sequence[Complex], place: int, domain: Domain, draws: Draws
) -> Complex:
    """One operand, made smaller if it is an exponent that takes the result out of range."""
    operand = domain[place]
    base = op.landmarks.get(operand.name, Landmarks()).base
    if base is None or not operand.free_parts:
        return operands[place]
    exponent = operands[place].to(BINARY64)
    raised = operands[op.operands.index(base)] if isinstance(base, str) else exponent.like(base)
    return _constrained(moderate_exponent(exponent, raised.to(BINARY64), operand, draws), operand)


def _constrained(z: Complex, operand: OperandDomain) -> Complex:
    if operand.fixed is not None:
        return Complex(Real(constant(operand.fixed.real, operand.fmt)), operand.fixed.imag)
    return Complex(z.re, 0 if operand.real else z.im).to(operand.fmt)


def _within_span(moved: Complex, original: Complex, operand: OperandDomain) -> Complex:
    low, high = operand.span.low, min(operand.span.high, operand.fmt.largest)
    clamped = Complex(*(copysign(clamp(abs(part), low, high), part) for part in moved))
    return where(isfinite(moved), _constrained(clamped, operand), original)


def _unit(draws: Draws, operand: OperandDomain) -> Real:
    return draws.uniform(unit_span(operand.span, operand.fmt), operand.fmt)


def _wide(draws: Draws, operand: OperandDomain) -> Real:
    return draws.log_uniform(operand.span.finite(operand.fmt), operand.fmt)


def _edge(draws: Draws, operand: OperandDomain) -> Real:
    """A special value of the format. One in four is moved up to a binade towards zero."""
    fmt, span = operand.fmt, operand.span
    magnitudes = [value for value in _special_values(fmt) if span.holds(value)]
    if span != Span():
        magnitudes += [*span.finite(fmt)] * 4
    else:
        magnitudes.append(math.nan)
    unit = draws.signed_unit(fmt)
    value = gather(magnitudes, draws.below(len(magnitudes)), fmt.carrier)
    pattern = bits(value) - truncate(abs(unit) * 2.0 ** (fmt.carrier.precision - 1))
    moved = where((pattern > 0) & isfinite(value), from_bits(pattern, fmt.carrier), value)
    value = where((draws.below(4) == 0) & (moved >= span.low), moved, value)
    return where(isnan(value), math.nan, copysign(value, unit))  # text cannot give a NaN a sign


def _special_values(fmt: Format) -> list[float]:
    tiny, normal, largest = fmt.smallest, fmt.smallest_normal, fmt.largest
    limits = [tiny, 3 * tiny, normal - tiny, normal, 1 / normal, largest / 2, largest]
    roots = [math.sqrt(limit) for limit in (tiny, normal, largest / 2, largest)]
    ordinary = [fmt.u, 0.1, 0.5, 1 - fmt.u, 1, 1, 1 + 2 * fmt.u, 2, 3]
    values = [0, 0, *limits, *roots, 2.0 ** ((fmt.emax + 1) // 2), *ordinary, math.inf]
    return [fmt.round(float(value)) for value in values]


def _every_half() -> Complex:
    """The row's 32 bits, read as two binary16 values."""

    def half(pattern: Int) -> Real:
        value = from_bits(pattern, BINARY16).to(BINARY32)
        return where(isnan(value), math.nan, value)

    index = row_index().to(Kind.INT32)
    return Complex(half(index >> 16), half(index))


_DRAW: dict[str, Callable[[Draws, OperandDomain], Real]] = {
    "unit": _unit,
    "wide": _wide,
    "cancel": _unit,
    "edge": _edge,
}
