"""What the tests of source code need."""

import shutil
from importlib.util import find_spec

import numpy as np
import pytest

from cplxdiag.engines.selection import can_compile
from tests.support import DATA

needs_toolchain = pytest.mark.skipif(
    not (can_compile() and find_spec("ziglang") and shutil.which("g++")),
    reason="needs the kernels extra and GCC",
)


def recording(op, dtype):
    with np.load(DATA / "recordings" / f"{op}-{dtype}.npz") as arrays:
        return dict(arrays)
