"""Errors as a pasted assertion weighs them."""

import numpy as np

from cplxdiag.formats.arrays import Array
from cplxdiag.graph.nodes import uses
from cplxdiag.graph.primitives import Primitive
from cplxdiag.ops.setting import Graph
from cplxdiag.reference.batch import references_and_scores
from cplxdiag.reference.status import Status, accuracy_limit
from cplxdiag.sweep.advice.results import Obstacle, Yardstick
from cplxdiag.sweep.plan import Plan


class ScoredCases:
    """Cases with their references, and every formula's results from one program."""

    @np.errstate(all="ignore")
    def __init__(self, plan: Plan, cases: Array) -> None:
        setting = plan.setting
        self.cases, self._fmt = cases, setting.fmt
        reference, scores = references_and_scores(setting, plan.formulas, list(cases), plan.engine)
        self._scores = dict(zip(plan.formulas, scores, strict=True))
        self._reference = reference.astype(np.complex128)
        self._size = abs(self._reference)

        self._at_pole = scores[0].status == Status.UNSPECIFIED
        for name, z in zip(setting.op.operands, cases, strict=True):
            if landmarks := setting.op.landmarks.get(name):
                self._at_pole |= np.isin(z, landmarks.points) & ~np.isfinite(reference)
        self._scale = None
        if setting.op.scale:
            # In the operands' own type, so that it overflows where the assertion's would.
            moduli = abs(cases).astype(self._fmt.part_dtype)
            self._scale = np.broadcast_to(setting.op.scale(*moduli), len(reference)).astype(float)
        size = self._size if self._scale is None else np.maximum(self._size, self._scale)
        self._overflows = ~(size <= self._fmt.largest / 2) & ~self._at_pole

    def values(self, formula: Graph) -> Array:
        return self._scores[formula].value

    def obstacle(self, formula: Graph) -> Obstacle | None:
        """What keeps any assertion from weighing these cases, whatever the formula gave."""
        if self._overflows.any() or self._at_pole.all():
            return Obstacle.OVERFLOW
        return Obstacle.UNDERFLOW if self._underflows(formula).any() else None

    def misses_a_pole(self, formula: Graph) -> bool:
        return bool((self._at_pole & (self.values(formula) != self._reference)).any())

    def fails_only_on_axes(self, formula: Graph, yardstick: Yardstick, limit: float) -> bool:
        """As a formula does that takes the wrong side of a cut for a signed zero."""
        on_axis = ((self.cases.real == 0) | (self.cases.imag == 0)).any(axis=0)
        beyond = self.errors(formula, yardstick) > limit
        return bool(beyond.any() and not on_axis.all() and on_axis[beyond].all())

    @np.errstate(all="ignore")
    def errors(self, formula: Graph, yardstick: Yardstick) -> Array:
        """In u. They are infinite where a safe range must not reach, and zero at poles."""
        scored, fmt = self._scores[formula], self._fmt
        if yardstick is Yardstick.RELATIVE:
            errors, unsafe = scored.rel_u, scored.failed
        elif self._scale is not None:
            distance = abs(scored.value - self._reference)
            errors = np.where(distance == 0, 0, distance / self._scale / fmt.u)
            unsafe = self._underflows(formula)
        else:
            distance = abs(scored.value - self._reference) / fmt.u
            errors = np.where(
                scored.failed,
                distance / np.maximum(self._size, 1),
                scored.rel_u * np.minimum(self._size, 1),
            )
            # An atol excuses a result that is small beside its operands. It would also excuse
            # any nonsense for small operands, so the range ends where those lose half the digits.
            smallest_operand = np.minimum(abs(self.cases).min(axis=0), 1)
            unsafe = scored.failed & (distance > accuracy_limit(fmt) * smallest_operand)
        unsafe = unsafe | self._overflows | np.isnan(errors)
        return np.where(self._at_pole, 0, np.where(unsafe, np.inf, errors))

    def _underflows(self, formula: Graph) -> Array:
        """Where losing a subnormal would count as more than one rounding error."""
        if self._scale is None:
            return np.zeros(len(self._size), bool)
        lost = self._fmt.smallest_normal if uses(formula, Primitive.FLUSH) else self._fmt.smallest
        return np.asarray((self._scale > 0) & (self._scale < lost / self._fmt.u))
