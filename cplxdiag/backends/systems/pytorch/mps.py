"""PyTorch's kernels for Apple GPUs. Their bitcode is marked to flush subnormals."""

from functools import partial

from cplxdiag.backends.backend import Evidence
from cplxdiag.backends.operators import Operators, flushed, unmixed
from cplxdiag.backends.systems.pytorch.tensors import pytorch, tensor_rules
from cplxdiag.formulas import division, lerp, product, reciprocal
from cplxdiag.formulas.composition import widened_in_half
from cplxdiag.formulas.pytorch.mps import FUNCTIONS
from cplxdiag.graph.functions import iszero, step, where
from cplxdiag.graph.rewrites import Formula, flushing
from cplxdiag.graph.values import Complex

_apple = partial(pytorch, architecture="Apple GPU", lacks_binary64=True)


def _scaled_sum(combine: Formula, x: Complex, y: Complex, alpha: Complex) -> Complex:
    return combine(x, step("scaled_y", product.fused_ac_ad(alpha, y)))


def _sum(combine: Formula, x: Complex, y: Complex, alpha: Complex) -> Complex:
    """The host copies x for a real α of 0, and runs a kernel with no product for one of 1."""
    is_one = (alpha.re == 1) & (alpha.im == 0)
    bare, scaled = flushing(combine)(x, y), flushing(partial(_scaled_sum, combine))(x, y, alpha)
    return where(iszero(alpha), x, where(is_one, bare, scaled))


_KERNELS: dict[str, Formula] = {
    "div": flushing(division.by_dot_products),
    "mul": flushing(product.fused_ac_ad),
    "reciprocal": flushing(partial(reciprocal.one_over, division.by_dot_products)),
    "add": partial(_sum, Complex.__add__),
    "sub": partial(_sum, Complex.__sub__),
    "lerp": flushing(partial(lerp.one_branch, product.fused_ac_ad)),
    "square": flushing(partial(product.square, product.fused_ac_ad)),
    **{op: flushing(formula) for op, formula in FUNCTIONS.items()},
}
# These compute complex32 in binary32, where none of their steps can be subnormal.
_WIDENED: dict[str, Formula] = {"div": division.by_dot_products, "mul": product.fused_ac_ad}

_POWERS: dict[int, Formula] = {
    -1: _KERNELS["reciprocal"],
    0: lambda z: z.like(1),
    1: lambda z: z,
    2: _KERNELS["square"],
}


def _power(n: int) -> Formula:
    return _POWERS.get(n, lambda z: _KERNELS["pow"](z, z.like(n)))


_UNMIXED = flushed(unmixed(_KERNELS)) | {
    "complex * complex": widened_in_half(_KERNELS["mul"], _WIDENED["mul"]),
    "complex / complex": widened_in_half(_KERNELS["div"], _WIDENED["div"]),
}

BACKENDS = (
    _apple(
        "torch-mps",
        "PyTorch on Apple GPUs",
        "the Metal library in the macOS wheel's libtorch_cpu.dylib",
        _KERNELS,
        evidence=Evidence.BITCODE,
        assumption=(
            "The GPU is assumed to fuse every product that the bitcode lets it, to fuse the "
            "second term of a dot product, and to flush subnormals in all its arithmetic."
        ),
        operators=Operators(tensor_rules(_KERNELS, _UNMIXED), _power),
        widened_half=_WIDENED,
    ),
    _apple(
        "torch-mps-views",
        "PyTorch on Apple GPUs from 2023, over real views",
        "pull request 108394, aten/src/ATen/native/mps/operations/BinaryOps.mm",
        {
            "add": partial(product.add, product.by_real_part),
            "sub": partial(product.subtract_product, product.by_real_part),
        },
        evidence=Evidence.SOURCE,
        versions=(),
        real_alpha_only=True,
    ),
)
