"""The C library's complex functions, and the runtime's complex product and quotient."""

from collections.abc import Callable
from functools import partial

from cplxdiag.formats.floats import BINARY64
from cplxdiag.formulas import division, elementary, product, smith
from cplxdiag.formulas.special_values import annex_g_product, annex_g_quotient
from cplxdiag.graph.functions import (
    atan2,
    copysign,
    fma,
    hypot,
    isinf,
    libm,
    where,
)
from cplxdiag.graph.library import LIBRARY
from cplxdiag.graph.rewrites import wide
from cplxdiag.graph.values import Complex, Real
from cplxdiag.kernels.ir.abi import argument_parts, returning
from cplxdiag.kernels.ir.bits import Bits
from cplxdiag.kernels.ir.operation import Handler, Operation
from cplxdiag.kernels.ir.views import as_real
from cplxdiag.kernels.targets import Architecture, Runtime


def _runtime_divide(op: Operation, x: Complex, y: Complex) -> Complex:
    """A runtime is built for the plainest CPU of its kind: only x86's has no fused steps."""
    is_fused = op.target.architecture is not Architecture.X86
    if op.target.runtime is Runtime.COMPILER_RT:
        return division.scaled_by_exponent(
            x, y, division.contracted if is_fused else division.textbook
        )
    if x.format is BINARY64:
        return smith.libgcc(x, y, fma if is_fused else smith.unfused)
    return annex_g_quotient(wide(division.textbook)(x, y), x, y)


def _runtime_multiply(op: Operation, x: Complex, y: Complex) -> Complex:
    """Clang calls it only where its own product is all NaN, so no rounding of it shows."""
    return annex_g_product(x, y, product.plain)


def _project(z: Complex) -> Complex:
    return where(isinf(z), Complex(z.re.like(float("inf")), copysign(0, z.im)), z)


_ComplexFunction = Callable[..., Complex | Real]


_COMPLEX_FUNCTIONS: dict[str, _ComplexFunction] = {
    **{name: partial(libm, name[1:]) for name, function in LIBRARY.items() if function.is_complex},
    "cabs": lambda z: hypot(z.re, z.im),
    "carg": lambda z: atan2(z.im, z.re),
    "creal": lambda z: z.re,
    "cimag": lambda z: z.im,
    "conj": Complex.conj,
    "cpow": partial(elementary.power, product.plain),
    "cproj": _project,
}


RUNTIME_FUNCTIONS = {
    f"__{name}{letter}c3": (function, width)
    for name, function in (("div", _runtime_divide), ("mul", _runtime_multiply))
    for letter, width in (("s", 32), ("d", 64))
}


def _call_on_complex(function: _ComplexFunction, width: int, op: Operation) -> Bits:
    parts = [as_real(part, op.place) for part in argument_parts(op, width)]
    result = function(*map(Complex, parts[::2], parts[1::2]))
    reals = [result] if isinstance(result, Real) else result
    return returning(op, [op.held(real, width) for real in reals])


def complex_function(name: str) -> Handler | None:
    if name in RUNTIME_FUNCTIONS:
        function, width = RUNTIME_FUNCTIONS[name]
        return lambda op: _call_on_complex(partial(function, op), width, op)
    for stem, width in ((name, 64), (name.removesuffix("f"), 32)):
        if stem in _COMPLEX_FUNCTIONS:
            return partial(_call_on_complex, _COMPLEX_FUNCTIONS[stem], width)
    return None
