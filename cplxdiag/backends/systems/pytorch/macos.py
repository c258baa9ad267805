"""PyTorch on Apple silicon's CPU: c10::complex over libc++, as Clang contracts them."""

from functools import partial

from cplxdiag.backends.backend import EXPRESSIONS, Evidence
from cplxdiag.backends.systems.pytorch import cpu
from cplxdiag.backends.systems.pytorch.tensors import pytorch
from cplxdiag.formulas import division, elementary, reciprocal, smith
from cplxdiag.formulas.functions import libcxx, textbook
from cplxdiag.formulas.functions.pieces import LN2
from cplxdiag.formulas.pytorch import c10
from cplxdiag.formulas.special_values import annex_g_product
from cplxdiag.graph.functions import fma, iszero, step, where
from cplxdiag.graph.rewrites import Formula
from cplxdiag.graph.values import Complex


def _divide(x: Complex, y: Complex) -> Complex:
    """For Clang the header takes |c| as c < 0 ? −c : c, so a zero divisor keeps its signs."""
    return where(iszero(y), Complex(x.re / y.re, x.im / y.im), smith.by_reciprocal_fused(x, y))


_reciprocal = partial(reciprocal.one_over, _divide)
_libcxx = libcxx.functions(
    annex_g_product, partial(division.scaled_by_exponent, divide=division.contracted)
)

_KERNELS: dict[str, Formula] = {
    **cpu.contracted_kernels(),
    "div": _divide,
    "reciprocal": _reciprocal,
    **{op: formula for op, formula in _libcxx.items() if op != "abs2"},
    "sgn": partial(elementary.sign, _divide),
    "sqrt": c10.root,
    "rsqrt": partial(textbook.inverse_root, c10.root, _divide),
    "acos": c10.acos,
    "log2": lambda z: _divide(step("logarithm", libcxx.log(z)), z.like(LN2)),
    "log1p": partial(c10.log1p, fma),
    "exp2": partial(textbook.exp2, libcxx.exp),
    "sigmoid": partial(elementary.sigmoid, _reciprocal, exponential=libcxx.exp),
}

BACKENDS = (
    pytorch(
        "torch-macos",
        "PyTorch on Apple silicon's CPU",
        "the macOS wheel's cpu/vec/vec_base.h, c10/util/complex_math.h and libc10.dylib",
        _KERNELS,
        evidence=Evidence.HEADERS,
        architecture="arm64",
        evidences={
            **dict.fromkeys(("sqrt", "acos"), Evidence.MACHINE_CODE),
            **dict.fromkeys(("rsqrt", EXPRESSIONS), Evidence.SOURCE),
        },
        operators=cpu.operators(_KERNELS),
    ),
)
