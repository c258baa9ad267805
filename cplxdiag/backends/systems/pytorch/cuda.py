"""PyTorch's kernels for NVIDIA GPUs."""

from functools import partial

from cplxdiag.backends.backend import EXPRESSIONS, Evidence, Role
from cplxdiag.backends.operators import Operators
from cplxdiag.backends.systems.pytorch.tensors import LITERALS, pytorch, sums, tensor_rules
from cplxdiag.formulas import division, lerp, product, reciprocal, smith
from cplxdiag.formulas.composition import widened_in_half
from cplxdiag.formulas.special_values import annex_g_product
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
_RULES = tensor_rules({op: widened_in_half(_KERNELS[op], _HALF_KERNELS[op]) for op in _KERNELS})
# The host inverts a divisor that is a number, which is not modelled.
_HOST_DIVISORS = {f"{kind} / {number}": None for kind in ("real", "complex") for number in LITERALS}

BACKENDS = (
    pytorch(
        "torch-cuda",
        "PyTorch on NVIDIA GPUs",
        "aten/src/ATen/native/cuda/, built for CUDA 13.0",
        _KERNELS,
        architecture="NVIDIA GPU",
        versions=("2.11.0",),
        evidences={EXPRESSIONS: Evidence.SOURCE},
        operators=Operators({**_RULES, **_HOST_DIVISORS}),
        widened_half=_HALF_KERNELS,
    ),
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
