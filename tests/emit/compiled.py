"""Emitted C and C++, built as their first comment says, and run on arrays."""

import ctypes
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pytest

from cplxdiag.emit.function import function_in
from cplxdiag.emit.languages import language_named

COMPILED = [
    pytest.param(name, marks=pytest.mark.skipif(not shutil.which(gcc), reason=f"needs {gcc}"))
    for name, gcc in (("c", "gcc"), ("cpp", "g++"))
]
WARNINGS = ("-Wall", "-Wextra", "-Werror")


def source_of(form, graphs, operands, fmt):
    """With functions f0, f1 and so on."""
    language = language_named(form)
    functions = [
        function_in(language, f"f{place}", dict.fromkeys(operands, fmt), fmt, graph)
        for place, graph in enumerate(graphs)
    ]
    helpers = dict.fromkeys(helper for function in functions for helper in function.helpers)
    return "\n".join([language.prelude, *helpers, *(function.text for function in functions)])


def run_compiled(form, graphs, inputs, fmt, compiler=()):
    """A row of results for each graph."""
    source = source_of(form, graphs, inputs, fmt)
    real = {"float32": "float", "float64": "double"}[fmt.carrier.part_dtype]
    pair = f"std::complex<{real}>"
    source += 'extern "C" ' * (form == "cpp") + f"void run(long rows, {real} *z, {real} *out) {{\n"
    for place in range(len(graphs)):
        starts = [f"z + 2 * (row * {len(inputs)} + {column})" for column in range(len(inputs))]
        if form == "cpp":
            call = f"*({pair} *)out = f{place}({', '.join(f'*({pair} *)({z})' for z in starts)})"
        else:
            call = f"f{place}({', '.join(starts)}, out)"
        source += f"for (long row = 0; row < rows; row++, out += 2) {call};\n"
    advised, *flags = language_named(form).settings.splitlines()[-1].split()
    operands = np.stack(list(inputs.values()), axis=1)
    got = np.empty((len(graphs), len(operands)), operands.dtype)
    with tempfile.TemporaryDirectory() as folder:
        path, library = Path(folder, f"functions.{form}"), Path(folder, "functions.so")
        path.write_text(source + "}\n")
        command = [*(compiler or [advised]), *flags, "-march=native", *WARNINGS, "-shared", "-fPIC"]
        subprocess.run([*command, path, "-o", library, "-lm"], check=True)
        pointers = (ctypes.c_void_p(array.ctypes.data) for array in (operands, got))
        ctypes.CDLL(str(library)).run(ctypes.c_long(len(operands)), *pointers)
    return got
