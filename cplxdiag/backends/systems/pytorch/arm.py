"""PyTorch on Linux for Arm, where the complex classes are loops over the scalar code."""

from functools import partial

from cplxdiag.backends.backend import Evidence
from cplxdiag.backends.systems.pytorch import cpu
from cplxdiag.backends.systems.pytorch.tensors import pytorch, sums
from cplxdiag.formulas import lerp, product
from cplxdiag.formulas.composition import by_format, swapped
from cplxdiag.graph.functions import step
from cplxdiag.graph.rewrites import Formula
from cplxdiag.graph.values import Complex

_CONTRACTED: dict[str, Formula] = {**cpu.contracted_kernels(), "pow": cpu.FUSED_POW}

# GCC vectorises the complex64 loops, and then fuses another product.
_BODY_PRODUCT = by_format(product.fused_bd_ad, product.fused_ac_ad)
_BODY: dict[str, Formula] = {
    **_CONTRACTED,
    "mul": _BODY_PRODUCT,
    "lerp": partial(lerp.two_branch, _BODY_PRODUCT, small=lerp.is_small_fused),
}
# The scalar loop multiplies α by y, where the vector body multiplies y by α.
_TAIL: dict[str, Formula] = {**_CONTRACTED, **sums(product.fused_ac_bc)}


def _body_cube(z: Complex) -> Complex:
    last_product = by_format(swapped(product.fused_bd_ad), product.fused_ac_ad)
    return last_product(step("power_2", _BODY_PRODUCT(z, z)), z)


_arm = partial(pytorch, evidence=Evidence.EMULATED, architecture="arm64", versions=("2.9.1",))

BACKENDS = (
    _arm(
        "torch-arm64",
        "PyTorch on Linux for Arm, vector body",
        "aten/src/ATen/cpu/vec/vec_base.h as the wheel's GCC contracts it",
        _BODY,
        operators=cpu.operators(_BODY, cube=_body_cube),
    ),
    _arm(
        "torch-arm64-tail",
        "PyTorch on Linux for Arm, scalar tail",
        "c10/util/complex.h as the wheel's GCC contracts it",
        _TAIL,
        operators=cpu.operators(_TAIL),
    ),
)
