"""Julia, on Complex."""

import math
from collections.abc import Mapping

from cplxdiag.emit.language import Language, Syntax
from cplxdiag.emit.languages.shared import avoiding, finite_literal, table_name
from cplxdiag.emit.printer import Notation
from cplxdiag.emit.text import COMMON, SOURCE, Precedence, Text, applied, bitwise, function
from cplxdiag.formats.floats import BINARY16, BINARY32, BINARY64, Format
from cplxdiag.graph.nodes import INTEGERS, Kind, Node, Type
from cplxdiag.graph.primitives import Primitive

# Its keywords, and what the emitted code itself uses.
identifier = avoiding("""
    baremodule begin break catch const continue do else elseif end export false finally for function
    global if import in isa let local macro module public quote return struct true try using where
    while complex flushed reinterpret rem round typemin unsafe_trunc xor
""")

# Where Julia's function throws a DomainError, and C's gives NaN.
_OUTSIDE_DOMAIN = {
    **dict.fromkeys(("sqrt", "log", "log2", "log10"), "v < 0"),
    **dict.fromkeys(("sin", "cos", "tan"), "isinf(v)"),
    **dict.fromkeys(("asin", "acos", "atanh"), "abs(v) > 1"),
    "log1p": "v < -1",
    "acosh": "v < 1",
}


def type_name(type: Type) -> str:
    return "Bool" if type is Kind.BOOL else f"{'Int' if type in INTEGERS else 'Float'}{type.bits}"


def constant(value: float, type: Type) -> Text:
    if not isinstance(type, Format):
        text = f"Int32({value})" if type is Kind.INT32 else str(value).lower()
        text = "typemin(Int64)" if value == -(2**63) else text
    elif not math.isfinite(value):
        name = "NaN" if math.isnan(value) else "Inf" if value > 0 else "-Inf"
        text = name if type is BINARY64 else f"{name}{type.bits}"
    else:
        text = finite_literal(value, type)
        if type is BINARY32 and "x" not in text:
            text = text.replace("e", "f") if "e" in text else f"{text}f0"
        elif type is not BINARY64:
            text = f"{type_name(type)}({text})"
    return Text(text, Precedence.PREFIX if text.startswith("-") else Precedence.ATOM)


def _call(node: Node, *args: Text) -> Text:
    name = node.literal.name
    if node.literal.is_complex:
        return applied(name.removeprefix("c"), applied("complex", *args))
    return applied(f"c_{name}" if name in _HELPERS else "atan" if name == "atan2" else name, *args)


def _result(node: Node, call: Text) -> Text:
    if not node.operand("of").literal.is_complex:
        return call
    return applied("imag" if node.literal else "real", call)


def _fma(node: Node, *args: Text) -> Text:
    if node.type is not BINARY16:
        return applied("fma", *args)
    # Julia's own goes through binary32, and so rounds twice.
    return applied("Float16", applied("fma", *(applied("Float64", arg) for arg in args)))


def _convert(node: Node, value: Text) -> Text:
    type = Text(type_name(node.type))
    if isinstance(node.type, Format):
        return applied(type.text, value)
    if node.operand_type in INTEGERS:
        return applied("rem", value, type)
    return applied("unsafe_trunc", type, value)


_HELPERS = {
    **{
        name: f"c_{name}(v) = {outside} ? oftype(v, NaN) : {name}(v)"
        for name, outside in _OUTSIDE_DOMAIN.items()
    },
    "pow": "c_pow(a, b) = -Inf < a < 0 && isfinite(b) && !isinteger(b) ? oftype(a, NaN) : a^b",
    "ldexp": """\
# Julia's ldexp gives zero for a result that should round up to the smallest subnormal.
function c_ldexp(v, k)
    scaled, digits = ldexp(v, unsafe_trunc(Int, k)), precision(v)
    return scaled != 0 ? scaled : ldexp(v, unsafe_trunc(Int, k) + digits) * ldexp(one(v), -digits)
end""",
    "logb": "exponent_of(v) = isfinite(v) && v != 0 ? oftype(v, exponent(v)) : zero(v)",
    "flush": "flushed(v, normal) = abs(v) < normal ? copysign(zero(v), v) : v",
}


def _helper(node: Node) -> str:
    if node.primitive is Primitive.GATHER:
        entries = ", ".join(constant(entry, node.type).text for entry in node.literal.entries)
        return f"const {table_name(node)} = ({entries},)\n"
    name = node.literal.name if node.primitive is Primitive.CALL else node.primitive.name.lower()
    return f"{_HELPERS[name]}\n" if name in _HELPERS else ""


def _opening(name: str, operands: Mapping[str, Format], fmt: Format) -> list[str]:
    parameters = (f"{each}::ComplexF{own.bits}" for each, own in operands.items())
    return [f"function {name}({', '.join(parameters)})"]


LANGUAGE = Language(
    "Julia",
    Notation(
        {
            **COMMON,
            **SOURCE,
            Primitive.INPUT: lambda node: applied(
                "imag" if node.literal.part else "real", Text(identifier(node.literal.name))
            ),
            Primitive.CONSTANT: lambda node: constant(node.literal, node.type),
            Primitive.FMA: _fma,
            Primitive.SQRT: function("c_sqrt"),
            Primitive.ABS: function("abs"),
            Primitive.COPYSIGN: function("copysign"),
            Primitive.RINT: function("round"),
            Primitive.LOGB: function("exponent_of"),
            Primitive.LDEXP: function("c_ldexp"),
            Primitive.FLUSH: lambda node, value: applied(
                "flushed", value, constant(node.literal.smallest_normal, node.type)
            ),
            Primitive.ROUND_HALF: lambda node, value: applied(
                type_name(node.type), applied("Float16", value)
            ),
            Primitive.CALL: _call,
            Primitive.RESULT: _result,
            Primitive.CONVERT: _convert,
            Primitive.BITCAST: lambda node, value: applied(
                "reinterpret", Text(type_name(node.type)), value
            ),
            Primitive.GATHER: lambda node, index: Text(f"{table_name(node)}[{index.atom} + 1]"),
            Primitive.XOR: function("xor"),
            Primitive.SHL: bitwise("<<"),
            Primitive.SHR: bitwise(">>>"),
            Primitive.SAR: bitwise(">>"),
        },
        identifier=identifier,
        longest_repeat=2,
        is_run=True,
    ),
    lambda node: "",
    _opening,
    lambda fmt, re, im: [f"return complex({re}, {im})"],
    _helper,
    prelude="",
    settings="Do not put it under @fastmath.",
    has_binary16=True,
    syntax=Syntax(
        define="{name} = {value}",
        declare="",
        assign="{name} = {value}",
        unused="",
        if_="if {condition}",
        else_if="elseif {condition}",
        else_="else",
        end="end",
        comment="# {text}",
    ),
)
