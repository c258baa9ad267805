"""PyTorch's kernels, and the references of its test suite."""

from cplxdiag.backends.systems.pytorch import cpu, cuda, mps, references

BACKENDS = (*references.BACKENDS, *cpu.BACKENDS, *cuda.BACKENDS, *mps.BACKENDS)
