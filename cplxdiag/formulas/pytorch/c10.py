"""What c10::complex uses in place of libc++'s and thrust's functions."""

from cplxdiag.formulas.functions import libcxx, pieces
from cplxdiag.formulas.functions.pieces import cases, plus
from cplxdiag.formulas.smith import MulAdd
from cplxdiag.graph.functions import (
    atan2,
    copysign,
    fma,
    hypot,
    isfinite,
    iszero,
    libm,
    sqrt,
    step,
    where,
)
from cplxdiag.graph.rewrites import labelled
from cplxdiag.graph.values import Complex


def root(z: Complex) -> Complex:
    """The larger part from the sum that does not cancel, though it can overflow."""
    a, b = z
    larger = step("larger_root_part", sqrt((abs(a) + step("modulus", hypot(a, b))) * 0.5))
    smaller = step("smaller_root_part", 0.5 * (abs(b) / larger))
    either = sqrt(0.5 * abs(b))
    re, im = cases(
        (a == 0, Complex(either, either)),
        (a > 0, Complex(larger, smaller)),
        otherwise=Complex(smaller, larger),
    )
    finite = where(iszero(z), Complex(0, b), Complex(re, copysign(im, b)))
    return where(isfinite(z), finite, libcxx.sqrt(z))


def acos(z: Complex) -> Complex:
    """Kahan's formula (1987), with its one sum of products fused."""
    below, above = (
        step(f"root[{text}]", labelled(root, text)(radicand))
        for text, radicand in (("1-z", plus(-z, 1)), ("1+z", plus(z, 1)))
    )
    sinh_of_im = step("sinh_of_im", fma(below.re, -above.im, below.im * above.re))
    finite = Complex(2 * atan2(below.re, above.re), libm("asinh", sinh_of_im))
    return where(isfinite(z), finite, libcxx.acos(z))


def log1p(muladd: MulAdd, z: Complex) -> Complex:
    """For small z, log|1 + z| is half the log1p of |1 + z|² − 1, which has no 1 in it."""
    a, b = z
    shifted = step("one_plus_re", a + 1)
    excess = step("squared_modulus_minus_one", muladd(a, a + 2, b * b))
    near_zero = where(excess == 0, a, 0.5 * pieces.log1p(excess))
    elsewhere = pieces.log(step("modulus", hypot(shifted, b)))
    return Complex(where(hypot(a, b) < 0.5, near_zero, elsewhere), atan2(b, shifted))
