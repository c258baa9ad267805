"""Kahan's formulas, from "Branch Cuts for Complex Elementary Functions" (1987).

The inverse functions take the roots of 1 ± z apart, so that no square overflows and no sum cancels.
"""

from cplxdiag.formulas.functions.pieces import plus, sinh, tan
from cplxdiag.formulas.product import plain
from cplxdiag.graph.functions import atan2, libm, sqrt, step
from cplxdiag.graph.rewrites import Formula, labelled
from cplxdiag.graph.values import Complex


def _root_of(text: str, root: Formula, z: Complex) -> Complex:
    return step(f"root[{text}]", labelled(root, text)(step(f"[{text}]", z)))


def asin(root: Formula, z: Complex) -> Complex:
    below, above = _root_of("1-z", root, plus(-z, 1)), _root_of("1+z", root, plus(z, 1))
    sinh_of_im = step("sinh_of_im", plain(below.conj(), above).im)
    return Complex(atan2(z.re, step("cosine", plain(below, above).re)), libm("asinh", sinh_of_im))


def acos(root: Formula, z: Complex) -> Complex:
    below, above = _root_of("1-z", root, plus(-z, 1)), _root_of("1+z", root, plus(z, 1))
    sinh_of_im = step("sinh_of_im", plain(above.conj(), below).im)
    return Complex(2 * atan2(below.re, above.re), libm("asinh", sinh_of_im))


def acosh(root: Formula, z: Complex) -> Complex:
    below, above = _root_of("z-1", root, plus(z, -1)), _root_of("z+1", root, plus(z, 1))
    sinh_of_re = step("sinh_of_re", plain(below.conj(), above).re)
    return Complex(libm("asinh", sinh_of_re), 2 * atan2(below.im, above.re))


def tanh(z: Complex) -> Complex:
    """Every sum is of positive terms, so nothing cancels near a pole."""
    tangent, sine = step("tangent", tan(z.im)), step("hyperbolic_sine", sinh(z.re))
    squared_secant = step("squared_secant", 1 + tangent * tangent)
    cosine = step("hyperbolic_cosine", sqrt(1 + sine * sine))
    denominator = step("denominator", 1 + squared_secant * sine * sine)
    return Complex(squared_secant * cosine * sine, tangent).over(denominator)
