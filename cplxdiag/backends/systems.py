"""Languages, compilers and libraries other than PyTorch."""

from functools import partial

from cplxdiag.backends.backend import Backend
from cplxdiag.backends.torch_cpu import by_format
from cplxdiag.formats.floats import BINARY32, BINARY64
from cplxdiag.formulas import division, product, reciprocal, smith
from cplxdiag.formulas.special_values import (
    annex_g_product,
    annex_g_quotient,
    julia_guard,
    recover_infinite_operand,
)
from cplxdiag.graph.functions import fma, step
from cplxdiag.graph.rewrites import Formula, flushing, wide
from cplxdiag.graph.values import Complex

_SINGLE_AND_DOUBLE = (BINARY32, BINARY64)


def _repaired(repair: Formula, divide: Formula) -> Formula:
    return lambda x, y: repair(divide(x, y), x, y)


def _cpython_divide(x: Complex, y: Complex) -> Complex:
    return recover_infinite_operand(step("quotient", smith.smith(x, y)), x, y)


_GO_DIVIDE = _repaired(annex_g_quotient, smith.smith)
_XLA_DIVIDE = _repaired(annex_g_quotient, partial(smith.smith, muladd=fma))
_JULIA_DIVIDE = by_format(
    wide(division.fused_reciprocal),
    partial(smith.robust, small=2.0**-969, boost=2.0**105, test_scaled=True),
)
_LAPACK_DIVIDE = by_format(
    partial(smith.robust, small=2.0**-101, boost=2.0**49, test_scaled=False),
    partial(smith.robust, small=2.0**-968, boost=2.0**107, test_scaled=False),
)
_NUMPY: dict[str, Formula] = {"div": smith.by_reciprocal, "reciprocal": reciprocal.smith}
_ANNEX_G: dict[str, Formula] = {"div": division.scaled_by_exponent, "mul": annex_g_product}
_CUDA_SCALED: dict[str, Formula] = {"div": division.scaled_by_sum, "mul": product.plain}

BACKENDS = (
    Backend(
        "numpy",
        "NumPy arrays on a CPU with FMA",
        "NumPy 2.4.6, umath loops",
        {**_NUMPY, "mul": product.fused_ac_ad},
    ),
    Backend(
        "numpy-nofma",
        "NumPy without FMA, and NumPy scalars",
        "NumPy 2.4.6, umath loops with X86_V3 and above disabled",
        {**_NUMPY, "mul": product.plain},
    ),
    Backend(
        "cpython",
        "Python 3.14's complex",
        "CPython 3.14.8, Objects/complexobject.c",
        {"div": _cpython_divide, "mul": annex_g_product, "reciprocal": reciprocal.smith_recovering},
        formats=(BINARY64,),
        raises_on_zero_divisor=True,
    ),
    Backend(
        "cpython311",
        "Python 3.11's complex",
        "CPython 3.11.7, Objects/complexobject.c",
        {
            "div": smith.smith,
            "mul": product.plain,
            "reciprocal": partial(reciprocal.one_over, smith.smith),
        },
        formats=(BINARY64,),
        raises_on_zero_divisor=True,
    ),
    Backend(
        "gcc",
        "C and C++ with GCC",
        "GCC 12.2, libgcc/libgcc2.c",
        {
            "div": by_format(_repaired(annex_g_quotient, wide(division.textbook)), smith.libgcc),
            "mul": annex_g_product,
        },
        formats=_SINGLE_AND_DOUBLE,
    ),
    Backend(
        "gcc-fortran",
        "gfortran, and GCC with -fcx-fortran-rules",
        "GCC 12.2, inline lowering",
        {"div": smith.smith, "mul": product.plain},
    ),
    Backend(
        "gcc-limited",
        "GCC with -fcx-limited-range",
        "GCC 12.2, inline lowering",
        {"div": division.textbook, "mul": product.plain},
    ),
    Backend(
        "clang",
        "C and C++ with Clang's compiler-rt",
        "compiler-rt 14.0.6, {div,mul}{s,d}c3.c",
        _ANNEX_G,
    ),
    Backend(
        "julia",
        "Julia's Base",
        "Julia 1.12.5, base/complex.jl",
        {
            "div": _repaired(julia_guard, _JULIA_DIVIDE),
            "mul": product.plain,
            "reciprocal": reciprocal.julia,
        },
        formats=_SINGLE_AND_DOUBLE,
    ),
    Backend(
        "metaljl",
        "Metal.jl as shipped, recorded on a CPU",
        "Metal.jl 1.10.3, src/device/intrinsics/math.jl",
        {"div": _repaired(julia_guard, smith.smith_ties_imaginary), "mul": product.plain},
        lacks_binary64=True,
    ),
    Backend(
        "go",
        "Go on amd64",
        "Go 1.19.8, runtime/complex.go",
        {
            "div": by_format(wide(_GO_DIVIDE), _GO_DIVIDE),
            "mul": by_format(wide(product.plain), product.plain),
        },
        formats=_SINGLE_AND_DOUBLE,
    ),
    Backend(
        "rust",
        "Rust's num-complex",
        "num-complex 0.4.0, src/lib.rs",
        {"div": division.textbook, "mul": product.plain, "reciprocal": reciprocal.textbook},
    ),
    Backend(
        "lapack",
        "LAPACK's cladiv and zladiv",
        "reference LAPACK 3.11.0, sladiv.f and dladiv.f",
        {"div": _LAPACK_DIVIDE},
        formats=_SINGLE_AND_DOUBLE,
    ),
    Backend(
        "xla",
        "JAX on a CPU, which flushes subnormals",
        "jaxlib 0.10.2, CPU code generator",
        {
            "div": flushing(_XLA_DIVIDE),
            "mul": flushing(product.fused_ac_bc),
            "reciprocal": flushing(partial(reciprocal.one_over, _XLA_DIVIDE)),
        },
    ),
    Backend(
        "cucomplex", "CUDA's cuComplex, built for the host", "CUDA 13.0, cuComplex.h", _CUDA_SCALED
    ),
    Backend(
        "thrust",
        "thrust::complex, built for the host",
        "CCCL 3.0.1, thrust/detail/complex/arithmetic.h",
        _CUDA_SCALED,
    ),
    Backend(
        "libcudacxx",
        "cuda::std::complex, built for the host",
        "CCCL 3.0.1, cuda/std/complex",
        _ANNEX_G,
    ),
)
