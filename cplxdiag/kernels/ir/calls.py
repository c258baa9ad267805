"""What a function means that a module only declares, and which flags leave a meaning open."""

import re
from collections.abc import Mapping

from cplxdiag.kernels.ir.bits import Pointer, Unreadable
from cplxdiag.kernels.ir.c_library import real_function
from cplxdiag.kernels.ir.complex_library import complex_function
from cplxdiag.kernels.ir.intrinsics import C_UTILITIES, INTRINSICS
from cplxdiag.kernels.ir.module import plain_name
from cplxdiag.kernels.ir.operation import Handler
from cplxdiag.kernels.ir.statements import Instruction

_FAST_MATH = {"fast", "reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn"}
_TYPE_SUFFIXES = re.compile(r"(\.(v\d+)?(f|i|p|bf|ppcf)\d+)+$")


def meaning(symbol: str, externals: Mapping[str, Handler]) -> Handler:
    name = _TYPE_SUFFIXES.sub("", symbol.removeprefix("@"))
    if name.startswith("llvm."):
        handler = INTRINSICS.get(name.removeprefix("llvm."))
    else:
        handler = real_function(name) or complex_function(name) or C_UTILITIES.get(name)
    if handler := externals.get(name, handler):
        return handler
    if name in ("__cxa_allocate_exception", "__cxa_throw"):
        raise Unreadable("it may throw an exception")
    raise Unreadable(f"it calls {plain_name(symbol)}, whose steps are not known")


def check_flags(instruction: Instruction) -> None:
    flags = _FAST_MATH.intersection(instruction.words)
    callee = instruction.operands[0].value if flags and instruction.opcode == "call" else None
    # C itself lets fmax and fmin return either zero, and Clang marks them so.
    if isinstance(callee, Pointer) and callee.base.startswith(("@llvm.maxnum", "@llvm.minnum")):
        flags -= {"nsz"}
    if flags:
        raise Unreadable(
            f"it has fast-math flags ({', '.join(sorted(flags))}), "
            "which leave the result to the code generator"
        )
