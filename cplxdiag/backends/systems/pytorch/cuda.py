"""PyTorch's kernels for NVIDIA GPUs."""

from functools import partial

from cplxdiag.backends.backend import EXPRESSIONS, Evidence, Role
from cplxdiag.backends.operators import Operators
from cplxdiag.backends.releases import older_release
from cplxdiag.backends.systems.pytorch.tensors import LITERALS, pytorch, sums, tensor_rules
from cplxdiag.formulas import division, elementary, lerp, product, reciprocal, smith
from cplxdiag.formulas.composition import widened_in_half
from cplxdiag.formulas.functions import libcxx, textbook, thrust
from cplxdiag.formulas.functions.pieces import LN2
from cplxdiag.formulas.pytorch import c10
from cplxdiag.formulas.special_values import annex_g_product
from cplxdiag.graph.functions import fma
from cplxdiag.graph.rewrites import Formula

_KERNELS: dict[str, Formula] = {
    "div": smith.by_reciprocal_fused,
    "mul": product.fused_ac_ad,
    "reciprocal": partial(reciprocal.guarded, smith.by_reciprocal_fused),
    **sums(product.fused_ac_bc),
    "lerp": partial(lerp.two_branch, annex_g_product, small=lerp.is_small_by_hypot),
}
# The jiterator builds div and mul, with a complex class of its own. add is fused otherwise.
_HALF_KERNELS: dict[str, Formula] = {
    **_KERNELS,
    "div": division.scaled_by_exponent,
    "mul": annex_g_product,
    **sums(product.fused_ac_ad),
}

_jiterator_div = _HALF_KERNELS["div"]
_jiterator = libcxx.functions(annex_g_product, _jiterator_div)
_BY_JITERATOR = (
    *("abs", "angle", "sqrt", "log", "log10", "exp"),
    *("sin", "cos", "sinh", "cosh", "atan", "atanh"),
)
_BY_THRUST = ("tan", "tanh", "asin", "acos", "asinh", "acosh", "pow")
# The jiterator's complex class is a copy of libc++'s. What nvcc compiles calls thrust or c10.
_FUNCTIONS: dict[str, Formula] = {
    **{op: _jiterator[op] for op in _BY_JITERATOR},
    "sgn": partial(elementary.sign, division.by_real_part),
    "rsqrt": partial(textbook.inverse_root, libcxx.sqrt, _jiterator_div),
    "log2": partial(textbook.log_over, libcxx.log, LN2),
    "exp2": partial(textbook.exp2, libcxx.exp),
    "sigmoid": partial(
        elementary.sigmoid, partial(reciprocal.one_over, _jiterator_div), exponential=libcxx.exp
    ),
    **{op: thrust.FUNCTIONS[op] for op in _BY_THRUST},
    "log1p": partial(c10.log1p, fma),
    "expm1": partial(elementary.expm1, muladd=fma),
}

_RULES = tensor_rules({op: widened_in_half(_KERNELS[op], _HALF_KERNELS[op]) for op in _KERNELS})
# The host inverts a divisor that is a number, which is not modelled.
_HOST_DIVISORS = {f"{kind} / {number}": None for kind in ("real", "complex") for number in LITERALS}

_CUDA = pytorch(
    "torch-cuda",
    "PyTorch on NVIDIA GPUs",
    "aten/src/ATen/native/cuda/, built for CUDA 13.0",
    _KERNELS | _FUNCTIONS,
    architecture="NVIDIA GPU",
    versions=("2.11.0",),
    evidences=dict.fromkeys((*_FUNCTIONS, EXPRESSIONS), Evidence.SOURCE),
    operators=Operators({**_RULES, **_HOST_DIVISORS}),
    widened_half=_HALF_KERNELS,
)
# The jiterator's tan and tanh cancel near a pole.
_CUDA_2_7 = older_release(
    _CUDA._replace(about="PyTorch on NVIDIA GPUs, of which only two ops were read", formulas={}),
    ("2.6.0", "2.7.1"),
    {op: _jiterator[op] for op in ("tan", "tanh")},
)

BACKENDS = (
    _CUDA,
    _CUDA_2_7,
    pytorch(
        "jiterator-2022",
        "a lerp overload that adds two real lerps; no kernel called it",
        "commit bf94d1016fb3, aten/src/ATen/cuda/llvm_complex.cpp",
        {"lerp": lerp.sum_of_real_lerps},
        Role.PROPOSAL,
        Evidence.SOURCE,
        architecture="NVIDIA GPU",
        versions=(),
    ),
)
