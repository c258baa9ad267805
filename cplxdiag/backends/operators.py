"""A backend's rules for the operators of an expression, and the rules that many share.

A rule is a formula, found by the types of its operands: "complex * real", "-complex". Each formula
takes and returns complex values, and a real is one whose imaginary part is +0. So a system that
promotes a real to complex uses its complex formula, and one that does not ignores that part.
"""

import operator
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from cplxdiag.formulas import division, powers, product, reciprocal
from cplxdiag.graph.rewrites import Formula, flushing
from cplxdiag.graph.values import Bool, Complex, Real
from cplxdiag.ops.expression import Expression

Rules = dict[str, Formula]
# The formula for one whole exponent, if the backend has one.
PowerRule = Callable[[int], Formula | None]
# From an operator, its operands and its result: when each exception is raised.
Exceptions = Callable[[Expression, list[Complex], Complex], Mapping[str, Bool]]


class Operators(NamedTuple):
    # An operand with no names in it may have a rule of its own: "real literal / complex".
    rules: Mapping[str, Formula | None]
    complex_power: PowerRule = lambda n: None
    real_power: PowerRule = lambda n: None
    exceptions: Exceptions | None = None


def _on_reals(operation: Callable[..., Real]) -> Formula:
    return lambda *operands: Complex(operation(*(z.re for z in operands)), 0)


REAL: Rules = {
    "-real": _on_reals(operator.neg),
    "real + real": _on_reals(operator.add),
    "real - real": _on_reals(operator.sub),
    "real * real": _on_reals(operator.mul),
    "real / real": _on_reals(operator.truediv),
}

real_reciprocal = partial(reciprocal.one_over, REAL["real / real"])

# The real meets each part alone, so no 0·∞ makes a NaN, and no sum with 0 changes a zero's sign.
BY_PARTS: Rules = {
    "real + complex": lambda x, y: Complex(x.re + y.re, y.im),
    "complex + real": lambda x, y: Complex(x.re + y.re, x.im),
    "real - complex": lambda x, y: Complex(x.re - y.re, -y.im),
    "complex - real": lambda x, y: Complex(x.re - y.re, x.im),
    "real * complex": lambda x, y: product.by_real_part(y, x),
    "complex * real": product.by_real_part,
    "complex / real": division.by_real_part,
}


def unmixed(formulas: Mapping[str, Formula]) -> Rules:
    """The rules for operands of one type, with a backend's own mul and div."""
    return {
        **REAL,
        "-complex": Complex.__neg__,
        "complex + complex": operator.add,
        "complex - complex": operator.sub,
        "complex * complex": formulas["mul"],
        "complex / complex": formulas["div"],
    }


def promoting(rules: Rules) -> Rules:
    """The rules, with a real beside a complex operand made complex first."""
    mixed = ("real {} complex", "complex {} real")
    return rules | {
        types.format(symbol): rules[f"complex {symbol} complex"]
        for types in mixed
        for symbol in "+-*/"
    }


def as_in_c(formulas: Mapping[str, Formula]) -> Rules:
    """Annex G's rules: a real is applied part by part, unless it is divided by a complex."""
    return promoting(unmixed(formulas)) | BY_PARTS


def flushed(rules: Rules) -> Rules:
    """The rules on hardware that flushes subnormals. A change of sign is not arithmetic there."""
    return {name: rule if name.startswith("-") else flushing(rule) for name, rule in rules.items()}


def real_power_by_squaring(n: int) -> Formula:
    positive = partial(powers.by_squaring, REAL["real * real"])
    return partial(powers.reciprocal_last, positive, real_reciprocal, n)


def real_power_in_one_step(n: int) -> Formula | None:
    """1/x, 1, x and x·x, for a system whose other powers go to a pow that varies."""
    return real_power_by_squaring(n) if -1 <= n <= 2 else None
