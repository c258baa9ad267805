"""The emitted C++ of `accurate` beside glibc's complex functions. It needs g++."""

import subprocess
import tempfile
from pathlib import Path

import cplxdiag
from benchmarks.timing import comparison, comparisons
from cplxdiag.emit.languages import c
from cplxdiag.graph.library import LIBRARY
from cplxdiag.report.source_code import backend_functions

LOOP = Path(__file__).parent / "peers" / "glibc_loop.cpp"
# -march=native makes fma one instruction.
FLAGS = f"-std=c++17 {c.FLAGS} -march=native"
GLIBC = {
    "abs": "cabs",
    "angle": "carg",
    "log10": "clog10",
    "pow": "cpow",
    **{name[1:]: name for name, function in LIBRARY.items() if function.is_complex},
}


@comparisons
def against_glibc():
    """Parts are uniform in ±1 and in ±10, and the range with the worse ratio is reported."""
    for dtype, real, suffix in (("complex64", "float", "f"), ("complex128", "double", "")):
        times = {op: [] for op in GLIBC}
        for line in _run(dtype, real, suffix).splitlines():
            op, ours, theirs, difference = line.split()
            assert float(difference) < 1e-4, f"{op} is not what glibc computes"
            times[op].append((float(ours), float(theirs)))
        for op, pairs in times.items():
            ours, theirs = max(pairs, key=lambda pair: pair[0] / pair[1])
            yield comparison(f"{op}, {dtype}", ours, GLIBC[op] + suffix, theirs)


def _run(dtype, real, suffix):
    """The emitted functions are in their caller's file, as they are when pasted."""
    functions, calls = [], []
    for op, name in GLIBC.items():
        description = cplxdiag.describe_backend("accurate", op, dtype=dtype)
        functions.append(backend_functions(description, "cpp"))
        operands = "xy" if op == "pow" else "x"
        ours = f"{op}_accurate({', '.join(operands)})"
        theirs = f"__builtin_{name}{suffix}({', '.join(f'{z}.__rep()' for z in operands)})"
        lambdas = (f"[](auto x, auto y) {{ return {call}; }}" for call in (ours, theirs))
        calls.append(f'compare("{op}", {", ".join(lambdas)}, z);')
    header = [f"using real = {real};", *functions, f"#define COMPARISONS {' '.join(calls)}\n"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "functions.h").write_text("\n".join(header))
        program = Path(folder, "loop")
        subprocess.run(["g++", *FLAGS.split(), "-I", folder, LOOP, "-o", program], check=True)
        return subprocess.check_output([program], text=True)
