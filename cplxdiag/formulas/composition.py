"""Formulas made from other formulas."""

from cplxdiag.formats.floats import BINARY16, BINARY64
from cplxdiag.graph.rewrites import Formula, wide
from cplxdiag.graph.values import Complex


def by_format(narrow: Formula, binary64: Formula) -> Formula:
    """For a backend that compiles to other steps in complex128."""

    def formula(first: Complex, *others: Complex) -> Complex:
        return (binary64 if first.format is BINARY64 else narrow)(first, *others)

    return formula


def widened_in_half(formula: Formula, widened: Formula) -> Formula:
    """For a backend that computes complex32 in complex64, to round once at the end."""

    def chosen(first: Complex, *others: Complex) -> Complex:
        return (wide(widened) if first.format is BINARY16 else formula)(first, *others)

    return chosen


def repaired(repair: Formula, divide: Formula) -> Formula:
    """A division, and then a repair of its special values."""
    return lambda x, y: repair(divide(x, y), x, y)


def swapped(formula: Formula) -> Formula:
    return lambda x, y: formula(y, x)
