"""Errors as a pasted assertion weighs them."""

from copy import copy

import numpy as np

from cplxdiag.backends.models import Model
from cplxdiag.diagnose.results import emulated
from cplxdiag.formats.arrays import Array
from cplxdiag.formats.portable import modulus
from cplxdiag.graph.nodes import uses
from cplxdiag.graph.primitives import Primitive
from cplxdiag.reference.status import Status, accuracy_limit
from cplxdiag.reference.stored import StoredReference
from cplxdiag.sweep.advice.results import Obstacle, Yardstick
from cplxdiag.sweep.against.pairs import relative_difference


class ScoredCases:
    """One formula's results on some cases, with their references."""

    @np.errstate(all="ignore")
    def __init__(self, model: Model, stored: StoredReference) -> None:
        setting, cases = stored.setting, np.stack(stored.operands)
        self.cases, self._fmt, self._formula = cases, setting.fmt, model.formula
        (self.values,) = emulated(setting, [model], stored.operands, stored.engine)
        reference, self._scores = stored.values, stored.scores(self.values)
        self._reference = reference.astype(np.complex128)
        self._size = modulus(self._reference)

        self._at_pole = self._scores.status == Status.UNSPECIFIED
        for name, z in zip(setting.op.operands, cases, strict=True):
            if landmarks := setting.op.landmarks.get(name):
                self._at_pole |= np.isin(z, landmarks.points) & ~np.isfinite(reference)
        self._scale = None
        if setting.op.scale:
            # In the operands' own type, so that it overflows where the assertion's would.
            moduli = modulus(cases).astype(self._fmt.part_dtype)
            self._scale = np.broadcast_to(setting.op.scale(*moduli), len(reference)).astype(float)
        size = self._size if self._scale is None else np.maximum(self._size, self._scale)
        self._overflows = ~(size <= self._fmt.largest / 2) & ~self._at_pole

    def obstacle(self) -> Obstacle | None:
        """What keeps any assertion from weighing these cases, whatever the formula gave."""
        if self._at_pole.all():
            return Obstacle.UNDEFINED
        if self._overflows.any():
            return Obstacle.OVERFLOW
        return Obstacle.UNDERFLOW if self._underflows().any() else None

    def misses_a_pole(self) -> bool:
        return bool((self._at_pole & (self.values != self._reference)).any())

    def largest_error(self, yardstick: Yardstick) -> float:
        return float(self.errors(yardstick).max())

    def fails_only_on_axes(self, yardstick: Yardstick, limit: float) -> bool:
        """As a formula does that takes the wrong side of a cut for a signed zero."""
        on_axis = ((self.cases.real == 0) | (self.cases.imag == 0)).any(axis=0)
        beyond = self.errors(yardstick) > limit
        return bool(beyond.any() and not on_axis.all() and on_axis[beyond].all())

    @np.errstate(all="ignore")
    def errors(self, yardstick: Yardstick) -> Array:
        """In u. They are infinite where a safe range must not reach, and zero at poles."""
        scored, fmt = self._scores, self._fmt
        if yardstick is Yardstick.RELATIVE:
            errors, unsafe = scored.rel_u, scored.failed
        elif self._scale is not None:
            distance = modulus(scored.value - self._reference)
            errors = np.where(distance == 0, 0, distance / self._scale / fmt.u)
            unsafe = self._underflows()
        else:
            distance = modulus(scored.value - self._reference) / fmt.u
            errors = np.where(
                scored.failed,
                distance / np.maximum(self._size, 1),
                scored.rel_u * np.minimum(self._size, 1),
            )
            # An atol excuses a result that is small beside its operands. It would also excuse
            # any nonsense for small operands, so the range ends where those lose half the digits.
            smallest_operand = np.minimum(modulus(self.cases).min(axis=0), 1)
            unsafe = scored.failed & (distance > accuracy_limit(fmt) * smallest_operand)
        unsafe = unsafe | self._overflows | np.isnan(errors)
        return np.where(self._at_pole, 0, np.where(unsafe, np.inf, errors))

    def _underflows(self) -> Array:
        """Where losing a subnormal would count as more than one rounding error."""
        if self._scale is None:
            return np.zeros(len(self._size), bool)
        flushes = uses(self._formula, Primitive.FLUSH)
        lost = self._fmt.smallest_normal if flushes else self._fmt.smallest
        return np.asarray((self._scale > 0) & (self._scale < lost / self._fmt.u))


class ComparedCases(ScoredCases):
    """The same, where an assertion takes a second formula's results as the expected ones.

    With `own_errors`, a case counts at least as much as either formula errs there. Two formulas
    that mostly err alike part ways on rare cases, which no trial would be sure to hold.
    """

    @np.errstate(all="ignore")
    def __init__(
        self, model: Model, expected: Model, stored: StoredReference, own_errors: bool
    ) -> None:
        super().__init__(model, stored)
        self._own_errors, self._actual = own_errors, copy(self)
        self._expected, fmt = ScoredCases(expected, stored), self._fmt
        self._reference = self._expected.values.astype(np.complex128)
        self._size = modulus(self._reference)
        # An assertion can leave out only those poles at which the expected value is not finite.
        self._at_pole = self._at_pole & ~np.isfinite(self._reference)
        apart = relative_difference(
            self.values, self._reference, self._reference, fmt.smallest_normal
        )
        rel_u = apart / fmt.u
        status = np.where(rel_u <= accuracy_limit(fmt), Status.INEXACT, Status.INACCURATE)
        self._scores = self._scores._replace(status=status, rel_u=rel_u)

    def errors(self, yardstick: Yardstick) -> Array:
        apart, of_expected = super().errors(yardstick), self._expected.errors(yardstick)
        if self._own_errors:
            of_actual = ScoredCases.errors(self._actual, yardstick)
            return np.asarray(np.max([apart, of_expected, of_actual], axis=0))
        # Where both give the same false result they agree, but not on the way there.
        is_false = self._expected._scores.status >= Status.FALSE_ZERO
        return np.where(is_false & np.isinf(of_expected), np.inf, apart)
