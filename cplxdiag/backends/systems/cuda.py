"""The complex types of NVIDIA's toolkit, built for the host."""

from functools import partial

from cplxdiag.backends.backend import EXPRESSIONS, Backend, Evidence
from cplxdiag.backends.operators import Operators, unmixed
from cplxdiag.formulas import division, product
from cplxdiag.formulas.functions import libcxx, thrust
from cplxdiag.formulas.special_values import annex_g_product
from cplxdiag.graph.rewrites import Formula

_host_build = partial(Backend, architecture="x86-64", evidences={EXPRESSIONS: Evidence.SOURCE})

_SCALED: dict[str, Formula] = {"div": division.scaled_by_sum, "mul": product.plain}
_ANNEX_G: dict[str, Formula] = {"div": division.scaled_by_exponent, "mul": annex_g_product}

BACKENDS = (
    _host_build(
        "cucomplex",
        "CUDA's cuComplex, built for the host",
        "cuComplex.h",
        _SCALED,
        system="CUDA",
        versions=("13.0",),
        operators=Operators(unmixed(_SCALED)),
    ),
    _host_build(
        "thrust",
        "thrust::complex, built for the host",
        "thrust/detail/complex/",
        _SCALED | thrust.FUNCTIONS,
        system="CCCL",
        versions=("3.0.1",),
        operators=Operators(unmixed(_SCALED)),
    ),
    _host_build(
        "libcudacxx",
        "cuda::std::complex, built for the host",
        "cuda/std/complex",
        _ANNEX_G | libcxx.functions(_ANNEX_G["mul"], _ANNEX_G["div"]),
        system="CCCL",
        versions=("3.0.1",),
        operators=Operators(unmixed(_ANNEX_G)),
    ),
)
