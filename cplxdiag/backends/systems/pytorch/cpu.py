"""What PyTorch's CPU kernels have in common."""

from collections.abc import Mapping
from functools import partial

from cplxdiag.backends.operators import Operators, real_power_by_squaring
from cplxdiag.backends.systems.pytorch.tensors import sums, tensor_rules
from cplxdiag.formulas import division, elementary, lerp, product, reciprocal, smith
from cplxdiag.formulas.functions import textbook
from cplxdiag.formulas.functions.pieces import LN2, LN10
from cplxdiag.graph.functions import fma, libm, step
from cplxdiag.graph.rewrites import Formula
from cplxdiag.graph.values import Complex

VECTOR_CLASSES = "aten/src/ATen/cpu/vec/vec256/"

# A method of the vector classes, and not an op of tensors.
ABS2: dict[str, Formula] = {"abs2": product.squared_modulus}
FUSED_LERP = partial(lerp.two_branch, product.fused_ac_ad, small=lerp.is_small_fused)
# glibc is built with contraction everywhere but on x86.
FUSED_POW = partial(elementary.power, product.fused_ac_bc)


def library(*ops: str) -> dict[str, Formula]:
    return {op: partial(libm, op) for op in ops}


def products(multiply: product.Product) -> dict[str, Formula]:
    return {"mul": multiply, **sums(multiply), "square": partial(product.square, multiply)}


def reciprocals(formula: Formula) -> dict[str, Formula]:
    return {
        "reciprocal": formula,
        "rsqrt": partial(elementary.inverse_root, formula),
        "sigmoid": partial(elementary.sigmoid, formula),
    }


def scalar_kernels(divide: Formula, multiply: product.Product) -> dict[str, Formula]:
    """c10::complex over the C library, given the div and mul that the compiler made of it."""
    return {
        "div": divide,
        **products(multiply),
        "lerp": partial(lerp.two_branch, multiply),
        **reciprocals(partial(reciprocal.one_over, divide)),
        "abs": elementary.modulus,
        "angle": elementary.angle,
        "sgn": partial(elementary.sign, divide),
        **library("sqrt", "log", "exp", "sin", "cos", "tan", "sinh", "cosh", "tanh"),
        **library("asin", "acos", "atan", "asinh", "acosh", "atanh"),
        "log2": partial(elementary.log_over, divide, LN2),
        "log10": partial(elementary.log_over, division.by_real_part, LN10),
        "log1p": partial(elementary.log1p, divide, multiply),
        "exp2": elementary.exp2,
        "expm1": elementary.expm1,
        "pow": partial(elementary.power, product.plain),
    }


def contracted_kernels() -> dict[str, Formula]:
    """The same where the compiler may fuse. GCC and Clang then choose the same products."""
    return {
        **scalar_kernels(smith.by_reciprocal_fused, product.fused_ac_ad),
        "lerp": FUSED_LERP,
        "expm1": partial(elementary.expm1, muladd=fma),
    }


def unscaled_abs(z: Complex) -> Complex:
    """What the vector classes once did."""
    return Complex(textbook.unscaled_modulus(z), 0)


def from_zero(z: Complex) -> Complex:
    """How most vector classes negate, so that −(+0) is +0."""
    return z.like(0) - z


def operators(
    kernels: Mapping[str, Formula],
    negate: Formula = Complex.__neg__,
    cube: Formula | None = None,
) -> Operators:
    """`cube` is z³ where the compiler fused it otherwise than square and mul."""

    def squared(z: Complex) -> Complex:
        return step("power_2", kernels["square"](z))

    shortcuts: dict[int, Formula] = {
        -2: lambda z: kernels["reciprocal"](squared(z)),
        -1: kernels["reciprocal"],
        0: lambda z: z.like(1),
        1: lambda z: z,
        2: kernels["square"],
        3: cube or (lambda z: kernels["mul"](squared(z), z)),
    }

    def complex_power(n: int) -> Formula:
        return shortcuts.get(n, lambda z: kernels["pow"](z, z.like(n)))

    def real_power(n: int) -> Formula | None:
        """Other exponents go to a pow that depends on the CPU."""
        return real_power_by_squaring(n) if n in shortcuts else None

    return Operators(tensor_rules(kernels, {"-complex": negate}), complex_power, real_power)
