"""All ops, by name."""

from functools import lru_cache

from cplxdiag.errors import InputError, quoted
from cplxdiag.ops.arithmetic import ARITHMETIC, expression_op
from cplxdiag.ops.definition import Op
from cplxdiag.ops.functions import FUNCTIONS

OPS: dict[str, Op] = {op.name: op for op in (*ARITHMETIC, *FUNCTIONS)}
_SPELLINGS = {name: op for op in OPS.values() for name in (op.name, *op.aliases)}

# What is traced and compiled for an op is found again by the op's identity.
_expression_op = lru_cache(maxsize=256)(expression_op)


def op_named(name: str) -> Op:
    """The op of this name or alias, or the one that this text writes out."""
    if not isinstance(name, str):
        raise InputError(f"an op is given as text, such as 'div' or 'x*(1/y)', not {name!r:.60}.")
    text = " ".join(name.split())
    if text in _SPELLINGS:
        return _SPELLINGS[text]
    if text and not text.isidentifier():
        return _expression_op(text)
    # Only the same letters count as a slip, since one more may be another function: sinc, sin.
    slips = [known for known in _SPELLINGS if sorted(known) == sorted(text.lower())]
    choices = f"Write an expression, such as 'x*(1/y)', or choose from: {', '.join(OPS)}."
    hint = f"Did you mean '{slips[0]}'?" if slips else choices
    raise InputError(f"unknown op {quoted(name)}. {hint}")
