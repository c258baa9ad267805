"""--live FILE:NAME, for source code and for a built library: the function runs on this machine."""

import ctypes
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from cplxdiag.errors import InputError
from cplxdiag.formats.arrays import Array, joined
from cplxdiag.formats.floats import BINARY16, BINARY64
from cplxdiag.kernels.ir.bits import WrongSignature
from cplxdiag.kernels.libraries.library import Function
from cplxdiag.kernels.source.compilers import compile_first, find_host_compiler
from cplxdiag.kernels.source.files import Kernel, Language, kernel_named, words_of
from cplxdiag.kernels.source.wrappers import LOOP, Wrapper, wrappers, wrong_signature
from cplxdiag.ops.setting import Setting

_FLAGS = ["-O2", "-DNDEBUG", "-w", "-shared", "-fPIC"]
# Calls must reach the file's own functions, even where the C library has one of that name.
_OWN_SYMBOLS = ["-fvisibility=hidden"]
# The file's other functions may need libraries that the kernel does not.
_UNUSED_DROPPED = [
    "-ffunction-sections",
    "-Wl,-dead_strip" if sys.platform == "darwin" else "-Wl,--gc-sections",
]
_REAL_VALUED = ("abs", "abs2", "angle")
# An unlikely value, exact in binary32, that marks a result array which was left alone.
_UNWRITTEN = complex(float.fromhex("0x1.5a3c96p-101"), float.fromhex("-0x1.c3a56ap+99"))


def native_function(spec: str, setting: Setting, cflags: str | None) -> tuple[Function, str]:
    kernel = kernel_named(spec)
    if kernel.language is Language.IR:
        raise InputError(
            f"--live cannot run LLVM IR. Read it with --formula {spec}, or build it into FILE.so."
        )
    if kernel.language is Language.BUILT:
        return _from_library(kernel, setting), f"your function in {kernel.path.name}"
    compiler = find_host_compiler()
    function = _from_source(kernel, setting, compiler, words_of(cflags, "--cflags"))
    return function, f"your source, built here by {Path(compiler[0]).name}"


def _opened(path: Path, kernel: Kernel) -> ctypes.CDLL:
    try:
        return ctypes.CDLL(str(path.resolve()))
    except OSError as error:
        reason = str(error).removeprefix(f"{path.resolve()}: ")
        raise InputError(f"{kernel.path} cannot be loaded: {reason}") from None


def _from_source(
    kernel: Kernel, setting: Setting, compiler: list[str], cflags: list[str]
) -> Function:
    fmt, count = setting.fmt, len(setting.op.operands)
    with TemporaryDirectory(prefix="cplxdiag-", ignore_cleanup_errors=True) as name:
        built = Path(name, "kernel.so")

        def command(wrapper: Wrapper, path: Path) -> list[str]:
            # The user's flags follow the source, where a linker wants its libraries.
            flags = [*_FLAGS, *_OWN_SYMBOLS, *_UNUSED_DROPPED, *wrapper.flags, str(path)]
            return [
                *compiler,
                *flags,
                "-x",
                "none",
                *cflags,
                "-include",
                str(kernel.path),
                "-o",
                str(built),
            ]

        try:
            compile_first(kernel, wrappers(kernel, fmt, count, to_run=True), Path(name), command)
        except WrongSignature:
            raise wrong_signature(kernel, fmt, setting) from None
        # The call keeps the GIL: the code need not be safe for threads.
        signature = ctypes.PYFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)
        loop = signature((LOOP, _opened(built, kernel)))

    def on_arrays(*operands: Array) -> Array:
        table = np.zeros((len(operands[0]), count + 1, 2), fmt.part_dtype)
        for place, operand in enumerate(operands):
            table[:, place, 0], table[:, place, 1] = operand.real, operand.imag
        loop(table.ctypes.data, table.ctypes.data + table.nbytes)
        return joined(*table[:, count].astype(fmt.carrier.part_dtype).T)

    return on_arrays


def _from_library(kernel: Kernel, setting: Setting) -> Function:
    """A library does not say how its function takes operands, so it gets them in every way.

    Values travel in float registers and pointers in integer ones, on x86-64 and arm64 alike. So
    one call serves a function of values, one of references, and one of arrays with a result array.
    """
    fmt, count = setting.fmt, len(setting.op.operands)
    if fmt is BINARY16:
        raise InputError("a built library cannot be called in complex32. Give --live its source.")
    real = ctypes.c_double if fmt is BINARY64 else ctypes.c_float
    pair: Any = type("Pair", (ctypes.Structure,), {"_fields_": [("re", real), ("im", real)]})
    signature = ctypes.PYFUNCTYPE(pair, *[pair] * count, *[ctypes.c_void_p] * (count + 1))
    try:
        function = signature((kernel.function, _opened(kernel.path, kernel)))
    except AttributeError:
        raise InputError(
            f'{kernel.path} exports no {kernel.function}. In C++, declare it extern "C".'
        ) from None

    def on_row(*operands: complex) -> complex:
        # Each has room to spare, in case the function was built for a wider dtype.
        slots: list[Any] = [(pair * 2)((z.real, z.imag)) for z in (*operands, _UNWRITTEN)]
        returned = function(*(slot[0] for slot in slots[:count]), *slots)
        written = complex(slots[count][0].re, slots[count][0].im)
        result = complex(returned.re, returned.im) if written == _UNWRITTEN else written
        return result.real if setting.op.name in _REAL_VALUED else result

    return lambda *operands: np.array(list(map(on_row, *(z.tolist() for z in operands))), complex)
