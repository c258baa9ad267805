"""The functions for which PyTorch has formulas of its own, on Apple's CPUs and on GPUs."""
