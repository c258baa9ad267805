"""Hill climbing. It sees only heights and bit patterns, so it suits any formula."""

from collections.abc import Callable, Mapping
from functools import cache
from itertools import cycle, islice
from threading import Event
from typing import NamedTuple

import numpy as np

from cplxdiag.formats.arrays import Array, parts
from cplxdiag.formats.floats import Format
from cplxdiag.inputs.ranges import Span
from cplxdiag.sweep.domain import Domain

_CLIMBERS = 512
_ROUNDS = 5


class Summit(NamedTuple):
    height: float
    operands: Array
    value: complex


def climb(
    evaluate: Callable[[Array], tuple[Array, Array]],
    cases: Array,
    domain: Domain,
    spans: Mapping[int, Span],
    budget: int,
    random: np.random.Generator,
    stop: Event | None = None,
) -> Summit:
    """The highest case that is reached, and its result.

    `cases` has a row for each operand, and `evaluate` gives the height and result of each column.
    Climbers step at random, keep what is no worse, and are thinned to the best quarter in each
    round. A step moves one of the parts that `spans` lists, so that the lucky rounding errors of
    the others are kept.
    """
    batch = cases.shape[1]
    heights, values = evaluate(cases)
    climbers, rows = min(_CLIMBERS, max(batch // 4, 1)), cycle(spans)
    for _ in range(_ROUNDS):
        best = np.argsort(-heights, kind="stable")[:climbers]
        cases, heights, values = cases[:, best], heights[best], values[best]
        tries = batch // climbers
        for row in islice(rows, max(budget // batch - 1, 0) // _ROUNDS):
            if stop and stop.is_set():
                break
            moved = np.repeat(cases, tries, axis=1)
            _step(parts(moved)[row // 2, :, row % 2], spans[row], domain[row // 2].fmt, random)
            new_heights, new_values = evaluate(moved)
            chosen = new_heights.reshape(-1, tries).argmax(axis=1) + np.arange(climbers) * tries
            better = new_heights[chosen] >= heights
            chosen = chosen[better]
            cases[:, better] = moved[:, chosen]
            heights[better], values[better] = new_heights[chosen], new_values[chosen]
        climbers = max(climbers // 4, 1)
    winner = heights.argmax()
    return Summit(heights[winner], cases[:, winner], values[winner])


def _step(part: Array, span: Span, fmt: Format, random: np.random.Generator) -> None:
    """Move each value by a log-uniform number of floats, in place."""
    real = np.dtype(fmt.part_dtype)
    integer = np.dtype(f"i{real.itemsize}")
    low, high = np.array(span, real).view(integer).tolist()
    noise = random.bit_generator.random_raw(len(part)).view(np.int64)
    step = noise >> _shifts(fmt.precision, (high - low).bit_length()).take(noise & 0xFF)
    pattern = abs(part).astype(real, copy=False).view(integer)
    moved = pattern + np.minimum(np.maximum(step, low - pattern), high - pattern)
    np.copysign(moved.astype(integer, copy=False).view(real), part, out=part)


@cache
def _shifts(precision: int, span_bits: int) -> Array:
    """Right shifts that cut a random word to a step, 256 to choose from.

    Most steps fall in the significand's leading bits: smaller ones only draw the rounding errors
    anew, while these also move towards where such errors count most.
    """
    leading = np.linspace(max(precision - 11, 1), precision - 1, 224, endpoint=False)
    anywhere = np.linspace(1, span_bits + 1, 32, endpoint=False)
    return np.asarray(63 - np.minimum(np.concatenate([leading, anywhere]), span_bits), np.int64)
