"""The installed PyTorch's CPU kernels."""

import os
import platform
import re

import numpy as np
import torch

from . import expressions
from .torch_ops import call

# One more than a multiple of every block size, so the last element is alone in the scalar tail.
COPIES = 9


def version(backend):
    machine = "aarch64" if "arm64" in backend else "x86_64"
    if (platform.system(), platform.machine()) != ("Linux", machine):
        raise OSError(f"this is not Linux on {machine}")
    capability = re.search(r"CPU capability usage: (.*)", torch.__config__.show())[1]
    capability = capability.replace("NO AVX", "DEFAULT")
    if capability.lower() != os.environ.get("ATEN_CPU_CAPABILITY", "default"):
        raise OSError(f"PyTorch chose its {capability} kernels")
    return f"PyTorch {torch.__version__}, {capability}"


def record(backend, recording, build_directory):
    # Threads would split a tensor, and give each piece its own tail.
    torch.set_num_threads(1)
    if backend.endswith("-packed"):
        columns = torch.from_numpy(recording.operands.T.copy())
        return call(recording.op, *columns).numpy()
    position = -1 if backend.endswith("-tail") else 0
    results = [evaluate_copies(recording.op, row)[..., position] for row in recording.operands]
    return np.array(results, recording.operands.dtype)


def evaluate_copies(op, row):
    operands = [torch.from_numpy(np.full(COPIES, value)) for value in row]
    if op == "expressions":
        return np.array([z.resolve_conj().numpy() for z in expressions.on_arrays(torch, *operands)])
    if op in ("add", "sub"):
        operands[2] = complex(row[2])
    return call(op, *operands).numpy()
