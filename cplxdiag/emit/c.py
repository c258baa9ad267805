"""A graph as a C function that gives the same bits."""

import math
import re
from collections.abc import Container, Sequence
from functools import partial

from cplxdiag.emit.printer import Language, Printout
from cplxdiag.emit.text import COMMON, Precedence, Spelling, Text, applied, bitwise, infix, prefix
from cplxdiag.formats.digits import real_hex
from cplxdiag.formats.floats import BINARY32, BINARY64, Format
from cplxdiag.graph.bounds import small_exponents
from cplxdiag.graph.lowering import without_binary16
from cplxdiag.graph.nodes import INTEGERS, Kind, Node, Type
from cplxdiag.graph.primitives import Primitive

FLAGS = "-O2 -ffp-contract=off -fno-tree-vectorize"

INCLUDES = """\
#include <complex.h>
#include <float.h>
#include <math.h>
#include <stdint.h>

#if FLT_EVAL_METHOD == 1 || FLT_EVAL_METHOD == 2
#error "this target computes with excess precision: try -fexcess-precision=fast or -mfpmath=sse"
#endif
"""

C_TYPES: dict[Type, str] = {
    BINARY32: "float",
    BINARY64: "double",
    Kind.BOOL: "int",
    Kind.INT32: "int32_t",
    Kind.INT64: "int64_t",
}
_SUFFIXES: dict[Type, str] = {BINARY32: "f", BINARY64: ""}
# Scaling by this many binades takes any float beyond either end of the range.
_FARTHEST_SCALING = 9999


def c_identifier(name: str) -> str:
    return re.sub(r"\W", "_", name, flags=re.ASCII)


def c_operand(name: str) -> str:
    """An expression's operand may have any name, even one that means something else in C."""
    return name if re.fullmatch(r"[a-z]\d*|start|end|weight|alpha", name) else f"{name}_value"


def c_constant(value: float, type: Type) -> str:
    if not isinstance(type, Format):
        short = abs(value) < 10_000
        return f"{value:d}" if short else f"({C_TYPES[type]}){int(value) % 2**type.bits:#x}"
    if math.isfinite(value):
        whole = value.is_integer() and abs(value) < 10_000
        return f"{value if whole else real_hex(value)}{_SUFFIXES[type]}"
    special = "NAN" if math.isnan(value) else "INFINITY" if value > 0 else "-INFINITY"
    return special if type is BINARY32 else f"(double){special}"


def c_function(name: str, operands: Sequence[str], fmt: Format, graph: Sequence[Node]) -> str:
    """`void name(const T x[2], ..., T result[2])`, with each real part before its imaginary."""
    real, roots = C_TYPES[fmt.carrier], without_binary16(graph)
    parameters = [
        *(f"const {real} {c_operand(operand)}[2]" for operand in operands),
        f"{real} result[2]",
    ]
    ldexp = partial(_ldexp, small=small_exponents(roots))
    language = C._replace(spellings={**C.spellings, Primitive.LDEXP: ldexp})
    body = []
    for line in Printout(roots, language).lines:
        declared = "" if line.name in C.results else f"const {_type_of(line.node)} "
        body.append(f"    {declared}{line.name} = {line.expression};")
    return "\n".join([f"void {name}({', '.join(parameters)})", "{", *body, "}", ""])


def _type_of(node: Node) -> str:
    if node.primitive is Primitive.CALL:
        return C_TYPES[node.operand_type] + (" complex" if node.literal.is_complex else "")
    return C_TYPES[node.type]


def _step_name(name: str) -> str:
    """The final underscore keeps a step clear of C's keywords and library, and of the operands."""
    return re.sub("_+", "_", c_identifier(name)).lstrip("0123456789_").rstrip("_") + "_"


def _cast(type: str, value: Text) -> Text:
    return Text(f"({type}){value.atom}", Precedence.PREFIX)


def _constant(node: Node) -> Text:
    text = c_constant(node.literal, node.type)
    return Text(text, Precedence.PREFIX if text.startswith("-") else Precedence.ATOM)


def _math(name: str) -> Spelling:
    return lambda node, *args: applied(name + _SUFFIXES[node.type], *args)


def _wrapping(spelling: Spelling) -> Spelling:
    """C's integers wrap around, and shift zeros in, only if they are unsigned."""

    def on_any_type(node: Node, left: Text, right: Text) -> Text:
        if node.type not in INTEGERS:
            return spelling(node, left, right)
        type = C_TYPES[node.type]
        return _cast(type, spelling(node, _cast(f"u{type}", left), right))

    return on_any_type


