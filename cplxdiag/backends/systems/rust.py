"""Rust's num-complex."""

from functools import partial

from cplxdiag.backends.backend import Backend
from cplxdiag.backends.operators import Operators, as_in_c, real_power_by_squaring
from cplxdiag.formulas import division, powers, product, reciprocal
from cplxdiag.formulas.functions import rust
from cplxdiag.graph.functions import step
from cplxdiag.graph.rewrites import Formula
from cplxdiag.graph.values import Complex

_NUM_COMPLEX: dict[str, Formula] = {
    "div": division.textbook,
    "mul": product.plain,
    "reciprocal": reciprocal.textbook,
}


def _real_minus_complex(x: Complex, y: Complex) -> Complex:
    return Complex(x.re - y.re, 0 - y.im)


def _real_over_complex(x: Complex, y: Complex) -> Complex:
    re, im = step("numerator", y.times(x.re)).over(division.squared_divisor(y))
    return Complex(re, 0 - im)


def _complex_powi(n: int) -> Formula:
    positive = partial(powers.by_squaring, product.plain)
    return partial(powers.reciprocal_first, positive, reciprocal.textbook, n)


BACKENDS = (
    Backend(
        "rust",
        "Rust's num-complex",
        "src/lib.rs",
        _NUM_COMPLEX | rust.FUNCTIONS,
        system="num-complex",
        architecture="x86-64",
        versions=("0.4.0",),
        operators=Operators(
            as_in_c(_NUM_COMPLEX)
            | {"real - complex": _real_minus_complex, "real / complex": _real_over_complex},
            _complex_powi,
            real_power_by_squaring,
        ),
    ),
)
