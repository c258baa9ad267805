"""The error and status of a result, as a graph."""

from collections.abc import Callable, Sequence
from functools import lru_cache, reduce
from math import inf, nan
from operator import or_
from typing import NamedTuple

from cplxdiag.formats.floats import BINARY64, Format
from cplxdiag.graph.functions import copysign, isfinite, isinf, isnan, iszero, where
from cplxdiag.graph.machine import Int, Values, integer, maximum, minimum, rarely, truth
from cplxdiag.graph.nodes import Kind, Node
from cplxdiag.graph.values import Bool, Complex, Real
from cplxdiag.ops.functions.definition import Function
from cplxdiag.ops.registry import op_named
from cplxdiag.reference.annex_g import ResultClass
from cplxdiag.reference.fast.distance import Distance
from cplxdiag.reference.fast.rational import rational_reference
from cplxdiag.reference.fast.reference import Reference
from cplxdiag.reference.status import Status, accuracy_limit

# The measure cannot tell on which side of the `inaccurate` limit a rel_u this close to it lies.
_LIMIT_DOUBT = 2.0**-20
# No correctly rounded part is measured to be further off.
_MOST_CORRECT_ULPS = 0.5 + 2.0**-20


class SymbolicScore(NamedTuple):
    """A `Score` for every row. Where `undecided` holds, the rest is void: ask the oracle."""

    status: Int
    ulp_re: Real
    ulp_im: Real
    rel_u: Real
    nonzero_part: Bool
    finite: Bool
    undecided: Bool

    @property
    def ulp(self) -> Real:
        return maximum(self.ulp_re, self.ulp_im)


def fast_reference(op: str, operands: Sequence[Complex], fmt: Format) -> Reference:
    return _traced(op, tuple(z.nodes for z in operands), fmt)


@lru_cache(maxsize=16)
def _traced(op: str, nodes: tuple[tuple[Node, Node], ...], fmt: Format) -> Reference:
    definition, operands = op_named(op), [Complex(Real(re), Real(im)) for re, im in nodes]
    if not isinstance(definition, Function):
        return rational_reference(op, operands, fmt)
    from cplxdiag.reference.fast.functions.reference import function_reference

    return function_reference(definition, operands, fmt)


def _code(status: Status) -> Int:
    return integer(status, Kind.INT32)


def _any(*conditions: Bool | None) -> Bool:
    return reduce(or_, (condition for condition in conditions if condition is not None))


