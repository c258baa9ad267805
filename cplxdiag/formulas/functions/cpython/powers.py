"""CPython's `**`, which multiplies out small whole powers and takes others in polar form."""

from cplxdiag.formulas.functions import pieces, textbook, whole_powers
from cplxdiag.formulas.functions.pieces import cases, polar
from cplxdiag.graph.functions import iszero, libm, step, where
from cplxdiag.graph.rewrites import Formula
from cplxdiag.graph.values import Complex, Real

LARGEST_SQUARED_EXPONENT = 100


def positive_power(multiply: Formula, x: Complex, y: Complex) -> Complex:
    return whole_powers.by_squaring(multiply, LARGEST_SQUARED_EXPONENT, x, y, from_one=True)


def phase_of_power(x: Complex, y: Complex) -> Real:
    turned = textbook.angle(x) * y.re
    spiralled = turned + y.im * pieces.log(textbook.library_modulus(x))
    return step("phase", where(y.im == 0, turned, spiralled))


def power(multiply: Formula, divide: Formula, x: Complex, y: Complex, by_growth: bool) -> Complex:
    """`by_growth`: the length is divided by e^(dθ), and not multiplied by e^(−dθ)."""
    (c, d), radius, theta = y, textbook.library_modulus(x), textbook.angle(x)
    length = step("modulus_power", libm("pow", radius, c))
    damped = length / pieces.exp(theta * d) if by_growth else length * pieces.exp(-theta * d)
    length = step("length", where(d == 0, length, damped))
    positive = positive_power(multiply, x, y)
    multiplied_out = where(c > 0, positive, divide(x.like(1), positive))
    return cases(
        (whole_powers.is_whole_up_to(LARGEST_SQUARED_EXPONENT, y), multiplied_out),
        (iszero(x), x.like(0)),
        otherwise=polar(length, phase_of_power(x, y)),
    )
