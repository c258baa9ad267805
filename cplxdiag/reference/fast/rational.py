"""The fast reference of the arithmetic ops."""

from collections.abc import Mapping, Sequence
from functools import reduce
from math import nan
from operator import and_

from cplxdiag.formats.floats import Format
from cplxdiag.graph.functions import copysign, isfinite, isinf, where
from cplxdiag.graph.machine import rarely, truth
from cplxdiag.graph.values import Bool, Complex, Real
from cplxdiag.ops.arithmetic import Arithmetic, SpecialValues
from cplxdiag.ops.expression import Expression
from cplxdiag.ops.rational import Pair, Quotient
from cplxdiag.ops.registry import op_named
from cplxdiag.reference.annex_g import result_class
from cplxdiag.reference.fast.enclosures import by_enclosures
from cplxdiag.reference.fast.low_degree import by_exact_sums
from cplxdiag.reference.fast.reference import Reference
from cplxdiag.reference.fast.rounding import Target
from cplxdiag.reference.zero_signs import has_positive_term

Operands = Mapping[str, Pair[Real]]


def rational_reference(name: str, operands: Sequence[Complex], fmt: Format) -> Reference:
    op = op_named(name)
    assert isinstance(op, Arithmetic)
    named = {name: Pair(*z) for name, z in zip(op.operands, operands, strict=True)}
    finite = reduce(and_, (isfinite(named[name].parts[place]) for name, place in op.parts_read))
    undefined = operands[0].like(complex(nan, nan))
    if op.special_values is SpecialValues.PART_BY_PART:
        return _part_by_part(op, named, finite, undefined, fmt)
    result = _finite(op.expression, named, finite, fmt)
    if op.special_values is SpecialValues.UNSPECIFIED:
        unspecified = ~finite if result.unspecified is None else ~finite | result.unspecified
        value = where(unspecified, undefined, result.value)
        return result._replace(value=value, unspecified=unspecified)
    by_class = result_class(op, operands, fmt)
    special = where(by_class.unspecified, undefined, by_class.value)
    value = Complex(*rarely(by_class.applies, tuple(special), tuple(result.value)))
    return result._replace(value=value, unspecified=None, by_class=by_class)


def _finite(tree: Expression, operands: Operands, finite: Bool, fmt: Format) -> Reference:
    return by_exact_sums(tree, operands, fmt) or by_enclosures(tree, operands, finite, fmt)


def _part_by_part(
    op: Arithmetic, operands: Operands, finite: Bool, undefined: Complex, fmt: Format
) -> Reference:
    tree, one = op.expression, undefined.re.to(fmt.carrier).like(1)
    zeroed = {
        name: Pair(*(where(isfinite(part), part, 0) for part in z.parts))
        for name, z in operands.items()
    }
    result = _finite(tree, zeroed, truth(True), fmt)

    def sign(part: Real) -> Real:
        return copysign(1, part.to(fmt.carrier))

    def stand_in(part: Real) -> Real:
        """It meets an infinity as the part does, and cannot overflow."""
        return where(isfinite(part) & (part != 0), sign(part), part.to(fmt.carrier))

    real = {name: Pair(z.re) if name == op.multiplier else z for name, z in operands.items()}
    stand_ins = {name: Pair(*map(stand_in, z.parts)) for name, z in real.items()}
    targets, values = [result.re, result.im], list(result.value)
    for place, special in enumerate(Quotient(tree, stand_ins, lambda _: one).numerator.parts):
        part = targets[place]
        targets[place] = rarely(~finite, _unless_special(part, special, fmt), part)
        values[place] = where(isfinite(special), values[place], special.to(fmt))
    re, im = targets
    unbounded = isinf(re.rounded) & (re.whole == 0) | isinf(im.rounded) & (im.whole == 0)
    result = result._replace(re=re, im=im, value=Complex(*values), unbounded=unbounded)
    if not op.multiplier:
        return result

    # A real α's imaginary part is in no product, so its sign does not reach a zero result.
    is_real = operands[op.multiplier].parts[1] == 0
    for place, positive in enumerate(has_positive_term(tree, real, sign, one)):
        is_zero = is_real & targets[place].is_zero & (values[place] == 0)
        values[place] = where(is_zero, where(positive, values[place].like(0), -0.0), values[place])
    unspecified = ~(finite | is_real)
    value = where(unspecified, undefined, Complex(*values))
    return result._replace(value=value, unspecified=unspecified)


def _unless_special(finite_case: Target, special: Real, fmt: Format) -> Target:
    ordinary = isfinite(special)
    return finite_case._replace(
        rounded=where(ordinary, finite_case.rounded, special.to(fmt)),
        whole=where(ordinary, finite_case.whole, 0),
        offset=where(ordinary, finite_case.offset, 0),
        exponent=where(ordinary, finite_case.exponent, fmt.etiny),
    )
