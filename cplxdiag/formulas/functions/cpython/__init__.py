"""CPython's cmath. Where it raises an exception, these give the value that it drops."""

from functools import partial

from cplxdiag.formulas import elementary
from cplxdiag.formulas.functions import textbook
from cplxdiag.formulas.functions.cpython.exponentials import cosh, exp, sinh, tanh, tanh_of_c23
from cplxdiag.formulas.functions.cpython.inverses import acos, acosh, acosh_of_c23, asinh, atanh
from cplxdiag.formulas.functions.cpython.moduli import log, root
from cplxdiag.formulas.functions.pieces import LN10, cosine_by, rotated
from cplxdiag.graph.rewrites import Formula

CMATH: dict[str, Formula] = {
    "abs": elementary.modulus,
    "angle": elementary.angle,
    "sqrt": root,
    "log": log,
    "log10": partial(textbook.log_over, log, LN10),
    "exp": exp,
    "sin": rotated(sinh),
    "cos": cosine_by(cosh),
    "tan": rotated(tanh),
    "sinh": sinh,
    "cosh": cosh,
    "tanh": tanh,
    "asin": rotated(asinh),
    "acos": acos,
    "atan": rotated(atanh),
    "asinh": asinh,
    "acosh": acosh,
    "atanh": atanh,
}
# Python 3.14 took up the special values that C23 changed.
CMATH_OF_C23 = CMATH | {"tan": rotated(tanh_of_c23), "tanh": tanh_of_c23, "acosh": acosh_of_c23}
