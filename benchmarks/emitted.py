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
    descriptions = (cplxdiag.describe_backend("accurate", op, dtype=dtype) for op in GLIBC)
    emitted = [backend_functions(description, "cpp") for description in descriptions]
    declarations, comparisons = [f"using real = {real};"], []
    for op, name in GLIBC.items():
        operands = "xy" if op == "pow" else "x"
        types = ", ".join("std::complex<real>" for _ in operands)
        declarations.append(f"std::complex<real> {op}_accurate({types});")
        ours = f"{op}_accurate({', '.join(operands)})"
        theirs = f"__builtin_{name}{suffix}({', '.join(f'{z}.__rep()' for z in operands)})"
        calls = (f"[](auto x, auto y) {{ return {call}; }}" for call in (ours, theirs))
        comparisons.append(f'compare("{op}", {", ".join(calls)}, z);')
    with tempfile.TemporaryDirectory() as folder:
        header = [*declarations, f"#define BOTH_FUNCTIONS {' '.join(comparisons)}\n"]
        Path(folder, "functions.h").write_text("\n".join(header))
        sources = [Path(folder, f"{op}.cpp") for op in GLIBC]
        for source, text in zip(sources, emitted, strict=True):
            source.write_text(text)
        program = Path(folder, "loop")
        subprocess.run(
            ["g++", *FLAGS.split(), "-I", folder, LOOP, *sources, "-o", program], check=True
        )
        return subprocess.check_output([program], text=True)
