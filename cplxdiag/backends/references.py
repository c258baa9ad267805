"""Formulas that do not ship as they stand: test references, a proposal, and our own."""

from functools import partial

from cplxdiag.backends import torch_cpu
from cplxdiag.backends.backend import Backend, Evidence, Role
from cplxdiag.formulas import accurate, division, lerp, product

_TEST_SUITE = "PyTorch 2.13.0, aten/src/ATen/test/vec_test_all_types.h and native/Lerp.h"
_FROM_THE_CLASS = torch_cpu.ZARCH.formulas.keys() - {"div", "mul", "lerp"}

ZARCH = Backend(
    "zarch",
    "scaled; PyTorch's test reference for IBM Z",
    _TEST_SUITE + "; ops beyond div, mul and lerp as torch-zarch",
    {**torch_cpu.ZARCH.formulas, "lerp": partial(lerp.two_branch, product.fused_bd_ad)},
    Role.REFERENCE,
    roles={"lerp": Role.DEFINITION, **dict.fromkeys(_FROM_THE_CLASS, Role.SHIPPED)},
    evidences={op: torch_cpu.ZARCH.evidence_of(op) for op in _FROM_THE_CLASS},
    shipped_instead=("torch-zarch",),
)

VSX = Backend(
    "vsx",
    "fma; PyTorch's test reference for POWER",
    _TEST_SUITE,
    {
        "div": division.fused_numerator,
        "mul": product.fused_bd_ad,
        "lerp": partial(lerp.two_branch, product.fused_bd_ad),
    },
    Role.REFERENCE,
    roles={"lerp": Role.DEFINITION},
    shipped_instead=("torch-vsx", "torch-vsx-fused"),
)

DEFAULT = Backend(
    "default",
    "noFma; PyTorch's test reference for AVX",
    _TEST_SUITE,
    {
        "div": division.textbook,
        "mul": product.plain,
        "lerp": partial(lerp.two_branch, product.plain),
    },
    Role.REFERENCE,
    roles={"lerp": Role.DEFINITION},
    shipped_instead=("torch-avx2", "torch-avx2-tail", "torch-scalar"),
)

METAL = Backend(
    "metal",
    "muladd; a Metal.jl proposal that was replaced",
    "Metal.jl pull request 738, with every muladd fused; Julia 1.12.5, base/complex.jl",
    {
        "div": division.guarded_fused_reciprocal,
        "mul": product.fused_ac_ad,
        "lerp": partial(lerp.two_branch, product.fused_ac_ad),
    },
    Role.PROPOSAL,
    roles={"mul": Role.DEFINITION, "lerp": Role.DEFINITION},
    shipped_instead=("metaljl", "torch-mps"),
    lacks_binary64=True,
)

ACCURATE = Backend(
    "accurate",
    "our recommendation: within 5 ulp over the whole range",
    "cplxdiag/formulas/accurate.py",
    {"div": accurate.divide, "mul": accurate.multiply, "reciprocal": accurate.reciprocal},
    Role.DEFINITION,
    Evidence.DEFINED,
)

DEFAULT_BACKENDS = (ZARCH, VSX, DEFAULT, METAL)
