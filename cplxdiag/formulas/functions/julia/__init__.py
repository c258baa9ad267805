"""Julia's Base. Its real functions are its own: the C library's stand in for all but hypot."""

from functools import partial

from cplxdiag.formulas import elementary, product
from cplxdiag.formulas.functions import textbook
from cplxdiag.formulas.functions.julia import exponentials, inverses, moduli, powers
from cplxdiag.formulas.functions.pieces import LN2, LN10, cosine_by, mirrored, rotated
from cplxdiag.graph.rewrites import Formula
from cplxdiag.graph.values import Complex


def functions(divide: Formula) -> dict[str, Formula]:
    return {
        "abs": lambda z: Complex(moduli.modulus(z), 0),
        "angle": elementary.angle,
        "abs2": product.squared_modulus,
        "sgn": moduli.sign,
        "sqrt": moduli.root,
        "log": moduli.log,
        "log2": partial(textbook.log_over, moduli.log, LN2),
        "log10": partial(textbook.log_over, moduli.log, LN10),
        "log1p": partial(moduli.log1p, divide),
        "exp": exponentials.exp,
        "exp2": exponentials.exp2,
        "expm1": exponentials.expm1,
        "pow": powers.power,
        "sin": mirrored(exponentials.sinh),
        "cos": cosine_by(exponentials.cosh),
        "tan": rotated(exponentials.tanh),
        "sinh": exponentials.sinh,
        "cosh": exponentials.cosh,
        "tanh": exponentials.tanh,
        "asin": inverses.asin,
        "acos": inverses.acos,
        "atan": rotated(inverses.atanh),
        "asinh": rotated(inverses.asin),
        "acosh": inverses.acosh,
        "atanh": inverses.atanh,
    }
