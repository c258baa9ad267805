"""Complex values as arguments and results, however a target passes them.

A value comes as its parts, packed in one register, or behind a pointer. Its bytes are the same.
"""

from cplxdiag.kernels.ir.bits import Bits, Undefined
from cplxdiag.kernels.ir.layout import Sort
from cplxdiag.kernels.ir.operation import Operation


def _returns_in_memory(op: Operation) -> bool:
    return len(op.instruction.operands) > 1 and "sret" in op.instruction.operands[1].attributes


def argument_parts(op: Operation, width: int) -> list[Bits]:
    """The real arguments of a call, and both parts of each complex one."""
    parts = []
    for value, type in [*zip(op.values, op.types, strict=True)][_returns_in_memory(op) :]:
        whole = op.memory.load(value, width // 4) if type.sort is Sort.POINTER else value
        parts += op.layout.lanes(whole, width)
    return parts


def returning(op: Operation, parts: list[Bits]) -> Bits:
    result = op.layout.from_lanes(parts)
    if not _returns_in_memory(op):
        return result
    op.memory.store(op.values[0], result)
    return Undefined(0)
