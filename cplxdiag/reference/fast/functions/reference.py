"""A function's reference: its formula over `Extended` numbers, or else its special value."""

from collections.abc import Sequence
from functools import reduce
from math import nan
from operator import or_, xor

from cplxdiag.formats.floats import Format
from cplxdiag.graph.functions import copysign, isfinite, isinf, isnan, where
from cplxdiag.graph.machine import bits
from cplxdiag.graph.values import Bool, Complex, Real
from cplxdiag.ops.functions.definition import LARGE, Function
from cplxdiag.reference.fast.deciding import decided_reference
from cplxdiag.reference.fast.functions.reals import ExtendedReals
from cplxdiag.reference.fast.functions.special import with_special_values
from cplxdiag.reference.fast.numbers.extended import Extended
from cplxdiag.reference.fast.reference import Reference
from cplxdiag.reference.fast.rounding import Target

# A part must be good to 2⁻²³ ulp. The other bits are for the radius to grow through the formula.
_GUARD_BITS = 32


def function_reference(function: Function, operands: Sequence[Complex], fmt: Format) -> Reference:
    parts, negations = function.symmetry.reduced(
        [part.to(fmt.carrier) for z in operands for part in z],
        lambda part: bits(part) < 0,
        lambda negate, part: where(negate, -part, part),
    )
    finite = [where(isfinite(part), part, copysign(LARGE, part)) for part in parts]
    # A part that cancels may lose the format's precision and a little more.
    accuracy = fmt.precision + _GUARD_BITS + (fmt.precision + 4 if function.cancels else 0)
    by_formula = function.formula(ExtendedReals(accuracy), *map(Extended.of, finite))

    singular = [(parts[0] == z.real) & (parts[1] == z.imag) for z in function.singularities]
    is_special = reduce(or_, [*(~isfinite(part) for part in parts), *singular])
    unspecified, re, im = with_special_values(function, parts, is_special, by_formula)

    reference = decided_reference(
        _negated_if(negations[0], re.number), _negated_if(negations[1], im.number), fmt
    )
    re_target = _or_not_finite(reference.re, re.not_finite)
    im_target = _or_not_finite(reference.im, im.not_finite)
    value = Complex(re_target.rounded, im_target.rounded)
    return reference._replace(
        re=re_target,
        im=im_target,
        value=where(unspecified, value.like(complex(nan, nan)), value),
        unspecified=unspecified,
        unbounded=isinf(re.not_finite) | isinf(im.not_finite),
        open_sign=(re.open_sign, im.open_sign),
    )


def _negated_if(conditions: Sequence[Bool], part: Extended) -> Extended:
    return Extended.where(reduce(xor, conditions), -part, part) if conditions else part


def _or_not_finite(target: Target, not_finite: Real) -> Target:
    """Where a part is infinite or NaN, its target so far is a zero with the right sign."""
    special = not_finite.to(target.rounded.format)
    signed = where(isnan(special), special, copysign(special, target.rounded))
    return target._replace(rounded=where(special == 0, target.rounded, signed))
