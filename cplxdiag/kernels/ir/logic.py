"""Logic on single bits, and the selection that a bit makes."""

from cplxdiag.graph.values import Bool
from cplxdiag.kernels.ir.bits import FALSE, TRUE, Bits, Choice, Const, Flag, Float, Undefined, Word


def flag(condition: Bool) -> Flag:
    return Flag(1, condition.node)


def is_bit(value: Bits) -> bool:
    """Whether it is in the form that logic takes. `views.as_bit` brings any one bit into it."""
    return isinstance(value, Flag | Const | Undefined)


def negation(bit: Bits) -> Bits:
    assert is_bit(bit)
    if isinstance(bit, Flag):
        return Flag(1, bit.test, not bit.negated)
    return Const(1, 1 - bit.number) if isinstance(bit, Const) else bit


def both(a: Bits, b: Bits) -> Bits:
    assert is_bit(a) and is_bit(b)
    if FALSE in (a, b) or (isinstance(a, Flag) and a == negation(b)):
        return FALSE
    if not (isinstance(a, Flag) and isinstance(b, Flag)) or a == b:
        return b if a == TRUE or isinstance(b, Undefined) else a
    if a.negated and b.negated:
        return negation(flag(Bool(a.test) | Bool(b.test)))
    return flag(a.condition & b.condition)


def either(a: Bits, b: Bits) -> Bits:
    return negation(both(negation(a), negation(b)))


def select(condition: Bits, then: Bits, otherwise: Bits) -> Bits:
    assert is_bit(condition)
    if isinstance(condition, Const):
        return then if condition.number else otherwise
    if not isinstance(condition, Flag):
        return Undefined(then.width)
    if condition.negated:
        return select(negation(condition), otherwise, then)
    then, otherwise = assuming(then, condition, True), assuming(otherwise, condition, False)
    if then == otherwise:
        return then
    if then.width == 1 and is_bit(then) and is_bit(otherwise):
        return _select_bit(condition, then, otherwise)
    arms = then, otherwise
    counts = [*map(constant_count, arms)]
    is_scalar = any(map(_is_scalar, arms))
    return Choice(then.width, condition, *arms, is_scalar, sum(counts) if all(counts) else 0)


def _select_bit(condition: Flag, then: Bits, otherwise: Bits) -> Bits:
    if isinstance(then, Undefined) or isinstance(otherwise, Undefined):
        return otherwise if isinstance(then, Undefined) else then
    if then == TRUE:
        return either(condition, otherwise)
    if otherwise == TRUE:
        return either(negation(condition), then)
    return either(both(condition, then), both(negation(condition), otherwise))


def assuming(value: Bits, condition: Flag, holds: bool) -> Bits:
    if isinstance(value, Choice) and value.flag == condition:
        return value.then if holds else value.otherwise
    return value


def constant_count(value: Bits) -> int:
    if isinstance(value, Choice):
        return value.constants
    return int(isinstance(value, Const | Undefined))


def _is_scalar(value: Bits) -> bool:
    return value.is_scalar if isinstance(value, Choice) else isinstance(value, Float | Word)
