"""Emitted C, compiled as its header says, gives the tool's bits."""

import ctypes
import re
import shutil
import subprocess

import numpy as np
import pytest

import cplxdiag
from cplxdiag.diagnose.results import emulated
from cplxdiag.emit.languages.shared import word
from cplxdiag.formats.arrays import same_bits
from cplxdiag.ops.registry import OPS
from cplxdiag.report.source_code import case_program
from tests.support import cli, sampled_operands, share

pytestmark = pytest.mark.skipif(not shutil.which("gcc"), reason="needs GCC")

DTYPES = ("complex32", "complex64", "complex128")
ARITHMETIC = [op.name for op in OPS.values() if op.arithmetic]


def compiled(source, target, *flags):
    advised = [
        word for word in re.search(r"gcc (.*)", source)[1].split() if word[:2] in ("-O", "-f")
    ]
    command = [
        "gcc",
        "-march=native",
        *advised,
        "-Wall",
        "-Werror",
        *flags,
        "-x",
        "c",
        "-",
        "-o",
        target,
        "-lm",
    ]
    subprocess.run(command, input=source, text=True, check=True)
    return target


@pytest.mark.parametrize(
    ("op", "dtype", "modes"),
    share([(op, dtype, {}) for op in ARITHMETIC for dtype in DTYPES], 4)
    + [
        ("div", "complex64", {"ftz": True, "opmath": True}),
        ("lerp", "complex32", {"scalar": True, "ftz": True}),
    ]
    + [(op, "complex64", {}) for op in ("sgn", "log2", "expm1", "angle")],
)
def test_every_backend(op, dtype, modes, tmp_path):
    given = ("0.1+0.3j", "-0.7-1e-3j", "0.6")[: len(OPS[op].operands)]
    case = cplxdiag.compare(op, *given, dtype=dtype, **modes)
    source = case_program(case, "c")
    printed = subprocess.check_output([compiled(source, tmp_path / "program")], text=True)
    values = {
        name: complex(*map(float.fromhex, parts))
        for name, *parts in map(str.split, printed.splitlines())
    }
    assert values == {outcome.model.name: outcome.value for outcome in case.outcomes}

    library = ctypes.CDLL(str(compiled(source, tmp_path / "functions.so", "-shared", "-fPIC")))
    operands = sampled_operands(case.setting, 100)
    models = [outcome.model for outcome in case.outcomes]
    for model, wanted in zip(models, emulated(case.setting, models, operands), strict=True):
        function, got = getattr(library, word(f"{op}_{model.name}")), np.empty_like(wanted)
        for row in range(len(got)):
            function(*(ctypes.c_void_p(z[row:].ctypes.data) for z in (*operands, got)))
        assert same_bits(got, wanted).all(), model.name


def test_a_backend_alone_is_its_functions(tmp_path):
    source = cli("backends zarch --emit c").out
    assert "main(" not in source
    library = ctypes.CDLL(str(compiled(source, tmp_path / "zarch.so", "-shared", "-fPIC")))
    x, y, result = np.array([1 + 2j]), np.array([2j]), np.array([0j])
    library.div_zarch(*(ctypes.c_void_p(z.ctypes.data) for z in (x, y, result)))
    assert result[0] == 1 - 0.5j
