"""The notation of explanations and of the catalogue: formulas as people write them."""

from cplxdiag.emit.printer import Notation
from cplxdiag.emit.text import (
    COMMON,
    Precedence,
    Text,
    applied,
    bitwise,
    function,
    logical,
    prefix,
)
from cplxdiag.formats.digits import real_text
from cplxdiag.formats.floats import Format
from cplxdiag.graph.nodes import Kind, Node, Type
from cplxdiag.graph.primitives import Primitive

_PARTS = {0: ".re", 1: ".im", None: ""}


def plain_text(value: float, type: Type) -> str:
    """Long integers are bit patterns, and read best in hex."""
    if isinstance(type, Format):
        return real_text(value, type)
    if type is Kind.BOOL:
        return "true" if value else "false"
    return str(value) if abs(value) < 10_000 else hex(int(value) % 2**type.bits)


def _result(node: Node, call: Text) -> Text:
    return Text(call.text + _PARTS[node.literal if node.operand("of").literal.is_complex else None])


def _bitcast(node: Node, value: Text) -> Text:
    return applied("from_bits" if isinstance(node.type, Format) else "bits", value)


PLAIN = Notation(
    {
        **COMMON,
        Primitive.INPUT: lambda node: Text(node.literal.name + _PARTS[node.literal.part]),
        Primitive.CONSTANT: lambda node: Text(plain_text(node.literal, node.type)),
        Primitive.FMA: function("fma"),
        Primitive.SQRT: function("sqrt"),
        Primitive.ABS: function("abs"),
        Primitive.COPYSIGN: function("copysign"),
        Primitive.RINT: function("rint"),
        Primitive.LOGB: function("logb"),
        Primitive.LDEXP: function("ldexp"),
        Primitive.FLUSH: function("flush"),
        Primitive.ROUND_HALF: function("binary16"),
        Primitive.WHERE: function("where"),
        Primitive.CALL: lambda node, *args: applied(node.literal.name, *args),
        Primitive.RESULT: _result,
        Primitive.CONVERT: lambda node, value: applied(node.type.name.lower(), value),
        Primitive.BITCAST: _bitcast,
        Primitive.GATHER: lambda node, index: Text(f"table[{index.text}]"),
        Primitive.NOT: prefix("not "),
        Primitive.AND: logical("and", Precedence.AND, "&"),
        Primitive.OR: logical("or", Precedence.OR, "|"),
        Primitive.XOR: bitwise("^"),
        Primitive.SHL: bitwise("<<"),
        Primitive.SHR: bitwise(">>>"),
        Primitive.SAR: bitwise(">>"),
    },
    results=("result.re", "result.im"),
)
