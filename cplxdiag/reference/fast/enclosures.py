"""An expression of any degree, in numbers with an error bound.

Every row is computed in two words. A row that they leave open is computed again with a third word,
which serves cancellation, and then with separate exponents, which serve the ends of the range.
"""

from collections.abc import Sequence
from functools import reduce
from operator import and_, or_
from typing import NamedTuple

from cplxdiag.formats.floats import BINARY64, Format
from cplxdiag.graph.functions import copysign, where
from cplxdiag.graph.machine import rarely, truth
from cplxdiag.graph.values import Bool, Complex, Real, Value
from cplxdiag.ops.expression import Expression
from cplxdiag.ops.rational import largest
from cplxdiag.reference.fast.compensated import ThreeWords, TwoWords
from cplxdiag.reference.fast.deciding import decided_reference
from cplxdiag.reference.fast.forms import Enclosed, Operands, divided, over_whole_range, quotient_in
from cplxdiag.reference.fast.identities import Identity, identities
from cplxdiag.reference.fast.numbers.double_double import DoubleDouble
from cplxdiag.reference.fast.numbers.extended import LEAST_RADIUS, Extended
from cplxdiag.reference.fast.numbers.words import exact_sum, present, word
from cplxdiag.reference.fast.reference import Reference
from cplxdiag.reference.fast.rounding import Target
from cplxdiag.reference.zero_signs import has_positive_term

# Between these sizes, numbers with no exponent of their own keep all their digits.
_PLAIN_RANGE = 2.0**-750, 2.0**900
# Beyond this, the quicker numbers save less time than it takes to compile them.
_MOST_STEPS_FOR_QUICK_NUMBERS = 24
# Every word is a whole multiple of the smallest product of parts, which may be this small.
_SAFE_FROM_UNDERFLOW = 2.0**-900


class _Attempt(NamedTuple):
    """All that one kind of number finds, flat so that `rarely` can choose between two."""

    zero_divisor: Bool
    negative_denominator: Bool
    undecided: Bool
    near_tie: Bool
    re_ulp_in_doubt: Bool
    im_ulp_in_doubt: Bool
    re: Target
    im: Target

    @property
    def is_open(self) -> Bool:
        return self.undecided | self.near_tie | self.re_ulp_in_doubt | self.im_ulp_in_doubt

    def unless(self, condition: Bool, other: "_Attempt") -> "_Attempt":
        def flat(attempt: _Attempt) -> tuple[Value, ...]:
            return *attempt[:-2], *attempt.re, *attempt.im

        chosen = iter(rarely(condition, flat(other), flat(self)))
        flags = [next(chosen) for _ in self[:-2]]
        targets = [Target._make(next(chosen) for _ in part) for part in (self.re, self.im)]
        return _Attempt._make((*flags, *targets))


def by_enclosures(tree: Expression, operands: Operands, finite: Bool, fmt: Format) -> Reference:
    """For the rows that are `finite`. Those with a zero divisor are unspecified."""

    known = [identity and _reduced(identity, operands) for identity in identities(tree, fmt)]
    result = _attempt(over_whole_range(tree, operands, fmt), known, fmt)
    if tree.steps <= _MOST_STEPS_FOR_QUICK_NUMBERS:
        if fmt.smallest ** largest(tree).degree >= _SAFE_FROM_UNDERFLOW:
            double_doubles = quotient_in(DoubleDouble, tree, operands, fmt)
            quick = _attempt(divided(double_doubles, _normalised), known, fmt)
        else:
            two_words = quotient_in(lambda part: TwoWords(DoubleDouble(part)), tree, operands, fmt)
            quick = _attempt(divided(two_words, _if_in_range), known, fmt)
            if fmt is BINARY64:
                in_range = reduce(and_, (_is_in_range(z.value) for z in two_words.numerator.parts))
                three_words = quotient_in(ThreeWords, tree, operands, fmt)
                longer = _attempt(divided(three_words, _if_in_range), known, fmt)
                quick = quick.unless((quick.undecided | quick.near_tie) & in_range, longer)
        result = quick.unless(quick.is_open & finite, result)

    def sign(part: Real) -> Real:
        return copysign(1, part.to(BINARY64))

    parts = [result.re.rounded, result.im.rounded]
    for place, positive in enumerate(has_positive_term(tree, operands, sign, word(1))):
        zero = where(positive ^ result.negative_denominator, parts[place].like(0), -0.0)
        parts[place] = where((result.re, result.im)[place].is_zero, zero, parts[place])
    return Reference(
        result.re,
        result.im,
        Complex(*parts),
        unspecified=result.zero_divisor,
        undecided=result.undecided & finite,
        near_tie=result.near_tie & finite,
        ulp_in_doubt=(result.re_ulp_in_doubt, result.im_ulp_in_doubt),
    )


def _attempt(value: Enclosed, known: Sequence[Extended | None], fmt: Format) -> _Attempt:
    parts = [*value.parts, Extended.constant(0)][:2]
    negative = zero_divisor = doubtful_divisor = truth(False)
    if value.denominator is not None:
        negative, doubtful_divisor = value.denominator.is_negative, ~_is_not_zero(value.denominator)
    re, im = (reduced or part for reduced, part in zip(known, parts, strict=True))
    for numbers in value.divisors:
        zero_divisor |= reduce(and_, (number.is_zero for number in numbers))
        doubtful_divisor |= ~reduce(or_, map(_is_not_zero, numbers))
    found = decided_reference(re, im, fmt)
    assert found.undecided is not None and found.near_tie is not None and found.ulp_in_doubt
    flags = found.undecided | doubtful_divisor, found.near_tie, *found.ulp_in_doubt
    doubts = (flag & ~zero_divisor for flag in flags)
    return _Attempt._make((zero_divisor, negative, *doubts, found.re, found.im))


def _normalised(number: DoubleDouble) -> Extended:
    """After cancellation the low word may be the larger, so the two are summed first."""
    summed = DoubleDouble(*exact_sum(number.high, number.low), number.radius)
    # Scaled with the high word, a minute tail would underflow and leave a number that seems exact.
    least = abs(summed.high) * LEAST_RADIUS
    low, radius = abs(present(summed.low)), present(summed.radius)
    may_be_lost = (radius > 0) | ((low > 0) & (low < least))
    return Extended.normalised(summed.widened(where(may_be_lost, least, 0)))


def _if_in_range(number: TwoWords | ThreeWords) -> Extended:
    """Out of range nothing is known, which a wide ball says."""
    unknown = DoubleDouble(word(1), word(0), word(1))
    return _normalised(DoubleDouble.where(_is_in_range(number.value), number.value, unknown))


def _is_in_range(number: DoubleDouble) -> Bool:
    size = abs(number.high) + number.slack
    return (size < _PLAIN_RANGE[1]) & ((size > _PLAIN_RANGE[0]) | (size == 0))


def _is_not_zero(number: Extended) -> Bool:
    return abs(number.significand.high) > 2 * number.significand.slack


def _reduced(identity: Identity, operands: Operands) -> Extended:
    if identity.operand is None:
        return Extended.constant(identity.factor)
    return Extended.of(operands[identity.operand].parts[identity.place] * identity.factor)