def _and(node: Node, left: Text, right: Text) -> Text:
    return (infix("&&", Precedence.AND) if node.type is Kind.BOOL else bitwise("&"))(
        node, left, right
    )


def _or(node: Node, left: Text, right: Text) -> Text:
    if node.type is not Kind.BOOL:
        return bitwise("|")(node, left, right)
    # Compilers warn of an && beside an || with no brackets.
    first, second = (side.within(Precedence.COMPARISON) for side in (left, right))
    return Text(f"{first} || {second}", Precedence.OR)


def _where(node: Node, condition: Text, then: Text, otherwise: Text) -> Text:
    return Text(f"{condition.atom} ? {then.atom} : {otherwise.atom}", Precedence.CHOICE)


def _flush(node: Node, value: Text) -> Text:
    suffix, limit = _SUFFIXES[node.type], c_constant(node.literal.smallest_normal, node.type)
    subnormal = f"fabs{suffix}({value.text}) < {limit}"
    return Text(
        f"{subnormal} ? copysign{suffix}(0, {value.text}) : {value.atom}", Precedence.CHOICE
    )


def _logb(node: Node, value: Text) -> Text:
    ordinary = f"isfinite({value.text}) && {value.atom} != 0"
    return Text(f"{ordinary} ? logb{_SUFFIXES[node.type]}({value.text}) : 0", Precedence.CHOICE)


def _ldexp(node: Node, value: Text, exponent: Text, small: Container[Node] = ()) -> Text:
    suffix, far = _SUFFIXES[node.type], _FARTHEST_SCALING
    if node.operand("exponent") not in small:  # converting it to int may be undefined
        exponent = Text(f"fmin{suffix}(fmax{suffix}({exponent.text}, -{far}), {far})")
    return applied(f"ldexp{suffix}", value, _cast("int", exponent))


def _call(node: Node, *args: Text) -> Text:
    suffix = _SUFFIXES[node.operand_type]
    if node.literal.is_complex:
        args = (applied(f"CMPLX{suffix.upper()}", *args),)
    return applied(node.literal.name + suffix, *args)


def _result(node: Node, call: Text) -> Text:
    if not node.operand("of").literal.is_complex:
        return call
    return _math("cimag" if node.literal else "creal")(node, call)


def _bitcast(node: Node, value: Text) -> Text:
    members = f"{C_TYPES[node.operand_type]} from; {C_TYPES[node.type]} to;"
    return Text(f"((union {{ {members} }}){{{value.text}}}).to")


def _gather(node: Node, index: Text) -> Text:
    entries = ", ".join(c_constant(entry, node.type) for entry in node.literal.entries)
    return Text(f"((const {C_TYPES[node.type]}[]){{{entries}}})[{index.text}]")


C = Language(
    {
        **COMMON,
        **{each: _wrapping(COMMON[each]) for each in (Primitive.ADD, Primitive.SUB, Primitive.MUL)},
        Primitive.INPUT: lambda node: Text(f"{c_operand(node.literal.name)}[{node.literal.part}]"),
        Primitive.CONSTANT: _constant,
        Primitive.FMA: _math("fma"),
        Primitive.SQRT: _math("sqrt"),
        Primitive.ABS: _math("fabs"),
        Primitive.COPYSIGN: _math("copysign"),
        Primitive.RINT: _math("rint"),
        Primitive.LOGB: _logb,
        Primitive.LDEXP: _ldexp,
        Primitive.FLUSH: _flush,
        Primitive.ROUND_HALF: lambda node, value: _cast(
            C_TYPES[node.type], Text(_cast("_Float16", value).text)
        ),
        Primitive.WHERE: _where,
        Primitive.CALL: _call,
        Primitive.RESULT: _result,
        Primitive.CONVERT: lambda node, value: _cast(C_TYPES[node.type], value),
        Primitive.BITCAST: _bitcast,
        Primitive.GATHER: _gather,
        Primitive.NOT: prefix("!"),
        Primitive.AND: _and,
        Primitive.OR: _or,
        Primitive.XOR: bitwise("^"),
        Primitive.SHL: _wrapping(bitwise("<<")),
        Primitive.SHR: _wrapping(bitwise(">>")),
        Primitive.SAR: lambda node, value, count: bitwise(">>")(
            node, _cast(C_TYPES[node.type], value), count
        ),
    },
    results=("result[0]", "result[1]"),
    identifier=_step_name,
    longest_repeat=2,
    # A complex call has two results, and the others write their operand several times.
    always_named=(Primitive.CALL, Primitive.FLUSH, Primitive.LOGB),
)
