"""PyTorch's kernels, and the references of its test suite."""

from cplxdiag.backends.systems.pytorch import (
    arm,
    cuda,
    ibm,
    macos,
    mps,
    references,
    x86,
    x86_releases,
)

_PLATFORMS = (references, x86, x86_releases, arm, macos, ibm, cuda, mps)

BACKENDS = tuple(backend for platform in _PLATFORMS for backend in platform.BACKENDS)
