"""Ranges of magnitudes, as distances from each operand's centre, and how they grow and shrink."""

import math
from collections.abc import Callable, Iterable
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from typing import NamedTuple

from cplxdiag.inputs.ranges import Span
from cplxdiag.sweep.domain import Domain
from cplxdiag.sweep.plan import Plan

BINADE = 4  # steps, which are finer because exp overflows within ten binades
_LARGEST_MARGIN = 2 * BINADE


class Extent(NamedTuple):
    """How many steps a range goes below and above each operand's centre."""

    down: int
    up: int

    def within(self, least: "Extent", most: "Extent") -> "Extent":
        return Extent(*map(max, least, map(min, self, most)))


CORE = Extent(2 * BINADE, 2 * BINADE)


class Ranges:
    def __init__(self, plan: Plan) -> None:
        self._wholes = [
            operand._replace(span=operand.span.finite(operand.fmt)) for operand in plan.domain
        ]
        free = [operand for operand in self._wholes if operand.free_parts]
        # A power's base would get a very short range if the exponent grew with it.
        self._exponents = [
            name
            for name, landmarks in plan.setting.op.landmarks.items()
            if any(operand.name == landmarks.base for operand in free)
        ]
        steps = [_steps(end, operand.span) for operand in free for end in operand.span]
        self._whole = Extent(math.ceil(-min(steps)), math.ceil(max(steps)))

    def domain(self, extent: Extent) -> Domain:
        """With ends of one decimal digit, which are what users will read and type."""
        narrowed = []
        for operand in self._wholes:
            (low, high), centre = operand.span, operand.span.centre
            up = min(extent.up, CORE.up) if operand.name in self._exponents else extent.up
            if -extent.down > _steps(low, operand.span):
                bottom = 2 ** (math.log2(centre) - extent.down / BINADE)
                low = min(operand.fmt.round(with_digits(bottom, 1, ROUND_CEILING)), centre)
            if up < _steps(high, operand.span):
                top = 2 ** (math.log2(centre) + up / BINADE)
                high = max(operand.fmt.round(with_digits(top, 1, ROUND_FLOOR)), centre)
            narrowed.append(operand._replace(span=Span(low, high)))
        return tuple(narrowed)

    def grown(self, start: Extent, is_safe: Callable[[Domain], bool]) -> Extent:
        """By bisection: both ends together, then each alone. Then each backs off by a margin."""
        limit = Extent(*map(max, start, self._whole))

        def holds(down: int, up: int) -> bool:
            return is_safe(self.domain(Extent(down, up).within(start, limit)))

        both = _largest(min(start), max(limit), lambda k: holds(k, k))
        down = _largest(max(both, start.down), limit.down, lambda k: holds(k, both))
        up = _largest(max(both, start.up), limit.up, lambda k: holds(down, k))
        # An end that met no trouble needs no margin.
        ends = zip((down, up), limit, strict=True)
        backed_off = Extent(*(k if k >= most else k - margin(k) for k, most in ends))
        return backed_off.within(start, limit)

    def without(
        self, case: Iterable[complex], extent: Extent, least: Extent, gap: int
    ) -> list[Extent]:
        """Each way to draw in one end to a gap past a part of the case. The widest is first."""
        steps = [
            _steps(abs(part), operand.span)
            for z, operand in zip(case, self._wholes, strict=True)
            for part in (z.real, z.imag)
            if part and operand.free_parts
        ]
        reached = Extent(math.floor(-min(steps)), math.floor(max(steps))).within(least, extent)
        narrower = [
            extent._replace(down=max(reached.down - gap, least.down)),
            extent._replace(up=max(reached.up - gap, least.up)),
        ]
        return sorted((other for other in narrower if other != extent), key=sum, reverse=True)


def margin(steps: int) -> int:
    """How far an end keeps from the trouble that was met this far out."""
    return min(steps // 16, _LARGEST_MARGIN)


def with_digits(value: float, digits: int, rounding: str) -> float:
    return float(Context(prec=digits, rounding=rounding).create_decimal_from_float(value))


def _steps(magnitude: float, span: Span) -> float:
    return (math.log2(magnitude) - math.log2(span.centre)) * BINADE


def _largest(low: int, high: int, holds: Callable[[int], bool]) -> int:
    """Nearly the largest number up to `high` for which a test holds, given that `low` passes."""
    if high <= low or holds(high):
        return max(low, high)
    while high - low > max(margin(low) // 2, 1):
        middle = (low + high) // 2
        low, high = (middle, high) if holds(middle) else (low, middle)
    return low
