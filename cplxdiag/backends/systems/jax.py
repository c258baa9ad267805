"""JAX, whose compiler is XLA."""

from functools import partial

from cplxdiag.backends.backend import Backend
from cplxdiag.backends.operators import (
    REAL,
    Operators,
    flushed,
    promoting,
    real_reciprocal,
    unmixed,
)
from cplxdiag.formulas import powers, product, reciprocal, smith
from cplxdiag.formulas.composition import repaired
from cplxdiag.formulas.special_values import annex_g_quotient
from cplxdiag.graph.functions import fma
from cplxdiag.graph.rewrites import Formula, flushing
from cplxdiag.graph.values import Complex

_QUOTIENT = repaired(annex_g_quotient, partial(smith.smith, muladd=fma))
_UNFLUSHED: dict[str, Formula] = {
    "div": _QUOTIENT,
    "mul": product.fused_ac_bc,
    "reciprocal": partial(reciprocal.one_over, _QUOTIENT),
}
_PROMOTED = flushed(promoting(unmixed(_UNFLUSHED)))


def _minus_real(x: Complex, y: Complex) -> Complex:
    """The subtraction of a zero imaginary part is compiled away, and so flushes nothing."""
    return Complex(_PROMOTED["real - real"](x, y).re, x.im)


_RULES = _PROMOTED | {
    "complex - real": _minus_real,
    "complex * real": flushing(product.fused_ac_ad),
    "real / real literal": flushing(lambda x, y: Complex(x.re * (1 / y.re), 0)),
}


def _integer_pow(multiply: product.Product, inverse: Formula, n: int) -> Formula:
    if n == 1:
        return lambda z: z
    positive = partial(powers.by_repeating if n == 3 else powers.by_squaring, multiply)
    return flushing(partial(powers.reciprocal_last, positive, inverse, n))


BACKENDS = (
    Backend(
        "xla",
        "JAX on a CPU, which flushes subnormals",
        "XLA's CPU code generator",
        {op: flushing(formula) for op, formula in _UNFLUSHED.items()},
        system="JAX",
        architecture="x86-64",
        versions=("0.10.2",),
        # One operator at a time. Under jit, XLA rewrites and fuses across operators.
        operators=Operators(
            _RULES,
            partial(_integer_pow, _UNFLUSHED["mul"], _UNFLUSHED["reciprocal"]),
            partial(_integer_pow, REAL["real * real"], real_reciprocal),
        ),
    ),
)
