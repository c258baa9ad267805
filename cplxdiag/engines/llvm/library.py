"""Calls from compiled code to the C library, one lane at a time."""

import platform
import sys

from cplxdiag.engines.library import address_of
from cplxdiag.graph.library import LibraryFunction


def lane_loop(name: str, function: LibraryFunction, scalar: str, lanes: int) -> str:
    """`void name(ptr)`, on a pair of reals for each lane: its operands, and then its results.

    Kept out of line, so that the main loop saves its registers once and not for each lane.
    """
    callee = f"inttoptr (i64 {address_of(function, scalar == 'float')} to ptr)"
    return "\n".join(
        [
            f"define private void {name}(ptr %pairs) noinline nounwind {{",
            "entry:",
            f"%returned = alloca [2 x {scalar}], align 16",
            "br label %loop",
            "loop:",
            "%lane = phi i32 [0, %entry], [%next, %loop]",
            f"%pair = getelementptr [2 x {scalar}], ptr %pairs, i32 %lane",
            *_call(function, scalar, callee),
            "%next = add i32 %lane, 1",
            f"%more = icmp slt i32 %next, {lanes}",
            "br i1 %more, label %loop, label %done",
            "done:",
            "ret void",
            "}",
        ]
    )


def _call(function: LibraryFunction, scalar: str, callee: str) -> list[str]:
    """LLVM leaves it to the caller to know how C passes a complex value on this platform."""
    on_windows, on_x86 = sys.platform == "win32", platform.machine() == "x86_64"
    if function.is_complex and scalar == "double" and on_windows:
        return [
            f"call void {callee}(ptr sret([2 x double]) %returned, ptr %pair)",
            "%result = load [2 x double], ptr %returned",
            "store [2 x double] %result, ptr %pair",
        ]
    if function.is_complex and scalar == "float" and (on_windows or on_x86):
        packed = "i64" if on_windows else "<2 x float>"  # both parts in one register
        return [
            f"%both = load {packed}, ptr %pair",
            f"%result = call {packed} {callee}({packed} %both)",
            f"store {packed} %result, ptr %pair",
        ]
    result = f"{{{scalar}, {scalar}}}" if function.is_complex else scalar
    args = (f"{scalar} %first", f"{scalar} %second")[: function.arity]
    return [
        f"%first = load {scalar}, ptr %pair",
        f"%beside = getelementptr {scalar}, ptr %pair, i32 1",
        f"%second = load {scalar}, ptr %beside",
        f"%result = call {result} {callee}({', '.join(args)})",
        f"store {result} %result, ptr %pair",
    ]
