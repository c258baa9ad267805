"""Rust's num-complex: the textbook's formulas on hypot, with a few exact cases."""

import math
from functools import partial

from cplxdiag.formulas import division, elementary, product
from cplxdiag.formulas.functions import pieces, textbook
from cplxdiag.formulas.functions.identities import Identities
from cplxdiag.formulas.functions.pieces import cases, cosine_by, equals, mirrored, signbit
from cplxdiag.graph.functions import copysign, sqrt
from cplxdiag.graph.rewrites import Formula
from cplxdiag.graph.values import Complex

_log = partial(textbook.log, textbook.library_modulus)


def _root(z: Complex) -> Complex:
    """The polar form, except on the axes."""
    a, b = z
    diagonal = sqrt(abs(b) / 2)
    return cases(
        ((b == 0) & signbit(a), Complex(0, copysign(sqrt(-a), b))),
        (b == 0, Complex(sqrt(a), b)),
        (a == 0, Complex(diagonal, copysign(diagonal, b))),
        otherwise=textbook.polar_root(textbook.library_modulus, z),
    )


_BY_LOGS = Identities(_root, _log, product.plain, division.textbook)


def _atan(z: Complex) -> Complex:
    at_pole = equals(z, 1j) | equals(z, -1j)
    return cases((at_pole, Complex(0, z.im * math.inf)), otherwise=_BY_LOGS.atan_by_two_logs(z))


def _atanh(z: Complex) -> Complex:
    at_pole = equals(z, 1) | equals(z, -1)
    return cases((at_pole, Complex(z.re * math.inf, 0)), otherwise=_BY_LOGS.atanh_by_two_logs(z))


FUNCTIONS: dict[str, Formula] = {
    "abs": elementary.modulus,
    "angle": elementary.angle,
    "abs2": product.squared_modulus,
    "sqrt": _root,
    "log": _log,
    "exp": textbook.exp,
    "pow": partial(textbook.polar_power, textbook.library_modulus),
    "sin": mirrored(pieces.sinh_by_parts),
    "cos": cosine_by(pieces.cosh_by_parts),
    "tan": mirrored(textbook.tanh_by_double_angle),
    "sinh": pieces.sinh_by_parts,
    "cosh": pieces.cosh_by_parts,
    "tanh": textbook.tanh_by_double_angle,
    "asin": _BY_LOGS.asin,
    "acos": _BY_LOGS.acos,
    "atan": _atan,
    "asinh": _BY_LOGS.asinh,
    "acosh": _BY_LOGS.acosh_by_half_angle,
    "atanh": _atanh,
}
