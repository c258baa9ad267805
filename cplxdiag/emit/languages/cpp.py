"""C++17, on std::complex."""

from collections.abc import Mapping

from cplxdiag.emit.language import Language
from cplxdiag.emit.languages import c
from cplxdiag.emit.languages.c_family import OPENING, Dialect
from cplxdiag.emit.text import Text, applied
from cplxdiag.formats.floats import BINARY32, BINARY64, Format
from cplxdiag.graph.nodes import Kind, Node, Type
from cplxdiag.graph.primitives import Primitive

DIALECT = Dialect(
    types={
        BINARY32: "float",
        BINARY64: "double",
        Kind.BOOL: "bool",
        Kind.INT32: "std::int32_t",
        Kind.INT64: "std::int64_t",
    },
    unsigned={Kind.INT32: "std::uint32_t", Kind.INT64: "std::uint64_t"},
    parts=("{}.real()", "{}.imag()"),
    cast="static_cast<{type}>({value})",
    inline="static inline",
    table="static constexpr",
    math=lambda name, type: f"std::{name}",
    namespace="std::",
)

_BIT_CAST = """\
template <typename To, typename From>
static inline To same_bits_as(From value)
{
    To result;
    std::memcpy(&result, &value, sizeof result);
    return result;
}
"""


def complex_type(part: Type) -> str:
    return f"std::complex<{DIALECT.types[part]}>"


def _call(node: Node, *args: Text) -> Text:
    if not node.literal.is_complex:
        return DIALECT.real_call(node, *args)
    return applied(f"std::{node.literal.name[1:]}", applied(complex_type(node.operand_type), *args))


def _result(node: Node, call: Text) -> Text:
    if not node.operand("of").literal.is_complex:
        return call
    return Text(DIALECT.parts[node.literal].format(call.text))


def _type_of(node: Node) -> str:
    if node.primitive is Primitive.CALL and node.literal.is_complex:
        return complex_type(node.operand_type)
    return DIALECT.types[node.operand_type if node.primitive is Primitive.CALL else node.type]


def _opening(name: str, operands: Mapping[str, Format], fmt: Format) -> list[str]:
    type = complex_type(fmt)
    return [f"{type} {name}({', '.join(f'{type} {operand}' for operand in operands)})", *OPENING]


LANGUAGE = Language(
    "C++",
    DIALECT.notation(
        {
            Primitive.CALL: _call,
            Primitive.RESULT: _result,
            Primitive.BITCAST: lambda node, value: applied(
                f"same_bits_as<{DIALECT.types[node.type]}>",
                DIALECT.converted(DIALECT.types[node.operand_type], value),
            ),
            Primitive.ROUND_HALF: lambda node, value: DIALECT.converted(
                DIALECT.types[node.type], DIALECT.converted("_Float16", value)
            ),
        }
    ),
    _type_of,
    _opening,
    lambda fmt, re, im: [f"return {{{re}, {im}}};"],
    lambda node: _BIT_CAST if node.primitive is Primitive.BITCAST else DIALECT.helper(node),
    prelude="".join(
        f"#include <{header}>\n" for header in ("cfloat", "cmath", "complex", "cstdint", "cstring")
    )
    + "\n"
    + c.NO_EXCESS_PRECISION,
    settings="These flags keep the compiler from fusing steps on its own:\n"
    f"    g++ -std=c++17 {c.FLAGS}",
)
