"""Which module records which backend, and in what environment.

A module has two functions: `version(backend)` describes what is installed, and
`record(backend, recording, build_directory)` returns new results for the recording's operands.
"""

import importlib
import multiprocessing
import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from . import store
from .cpython import BACKEND as CPYTHON_BACKEND


class Source(NamedTuple):
    module: str
    backends: list[str]


SOURCES = {
    "numpy": Source("numpy_loops", ["numpy", "numpy-nofma"]),
    "numpy-arm64": Source("numpy_loops", ["numpy-arm64"]),
    "numpy-macos": Source("numpy_macos", ["numpy-macos"]),
    "cpython": Source("cpython", [CPYTHON_BACKEND]),
    "gcc": Source("cpp_libraries", ["gcc", "gcc-fortran", "gcc-limited"]),
    "clang": Source("c_operators", ["clang"]),
    "libcxx": Source("cpp_libraries", ["libcxx"]),
    "cccl": Source("cpp_libraries", ["thrust", "libcudacxx"]),
    "go": Source("go", ["go"]),
    "julia": Source("julia", ["julia"]),
    "rust": Source("rust", ["rust"]),
    "jax": Source("jax_cpu", ["xla"]),
    "torch": Source(
        "torch_cpu", ["torch-scalar", "torch-avx2", "torch-avx2-tail", "torch-avx2-packed"]
    ),
    "arm64": Source("torch_cpu", ["torch-arm64", "torch-arm64-tail"]),
    "zarch": Source("torch_cross", ["torch-zarch", "torch-zarch-packed"]),
    "vsx": Source("torch_cross", ["torch-vsx", "torch-vsx-fused"]),
    "macos": Source("torch_macos", ["torch-macos"]),
    "mps": Source("torch_mps", ["torch-mps"]),
    "cuda": Source("torch_cuda", ["torch-cuda"]),
}

ENVIRONMENTS = {
    "numpy": {"NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR"},
    "numpy-nofma": {"NPY_DISABLE_CPU_FEATURES": "X86_V3 X86_V4 AVX512_ICL AVX512_SPR"},
    "xla": {"JAX_PLATFORMS": "cpu", "JAX_ENABLE_X64": "1"},
    "torch-scalar": {"ATEN_CPU_CAPABILITY": "default"},
    "torch-avx2": {"ATEN_CPU_CAPABILITY": "avx2"},
    "torch-avx2-tail": {"ATEN_CPU_CAPABILITY": "avx2"},
    "torch-avx2-packed": {"ATEN_CPU_CAPABILITY": "avx2"},
}


def record(source, backend, name, new_ops):
    """Return the source's version, and each of the backend's recordings with its new results.

    `name` is that of the recordings: the backend's, or NAME@VERSION.
    """
    if backend not in ENVIRONMENTS:
        return _record_here(source, backend, name, new_ops)
    # NumPy and PyTorch read their environment once, so the backend needs a fresh process.
    spawn = multiprocessing.get_context("spawn")
    with (
        mock.patch.dict(os.environ, ENVIRONMENTS[backend]),
        ProcessPoolExecutor(1, mp_context=spawn) as pool,
    ):
        return pool.submit(_record_here, source, backend, name, new_ops).result()


def _record_here(source, backend, name, new_ops):
    module = importlib.import_module(f".{SOURCES[source].module}", __package__)
    version = module.version(backend)
    recorded = []
    with tempfile.TemporaryDirectory() as build_directory:
        for recording in store.load(name, new_ops):
            try:
                results = module.record(backend, recording, Path(build_directory))
            except NotImplementedError as error:
                # Systems lack some ops. Losing one that was recorded is an error.
                if recording.results is not None:
                    raise
                print(f"{backend}: skipped {recording.path}: {error}", file=sys.stderr)
            else:
                recorded.append((recording, results.reshape(recording.shape)))
    return version, recorded
