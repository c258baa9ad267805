"""The instruction set: every kind of node, with its operands, its type and its exact meaning.

Each reader of graphs has a table with an entry for each primitive that it can meet.
"""

import operator
from collections.abc import Callable
from enum import Enum, Flag, auto
from typing import Any, NamedTuple

from cplxdiag.graph import exact


class Accepts(Flag):
    """The types that an operation works on. Its operands are all of one type."""

    REAL = auto()
    INTEGER = auto()
    CONDITION = auto()
    NUMBER = REAL | INTEGER
    BITS = INTEGER | CONDITION
    ANY = REAL | INTEGER | CONDITION


class Gives(Enum):
    SAME = "the type of its operands"
    CONDITION = "a condition"
    STATED = "the type that the node states"
    NOTHING = "no value of its own"


class Definition(NamedTuple):
    # Their names. A last name that starts with * stands for any number.
    operands: str
    accepts: Accepts
    gives: Gives
    # From the operands' exact values, preceded by the node if `needs_node`. None where the value
    # comes from outside the graph or is irrational.
    exact: Callable[..., Any] | None = None
    needs_node: bool = False
    # A real result is the exact one, rounded once to nearest even.
    rounds: bool = False
    # The heading under which a formula's cost counts it. Changes of sign and selections are free.
    cost: str = ""
    # Otherwise only samplers, references and statistics use it, and only the engines know it.
    in_formulas: bool = True


def _rounding(
    operands: str, meaning: Any, cost: str, accepts: Accepts = Accepts.REAL
) -> Definition:
    return Definition(operands, accepts, Gives.SAME, meaning, rounds=True, cost=cost)


def _exact(
    operands: str, meaning: Any, accepts: Accepts = Accepts.REAL, cost: str = ""
) -> Definition:
    return Definition(operands, accepts, Gives.SAME, meaning, cost=cost)


def _comparison(holds: Callable[[Any, Any], bool]) -> Definition:
    meaning = exact.comparison(holds)
    return Definition("left right", Accepts.NUMBER, Gives.CONDITION, meaning, cost="test")


def _internal(operands: str, gives: Gives, accepts: Accepts = Accepts.ANY) -> Definition:
    return Definition(operands, accepts, gives, in_formulas=False)


def _unchanged(value: Any) -> Any:
    return value


class Primitive(Enum):
    """What the comments call the literal is the part of a node that is not an operand."""

    # The literal is an `Input`.
    INPUT = Definition("", Accepts.ANY, Gives.STATED)
    CONSTANT = Definition(
        "", Accepts.ANY, Gives.STATED, lambda node: exact.exact_value(node.literal), True
    )
    # The literal is a `Label`. It changes no bits.
    STEP = _exact("value", _unchanged, Accepts.ANY)

    # Integers wrap around.
    MUL = _rounding("left right", exact.multiply, "mul", Accepts.NUMBER)
    DIV = _rounding("left right", exact.divide, "div")
    FMA = _rounding("left right addend", exact.multiply_add, "fma")
    SQRT = _rounding("value", None, "sqrt")
    # The literal is a `LibraryFunction`, which states its own error.
    CALL = Definition("*arguments", Accepts.REAL, Gives.NOTHING, rounds=True, cost="call")
    # One of the results of a CALL, LIVE_CALL or BRANCH. The literal says which.
    RESULT = Definition("of", Accepts.ANY, Gives.STATED)
    # A real that becomes an integer is cut to a whole number, which must fit.
    CONVERT = Definition(
        "value", Accepts.NUMBER, Gives.STATED, exact.convert, True, rounds=True, cost="convert"
    )
    ADD = _rounding("left right", exact.add, "add", Accepts.NUMBER)
    SUB = _rounding("left right", exact.subtract, "add", Accepts.NUMBER)
    NEG = _exact("value", exact.negate)
    ABS = _exact("value", exact.copysign)
    COPYSIGN = _exact("magnitude sign", exact.copysign)
    RINT = _exact("value", exact.nearest_whole, cost="convert")

    LT = _comparison(operator.lt)
    LE = _comparison(operator.le)
    GT = _comparison(operator.gt)
    GE = _comparison(operator.ge)
    EQ = _comparison(operator.eq)
    NE = _comparison(operator.ne)
    WHERE = _exact("condition then otherwise", lambda holds, a, b: a if holds else b, Accepts.ANY)

    LOGB = _exact("value", exact.logb, cost="exponent")
    LDEXP = _rounding("value exponent", exact.ldexp, "exponent")
    # Makes a zero of what is subnormal in the literal, a format.
    FLUSH = _exact("value", _unchanged)
    # Rounds to binary16, and keeps the wider type.
    ROUND_HALF = _exact("value", _unchanged)

    NOT = _exact("value", operator.not_, Accepts.CONDITION)
    AND = _exact("left right", operator.and_, Accepts.BITS)
    OR = _exact("left right", operator.or_, Accepts.BITS)
    XOR = _exact("left right", operator.xor, Accepts.BITS)
    # The count is below the width. SHR shifts zeros in, and SAR copies of the sign.
    SHL = _exact("value count", operator.lshift, Accepts.INTEGER)
    SHR = Definition("value count", Accepts.INTEGER, Gives.SAME, exact.shift_zeros_in, True)
    SAR = _exact("value count", operator.rshift, Accepts.INTEGER)
    BITCAST = Definition("value", Accepts.NUMBER, Gives.STATED, exact.bitcast, True)
    # The literal is a `Table` of constants.
    GATHER = Definition(
        "index",
        Accepts.INTEGER,
        Gives.STATED,
        lambda node, index: exact.exact_value(node.literal.entries[index]),
        True,
    )

    # Engines may differ on NaN, and on the sign of a zero.
    MIN = _internal("left right", Gives.SAME, Accepts.NUMBER)
    MAX = _internal("left right", Gives.SAME, Accepts.NUMBER)
    # A product minus its rounded value.
    PRODUCT_ERROR = _internal("left right", Gives.SAME, Accepts.REAL)
    ROW_INDEX = _internal("", Gives.STATED)
    # The literal is its name.
    PARAMETER = _internal("", Gives.STATED)
    # The literal is a Python function on real arrays.
    LIVE_CALL = _internal("*arguments", Gives.NOTHING, Accepts.REAL)
    # The usual values, then as many that replace them where the condition holds.
    BRANCH = _internal("condition *values", Gives.NOTHING)
    ONLY = _internal("condition *sinks", Gives.NOTHING)
    # The literal of these is a `Sink`.
    STORE = _internal("*parts", Gives.NOTHING)
    TALLY = _internal("key", Gives.NOTHING, Accepts.INTEGER)
    PEAK = _internal("value", Gives.NOTHING, Accepts.INTEGER)
    COUNT = _internal("condition", Gives.NOTHING, Accepts.CONDITION)
    COLLECT = _internal("*values", Gives.NOTHING, Accepts.NUMBER)

    def __new__(cls, *fields: Any) -> "Primitive":
        member = object.__new__(cls)
        member._value_ = len(cls.__members__)  # so that equal definitions stay two primitives
        return member

    def __init__(self, *fields: Any) -> None:
        self.definition = Definition(*fields)
        self.operands = self.definition.operands.split()

    __hash__ = object.__hash__  # an Enum's own is written in Python, and every walk needs it
