"""`accurate` as users paste it: the tool's bits, or else within the promise."""

import ctypes
import shutil
import subprocess
import sys

import numpy as np
import pytest

import cplxdiag
from cplxdiag.backends.registry import choose
from cplxdiag.diagnose.results import emulated
from cplxdiag.formats.arrays import same_bits
from cplxdiag.ops.registry import OPS
from tests.backends.promises import errors_of, excusing_overflow, limit_of, strained_operands
from tests.emit.compiled import run_compiled
from tests.kernels.toolchain import needs_toolchain
from tests.support import LONG, cli, sampled_operands, setting_of

DTYPES = ("complex64", "complex128")
# Between them, these need each of Metal's helpers.
SOME_OPS = ("asin", "expm1")


def hard_operands(setting, rows=400):
    batches = sampled_operands(setting, rows // 4), strained_operands(setting, rows)
    return [np.concatenate(pair) for pair in zip(*batches, strict=True)]


def assert_within_promise(setting, operands, got):
    errors = excusing_overflow(setting, operands, got, errors_of(setting, operands, got))
    row = errors.argmax()
    assert errors[row] <= limit_of(setting.op.name), (setting.op.name, [z[row] for z in operands])


@needs_toolchain
@pytest.mark.parametrize("form", ["c", "cpp"] if LONG else ["c"])
@pytest.mark.parametrize("dtype", DTYPES if LONG else DTYPES[:1])
def test_clang_builds_every_op_without_warnings_to_the_same_bits(form, dtype):
    clang = [sys.executable, "-m", "ziglang", "cc" if form == "c" else "c++"]
    for names in {op.operands for op in OPS.values()}:
        settings = [setting_of(op.name, dtype) for op in OPS.values() if op.operands == names]
        models, operands = (
            [choose(each, ["accurate"])[0] for each in settings],
            hard_operands(settings[0]),
        )
        inputs = dict(zip(names, operands, strict=True))
        got = run_compiled(form, [model.graph for model in models], inputs, settings[0].fmt, clang)
        assert same_bits(got, np.array(emulated(settings[0], models, operands))).all()


@needs_toolchain
@pytest.mark.parametrize("op", OPS if LONG else SOME_OPS)
@pytest.mark.parametrize(
    ("form", "ending", "dtype"),
    [("cuda", "cu", "complex128"), ("metal", "metal", "complex64")]
    + [("cuda", "cu", "complex64")] * LONG,
)
def test_gpu_code_reads_back(form, ending, dtype, op, tmp_path):
    source = cli(f"backends accurate --op {op} --dtype {dtype} --emit {form}").out
    (tmp_path / f"f.{ending}").write_text(source)
    setting = setting_of(op, dtype)
    operands = hard_operands(setting, 4000 if LONG else 400)
    got = cplxdiag.emulate(op, *operands, backend=f"{tmp_path}/f.{ending}:{op}_accurate")
    if " float c_" in source:
        assert_within_promise(setting, operands, got)
    else:
        assert same_bits(got, cplxdiag.emulate(op, *operands, backend="accurate")).all()


@pytest.mark.parametrize("dtype", DTYPES)
def test_nvrtc_builds_every_op_without_warnings(dtype):
    try:
        nvrtc = ctypes.CDLL("libnvrtc.so.12")
    except OSError:
        pytest.skip("needs NVRTC")
    program, size = ctypes.c_void_p(), ctypes.c_size_t()
    source = cli(f"backends accurate --dtype {dtype} --emit cuda").out.encode()
    assert nvrtc.nvrtcCreateProgram(ctypes.byref(program), source, b"f.cu", 0, None, None) == 0
    status = nvrtc.nvrtcCompileProgram(program, 2, (ctypes.c_char_p * 2)(b"--fmad=false", b"-dc"))
    nvrtc.nvrtcGetProgramLogSize(program, ctypes.byref(size))
    nvrtc.nvrtcGetProgramLog(program, log := ctypes.create_string_buffer(size.value))
    assert (status, log.value) == (0, b"")


@pytest.mark.skipif(not shutil.which("julia"), reason="needs Julia")
@pytest.mark.parametrize("dtype", DTYPES)
def test_julia_keeps_the_promise(dtype, tmp_path):
    script = cli(f"backends accurate --dtype {dtype} --emit julia").out
    settings = [setting_of(op, dtype) for op in OPS]
    operands = {setting.op.name: hard_operands(setting, 4000) for setting in settings}
    for op, arrays in operands.items():
        np.stack(arrays).tofile(tmp_path / f"{op}.in")
        script += (
            f'z = reshape(reinterpret(ComplexF{settings[0].fmt.bits}, read("{op}.in")), '
            f":, {len(arrays)})\n"
            f'write("{op}.out", map({op}_accurate, eachcol(z)...))\n'
        )
    (tmp_path / "run.jl").write_text(script)
    subprocess.run(["julia", "-O0", "run.jl"], cwd=tmp_path, check=True)
    for setting in settings:
        op = setting.op.name
        got = np.fromfile(tmp_path / f"{op}.out", dtype)
        assert_within_promise(setting, operands[op], got)
        if setting.op.arithmetic:
            assert same_bits(got, cplxdiag.emulate(op, *operands[op], backend="accurate")).all()