class Measure:
    """Scores results against one reference, with more work only for the rows that need it."""

    def __init__(self, reference: Reference, fmt: Format) -> None:
        self._reference, self._limit = reference, accuracy_limit(fmt)
        self._targets = reference.re, reference.im
        self._distance = Distance(self._targets, fmt, fmt.carrier)
        self._wide_distance = Distance(self._targets, fmt, BINARY64)
        self._unusual = _any(
            ~(isfinite(reference.re.rounded) & isfinite(reference.im.rounded)),
            # Down here a part may be exactly zero, or a false zero be only a few ulps off.
            minimum(reference.re.exponent, reference.im.exponent) == fmt.etiny,
            reference.unspecified,
            reference.by_class.applies if reference.by_class else None,
            reference.undecided,
            reference.near_tie,
            *reference.ulp_in_doubt or (),
        )

    def verdict(self, got: Complex, view: Callable[[SymbolicScore], Values]) -> tuple[Values, Bool]:
        """What `view` takes from the verdict, whose figures are in no fixed format.

        Also says which rows are unusual: all others are correct or inexact.
        """
        got, distance = self._with_open_signs(got), self._distance
        ulps = distance.ulps(got)
        rel_u = distance.rel_u(ulps)
        equal = (got.re == self._targets[0].rounded) & (got.im == self._targets[1].rounded)
        status = where(equal, _code(Status.CORRECT), _code(Status.INEXACT))
        ordinary = SymbolicScore(
            status, ulps[0], ulps[1], rel_u, truth(False), truth(True), truth(False)
        )
        modest = (rel_u < self._limit * (1 - 2 * _LIMIT_DOUBT)) & (ordinary.ulp < distance.range)
        unusual = self._unusual | ~modest
        return rarely(unusual, self._of_any_row(got, view), view(ordinary)), unusual

    def full_verdict(
        self, got: Complex, view: Callable[[SymbolicScore], Values]
    ) -> tuple[Values, Bool]:
        """The same bits with every row taken for unusual, which is quicker where many are."""
        return self._of_any_row(self._with_open_signs(got), view), truth(True)

    def _with_open_signs(self, got: Complex) -> Complex:
        if not self._reference.open_sign:
            return got
        triples = zip(got, self._targets, self._reference.open_sign, strict=True)
        return Complex(*(where(free, copysign(part, t.rounded), part) for part, t, free in triples))

    def _of_any_row(self, got: Complex, view: Callable[[SymbolicScore], Values]) -> Values:
        distance, wide = self._distance, self._wide_distance
        finite = [
            isfinite(part) & isfinite(t.rounded) for part, t in zip(got, self._targets, strict=True)
        ]
        ulps = [
            where(both, error, 0) for error, both in zip(distance.ulps(got), finite, strict=True)
        ]
        careful = self._careful(got, finite, ulps, distance.rel_u(ulps))
        saturated = [
            where(both, minimum(error, BINARY64.largest), 0)
            for error, both in zip(wide.ulps(got), finite, strict=True)
        ]
        enormous = self._careful(got, finite, saturated, wide.enormous_rel_u(got, finite))
        return rarely(maximum(*ulps) >= distance.range, view(enormous), view(careful))

    def _careful(
        self, got: Complex, finite: Sequence[Bool], ulps: Sequence[Real], rel_u: Real
    ) -> SymbolicScore:
        """From the errors of those parts in which both result and reference are finite."""
        reference, limit = self._reference, self._limit
        pairs = list(zip(got, self._targets, strict=True))
        agrees = [(part == t.rounded) | isnan(part) & isnan(t.rounded) for part, t in pairs]
        mismatches = [~(same | both) for same, both in zip(agrees, finite, strict=True)]
        mismatch = _any(*mismatches)
        if reference.unbounded is not None:
            rel_u = where(reference.unbounded, 0, rel_u)
        rel_u = where(mismatch, inf, rel_u)
        re, im = (where(wrong, inf, error) for wrong, error in zip(mismatches, ulps, strict=True))

        vanished = iszero(got) & (reference.re.beyond_smallest | reference.im.beyond_smallest)
        wrong = list(zip(got, mismatches, strict=True))
        status = _code(Status.INEXACT)
        for condition, verdict in (
            (rel_u > limit, Status.INACCURATE),
            (vanished, Status.FALSE_ZERO),
            (mismatch, Status.FALSE_FINITE),
            (_any(*(isinf(part) & bad for part, bad in wrong)), Status.FALSE_INF),
            (_any(*(isnan(part) & bad for part, bad in wrong)), Status.FALSE_NAN),
            (agrees[0] & agrees[1], Status.CORRECT),
        ):
            status = where(condition, _code(verdict), status)

        nonzero_part = _any(*(t.is_zero & isfinite(t.rounded) & (part != 0) for part, t in pairs))
        doubts = zip(reference.ulp_in_doubt or (), finite, agrees, strict=False)
        may_be_correct = maximum(re, im) <= _MOST_CORRECT_ULPS
        undecided = _any(
            (abs(rel_u - limit) <= limit * _LIMIT_DOUBT) & ~vanished,
            reference.undecided,
            None if reference.near_tie is None else reference.near_tie & may_be_correct,
            *(ulp_in_doubt & both & ~same for ulp_in_doubt, both, same in doubts),
        )
        careful = SymbolicScore(
            status, re, im, rel_u, nonzero_part & ~mismatch, ~mismatch, undecided
        )
        unspecified = reference.unspecified
        if reference.by_class:
            status = _class_status(got, reference.by_class)
            error = where(status == Status.CORRECT, 0, rel_u.like(inf))
            careful = _overruled(careful, reference.by_class.applies, status, error)
            unspecified = reference.by_class.unspecified
        if unspecified is not None:
            careful = _overruled(careful, unspecified, _code(Status.UNSPECIFIED), rel_u.like(nan))
        return careful


def _class_status(got: Complex, wanted: ResultClass) -> Int:
    """Each class is named by the status that it gets where it is the wrong one."""
    came = where(iszero(got), _code(Status.FALSE_ZERO), _code(Status.FALSE_FINITE))
    came = where(
        isinf(got), _code(Status.FALSE_INF), where(isnan(got), _code(Status.FALSE_NAN), came)
    )
    right = where(wanted.zero, _code(Status.FALSE_ZERO), _code(Status.FALSE_NAN))
    right = where(wanted.infinite, _code(Status.FALSE_INF), right)
    return where(came == right, _code(Status.CORRECT), came)


def _overruled(verdict: SymbolicScore, condition: Bool, status: Int, error: Real) -> SymbolicScore:
    re, im, rel_u = (where(condition, error, figure) for figure in verdict[1:4])
    status, kept = where(condition, status, verdict.status), ~condition
    return SymbolicScore(
        status,
        re,
        im,
        rel_u,
        verdict.nonzero_part & kept,
        isfinite(rel_u),
        verdict.undecided & kept,
    )
