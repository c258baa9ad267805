"""thrust::complex, most of whose functions come from FreeBSD's C library."""

from functools import partial

from cplxdiag.formulas import elementary, product
from cplxdiag.formulas.functions import textbook
from cplxdiag.formulas.functions.pieces import LN10, cosine_by, mirrored, rotated
from cplxdiag.formulas.functions.thrust.exponentials import cosh, exp, sinh, tanh
from cplxdiag.formulas.functions.thrust.inverses import acos, acosh, asinh, atanh
from cplxdiag.formulas.functions.thrust.moduli import log, sqrt, squared_modulus
from cplxdiag.graph.rewrites import Formula
from cplxdiag.graph.values import Complex


def power(multiply: product.Product, x: Complex, y: Complex) -> Complex:
    return textbook.power(exp, log, lambda y, logarithm: multiply(logarithm, y), x, y)


FUNCTIONS: dict[str, Formula] = {
    "abs": elementary.modulus,
    "angle": elementary.angle,
    "abs2": squared_modulus,
    "sqrt": sqrt,
    "log": log,
    "log10": partial(textbook.log_over, log, LN10),
    "exp": exp,
    "pow": partial(power, product.plain),
    "sin": rotated(sinh),
    "cos": cosine_by(cosh),
    "tan": rotated(tanh),
    "sinh": sinh,
    "cosh": cosh,
    "tanh": tanh,
    "asin": mirrored(asinh),
    "acos": acos,
    "atan": mirrored(atanh),
    "asinh": asinh,
    "acosh": acosh,
    "atanh": atanh,
}
