"""Which of two results is the better one, case by case."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cplxdiag.formats.arrays import Array, joined
from cplxdiag.formats.portable import modulus
from cplxdiag.reference.batch import ScoreArrays, exact_scores
from cplxdiag.reference.conditioning import SMALL_ERROR, ill_conditioned_rows
from cplxdiag.reference.status import Status
from cplxdiag.sweep.plan import Plan

# The fast measure cannot order two errors that differ by less than this share.
_TOO_CLOSE = 2.0**-18
# Heights above this are those of failures, so that any failure outranks any growth of an error.
_FAILURE_HEIGHT = 2.0**100


class Pairs(NamedTuple):
    """The scores of a new and an old result for each case."""

    operands: Sequence[Array]
    reference: Array
    new: ScoreArrays
    old: ScoreArrays
    # Failures that are not ill-conditioned.
    new_fails: Array
    old_fails: Array
    # The new error is large, failure or not, but no larger than the case's conditioning explains.
    is_excused: Array

    @property
    def neither_fails(self) -> Array:
        """Not even in an ill-conditioned way. Unspecified results are left out too."""
        specified = self.new.status != Status.UNSPECIFIED
        return np.asarray(specified & ~self.new.failed & ~self.old.failed)

    @np.errstate(all="ignore")
    def regressions(self) -> Array:
        """How bad each case is: a new failure by its status, or else the growth of rel_u."""
        is_fair = self.neither_fails & ~self.is_excused
        growth = np.where(is_fair, self.new.rel_u - self.old.rel_u, -np.inf)
        is_new_failure = self.new_fails & ~self.old_fails
        # One where the old result is sound makes the clearer example.
        rank = self.new.status + len(Status) * ~self.old.failed
        return np.where(is_new_failure, _FAILURE_HEIGHT * rank, growth)


def scored_pairs(plan: Plan, operands: Sequence[Array], new: Array, old: Array) -> Pairs:
    """As given results, so that one program serves every pair of formulas."""
    setting, stored = plan.setting, plan.reference(operands)
    reference, of_new, of_old = stored.values, stored.scores(new), stored.scores(old)
    is_large = of_new.failed | (of_new.rel_u > SMALL_ERROR)
    as_failures = of_new._replace(status=is_large * Status.INACCURATE.value)
    is_excused = ill_conditioned_rows(setting, operands, as_failures, reference)
    old_fails = of_old.failed & ~ill_conditioned_rows(setting, operands, of_old, reference)
    new_fails = of_new.failed & ~is_excused
    return Pairs(operands, reference, of_new, of_old, new_fails, old_fails, is_excused)


@np.errstate(all="ignore")
def changes(plan: Plan, pairs: Pairs) -> Array:
    """1 where the new result is worse, −1 where it is better, and 0 where neither is.

    A failure is worse than none, and two failures are ordered by their status. Of two sound
    results, the one nearer to the exact result is better. An ill-conditioned one decides nothing.
    """
    new, old = pairs.new, pairs.old
    by_failure = np.sign(new.status * pairs.new_fails - old.status * pairs.old_fails)
    both_correct = (new.status == Status.CORRECT) & (old.status == Status.CORRECT)
    comparable = pairs.neither_fails & (new.value != old.value) & ~both_correct

    change = _by_distance(new, old, pairs.reference, _TOO_CLOSE)
    doubtful = comparable & (change == 0)
    if doubtful.any():
        operands = [z[doubtful] for z in pairs.operands]
        exact = exact_scores(plan.setting, operands, [new.value[doubtful], old.value[doubtful]])
        change[doubtful] = _by_distance(exact[0], exact[1], pairs.reference[doubtful], 0)
    return np.where(comparable, change, by_failure)


def _by_distance(new: ScoreArrays, old: ScoreArrays, reference: Array, doubt: float) -> Array:
    """As `changes`, but 0 also where it rests on errors within a share `doubt` of each other."""

    def order(first: Array, second: Array) -> Array:
        above, below = first > second * (1 + doubt), second > first * (1 + doubt)
        return np.asarray(above.astype(np.int8) - below)

    def of_part(first: Array, second: Array, rounded: Array, by_error: Array) -> Array:
        nearer, further = (
            _lies_between(first, second, rounded),
            _lies_between(second, first, rounded),
        )
        return np.where(nearer, -1, np.where(further, 1, by_error))

    re = of_part(new.value.real, old.value.real, reference.real, order(new.ulp_re, old.ulp_re))
    im = of_part(new.value.imag, old.value.imag, reference.imag, order(new.ulp_im, old.ulp_im))
    change = np.where((re == im) & (re != 0), re, order(new.rel_u, old.rel_u))
    # Where just one part differs it decides, even if it is too small to show in rel_u.
    change = np.where(new.value.real == old.value.real, im, change)
    return np.where(new.value.imag == old.value.imag, re, change)


def _lies_between(value: Array, other: Array, rounded: Array) -> Array:
    """If so, it is nearer than the other to the exact part. At a tie, the rounded value wins."""
    return np.asarray((other < value) & (value <= rounded) | (other > value) & (value >= rounded))


@np.errstate(all="ignore")
def relative_difference(first: Array, second: Array, size_of: Array, floor: float) -> Array:
    """|first − second| / max(|size_of|, floor), also where a modulus would overflow."""
    first, second, size_of = (z.astype(np.complex128) for z in (first, second, size_of))
    unit = np.maximum(np.maximum(abs(size_of.real), abs(size_of.imag)), floor)
    distance = modulus(joined((first.real - second.real) / unit, (first.imag - second.imag) / unit))
    size = np.maximum(modulus(joined(size_of.real / unit, size_of.imag / unit)), 1)
    return np.asarray(distance / size)
