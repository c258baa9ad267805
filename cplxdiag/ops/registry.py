"""All ops, by name."""

from cplxdiag.errors import unknown
from cplxdiag.ops.arithmetic import ARITHMETIC
from cplxdiag.ops.definition import Op
from cplxdiag.ops.functions import FUNCTIONS

OPS = {op.name: op for op in (*ARITHMETIC, *FUNCTIONS)}


def op_named(name: str) -> Op:
    if name not in OPS:
        raise unknown("op", name, OPS)
    return OPS[name]
