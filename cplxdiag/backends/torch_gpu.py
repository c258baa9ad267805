"""PyTorch's CUDA and MPS kernels."""

from functools import partial

from cplxdiag.backends.backend import Backend, Evidence, Role
from cplxdiag.backends.torch_cpu import sums
from cplxdiag.formulas import division, lerp, product, reciprocal, smith
from cplxdiag.formulas.special_values import annex_g_product
from cplxdiag.graph.rewrites import Formula

_CUDA: dict[str, Formula] = {
    "div": smith.by_reciprocal_fused,
    "mul": product.fused_ac_ad,
    "reciprocal": partial(reciprocal.guarded, smith.by_reciprocal_fused),
    **sums(product.fused_ac_bc),
    "lerp": partial(lerp.two_branch, annex_g_product, small=lerp.is_small_by_hypot),
}

CUDA = Backend(
    "torch-cuda",
    "PyTorch on NVIDIA GPUs",
    "PyTorch 2.11.0 for CUDA 13.0, aten/src/ATen/native/cuda/",
    _CUDA,
    # The jiterator builds div and mul, with a complex class of its own. add is fused otherwise.
    widened_half={
        **_CUDA,
        "div": division.scaled_by_exponent,
        "mul": annex_g_product,
        **sums(product.fused_ac_ad),
    },
)

JITERATOR_2022 = Backend(
    "jiterator-2022",
    "a lerp overload that adds two real lerps; no kernel called it",
    "PyTorch commit bf94d1016fb3, aten/src/ATen/cuda/llvm_complex.cpp",
    {"lerp": lerp.sum_of_real_lerps},
    role=Role.PROPOSAL,
    evidence=Evidence.SOURCE,
)

MPS = Backend(
    "torch-mps",
    "PyTorch on Apple GPUs, with nothing fused",
    "PyTorch 2.13.0, c10/metal/utils.h and aten/src/ATen/native/mps/kernels/",
    {
        "div": division.textbook_unless_real,
        "mul": product.plain,
        "reciprocal": partial(reciprocal.one_over, division.textbook_unless_real),
        "add": partial(product.add, product.plain),
        "sub": partial(product.subtract_product, product.plain),
        "lerp": lerp.one_branch,
    },
    evidence=Evidence.SOURCE,
    lacks_binary64=True,
)

MPS_VIEWS = MPS._replace(
    name="torch-mps-views",
    about="PyTorch on Apple GPUs from 2023, over real views",
    source="PyTorch pull request 108394, aten/src/ATen/native/mps/operations/BinaryOps.mm",
    formulas={
        "add": partial(product.add, product.by_real_part),
        "sub": partial(product.subtract_product, product.by_real_part),
    },
    real_alpha_only=True,
)

BACKENDS = (CUDA, JITERATOR_2022, MPS, MPS_VIEWS)
