"""Clang's C and C++."""

from cplxdiag.backends.backend import Backend
from cplxdiag.backends.operators import Operators, as_in_c, real_power_in_one_step
from cplxdiag.formulas import division
from cplxdiag.formulas.functions import libcxx
from cplxdiag.formulas.special_values import annex_g_product
from cplxdiag.graph.rewrites import Formula

_COMPILER_RT: dict[str, Formula] = {"div": division.scaled_by_exponent, "mul": annex_g_product}

BACKENDS = (
    Backend(
        "clang",
        "C and C++ with Clang's compiler-rt",
        "compiler-rt's {div,mul}{s,d}c3.c",
        _COMPILER_RT,
        system="Clang",
        architecture="x86-64",
        versions=("14.0.6",),
        # Complex powers belong to the C++ library, of which Clang can use several.
        operators=Operators(as_in_c(_COMPILER_RT), real_power=real_power_in_one_step),
    ),
    Backend(
        "libcxx",
        "LLVM's libc++, the C++ library of macOS and Android",
        "include/complex, with compiler-rt's arithmetic",
        _COMPILER_RT | libcxx.functions(_COMPILER_RT["mul"], _COMPILER_RT["div"]),
        system="libc++",
        architecture="x86-64",
        versions=("22.1.8",),
    ),
)
