"""Cases that are hard within one range of magnitudes, as arrays with a row for each operand.

They are the same for every seed, so that advice hardly depends on it.
"""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from cplxdiag.formats.arrays import Array, joined, parts
from cplxdiag.formats.portable import exp2
from cplxdiag.reference.stored import StoredReference
from cplxdiag.sweep.cases import constrained
from cplxdiag.sweep.domain import Domain
from cplxdiag.sweep.plan import MAX_SAMPLES, Plan
from cplxdiag.sweep.sampling.distributions import DISTRIBUTIONS, sampler, samples_at
from cplxdiag.sweep.statistics.results import Example

_ROWS = 4096


class HardCases:
    """Samples are drawn once and moved into each range, so no range needs a program of its own."""

    def __init__(self, plan: Plan, core: Domain, known: Sequence[Example]) -> None:
        """Samples come from each distribution, and from `cancel` again within the narrow `core`."""
        self._plan = plan
        self.zero_parts = tuple(
            operand.name
            for operand in plan.domain
            if operand.span.low == 0 and len(operand.free_parts) == 2
        )
        op, unswept = plan.setting.op, MAX_SAMPLES + np.arange(_ROWS)
        has_all = plan.distributions == DISTRIBUTIONS
        everywhere = plan.sampler if has_all else sampler(op, plan.domain, DISTRIBUTIONS)
        batches = [samples_at(everywhere, name, 0, unswept) for name in DISTRIBUTIONS]
        self._cancelling = np.stack(samples_at(sampler(op, core, ["cancel"]), "cancel", 0, unswept))
        on_circles = _on_circles(plan, np.stack(batches[0]))
        self._samples: Array = np.concatenate([*batches, self._cancelling, *on_circles], axis=1)
        # In a fixed order, whichever of the sweep's chunks finished first.
        operands = sorted((case.operands for case in known), key=repr)
        self._known = np.array(operands, self._samples.dtype).reshape(-1, len(core)).T
        # Formulas mostly try the same ranges.
        self.few, self.many = lru_cache(64)(self._few), lru_cache(8)(self._many)

    def _few(self, domain: Domain) -> StoredReference:
        """Mostly corners, which are where a range that is too wide shows it."""
        return self._cases(domain, _ROWS // 4, self._samples[:, ::61])

    def _many(self, domain: Domain) -> StoredReference:
        inside = (self.moved_into(domain, self._known) == self._known).all(axis=0)
        samples = np.concatenate([self._samples, self._known[:, inside]], axis=1)
        return self._cases(domain, 2 * _ROWS, samples)

    def _cases(self, domain: Domain, corners: int, samples: Array) -> StoredReference:
        cancelling = _scaled_to_ends(domain, self._cancelling[:, : corners // 2])
        moved = self.moved_into(domain, np.concatenate([samples, cancelling], axis=1))
        return self.with_reference(np.concatenate([self._corners(domain, corners), moved], axis=1))

    def with_reference(self, cases: Array) -> StoredReference:
        return self._plan.reference(list(cases))

    def moved_into(self, domain: Domain, cases: Array) -> Array:
        """A part that is too small goes to the range's end or, every other time, to its axis."""
        moved = np.array(cases, order="C")
        to_axis = np.arange(cases.shape[1]) % 2 == 0
        for operand, pairs in zip(domain, parts(moved), strict=True):
            vanishing = (abs(pairs) < operand.span.low) & (to_axis[:, None] | (pairs == 0))
            vanishing &= ~vanishing[:, ::-1] & (operand.name in self.zero_parts)
            low, high = operand.span
            inside = np.where(vanishing, 0, np.fmin(np.fmax(abs(pairs), low), high))
            for part in operand.free_parts:
                np.copysign(inside[:, part], pairs[:, part], out=pairs[:, part])
        return moved

    @np.errstate(over="ignore")
    def _corners(self, domain: Domain, rows: int) -> Array:
        """Each part is near one end of the range, near its centre, or anywhere in it."""
        random = np.random.default_rng(rows)
        # However many operands there are, these rows have all parts at the ends.
        only_ends = random.random(rows) < 0.25
        # In these, every part is within a few floats of its place, so that differences are tiny.
        tight = random.random(rows) < 0.125
        magnitudes = []
        for operand in domain:
            low, high = operand.span
            places = random.integers(0, np.where(only_ends, 2, 6), (2, rows))
            places[1] = np.where(random.random(rows) < 0.5, places[0], places[1])
            # Up to a binade from that place: often just a few floats, or none.
            closeness = np.where(random.random((2, rows)) < 0.6, 0, random.random((2, rows)) * 1.5)
            distance = np.where(tight, 4 * operand.fmt.u, exp2(-operand.fmt.precision * closeness))
            inwards = 1 + random.random((2, rows)) * distance
            anywhere = exp2(random.uniform(math.log2(low), math.log2(high), (2, rows)))
            is_above = random.integers(0, 2, rows)
            central = operand.span.centre * np.where(is_above, inwards, 1 / inwards)
            pair = np.choose(places, [low * inwards, high / inwards] * 2 + [anywhere, central])
            if operand.name in self.zero_parts:
                pair[random.integers(0, 2, rows), np.arange(rows)] *= random.random(rows) < 0.8
            magnitudes.append(pair)
        return np.stack(constrained(np.nan_to_num(np.concatenate(magnitudes)), domain, random))


def _on_circles(plan: Plan, samples: Array) -> Iterator[Array]:
    """Samples with one operand on a landmark's circle, at any small angle from where it turns.

    There one part is about the square of the other, as on |1 + z| = 1 beside the origin, and a
    formula's test for the circle can cancel to exactly zero.
    """
    for place, operand in enumerate(plan.domain):
        marks = plan.setting.op.landmarks.get(operand.name)
        for centre, radius in marks.circles if marks and len(operand.free_parts) == 2 else ():
            # exp(iθ) − 1, without cancellation, from tan(θ/2).
            tangents = exp2(np.linspace(-operand.fmt.precision, 0, _ROWS // 4)) / 2
            sines = 2 * tangents / (1 + tangents * tangents)
            chords = joined(-tangents * sines, sines)
            spokes = radius * np.resize([1, 1j, -1, -1j], len(chords))
            points = (centre + spokes) + spokes * chords
            cases = samples[:, : len(chords)].copy()
            cases[place] = joined(*parts(points).T.astype(operand.fmt.part_dtype))
            yield cases


@np.errstate(all="ignore")
def _scaled_to_ends(domain: Domain, cases: Array) -> Array:
    """Each operand times the power of two that takes it to one end of its range.

    A product or quotient that cancels still does there, perhaps to a subnormal.
    """
    scaled, random = np.array(cases, order="C"), np.random.default_rng(0)
    for operand, pairs in zip(domain, parts(scaled), strict=True):
        if operand.free_parts:
            exponents = np.frexp(pairs)[1]
            to_bottom = math.frexp(operand.span.low)[1] - np.minimum(*exponents.T)
            to_top = math.frexp(operand.span.high)[1] - np.maximum(*exponents.T)
            # Half of the rows stay a binade inside, where no part is beyond the end.
            inwards, at_top = random.integers(0, 2, (2, len(pairs)))
            shift = np.where(at_top, to_top - inwards, to_bottom + inwards)
            pairs[:] = np.ldexp(pairs, shift[:, None].astype(np.intc)).astype(
                operand.fmt.part_dtype
            )
    return scaled
