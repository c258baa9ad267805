"""One file a system, whose BACKENDS has an entry for each of its backends."""

from cplxdiag.backends.systems import (
    accurate,
    clang,
    cpython,
    cuda,
    gcc,
    go,
    jax,
    julia,
    lapack,
    metal_jl,
    numpy,
    pytorch,
    rust,
    textbook,
)

_SYSTEMS = (
    pytorch,
    numpy,
    cpython,
    gcc,
    clang,
    julia,
    metal_jl,
    go,
    rust,
    lapack,
    jax,
    cuda,
    accurate,
    textbook,
)

CATALOGUE = [backend for system in _SYSTEMS for backend in system.BACKENDS]
