"""Metal.jl, which runs Julia on Apple GPUs."""

from functools import partial

from cplxdiag.backends.backend import EXPRESSIONS, Backend, Evidence, Role
from cplxdiag.backends.operators import BY_PARTS, Operators, as_in_c, unmixed
from cplxdiag.formulas import division, lerp, product, smith
from cplxdiag.formulas.composition import repaired
from cplxdiag.formulas.special_values import julia_guard
from cplxdiag.graph.rewrites import Formula

# Both were recorded on a CPU.
_metal_jl = partial(Backend, system="Metal.jl", architecture="x86-64", lacks_binary64=True)

_PROPOSED: dict[str, Formula] = {
    "div": repaired(julia_guard, division.fused_reciprocal),
    "mul": product.fused_ac_ad,
    "lerp": partial(lerp.two_branch, product.fused_ac_ad),
}
_SHIPPED: dict[str, Formula] = {
    "div": repaired(julia_guard, smith.smith_ties_imaginary),
    "mul": product.plain,
}

BACKENDS = (
    _metal_jl(
        "metal",
        "muladd; a Metal.jl proposal that was replaced",
        "pull request 738, with every muladd fused; Julia 1.12.5, base/complex.jl",
        _PROPOSED,
        Role.PROPOSAL,
        roles=dict.fromkeys(("mul", "lerp", EXPRESSIONS), Role.DEFINITION),
        evidences={EXPRESSIONS: Evidence.DEFINED},
        operators=Operators(as_in_c(_PROPOSED)),
        shipped_instead=("metaljl", "torch-mps"),
    ),
    _metal_jl(
        "metaljl",
        "Metal.jl as shipped, recorded on a CPU",
        "src/device/intrinsics/math.jl",
        _SHIPPED,
        versions=("1.10.3",),
        evidences={EXPRESSIONS: Evidence.SOURCE},
        # Julia's real / complex needs its reciprocal, which does not compile for Metal.
        operators=Operators(unmixed(_SHIPPED) | BY_PARTS),
    ),
)
