"""What C, C++, CUDA and Metal spell alike."""

import math
from collections.abc import Callable, Mapping
from textwrap import fill
from typing import NamedTuple

from cplxdiag.emit.languages.shared import avoiding, finite_literal, table_name
from cplxdiag.emit.printer import Notation
from cplxdiag.emit.text import COMMON, SOURCE, Precedence, Spelling, Text, applied, bitwise
from cplxdiag.formats.floats import BINARY16, BINARY32, BINARY64, Format
from cplxdiag.graph.nodes import INTEGERS, Node, Type
from cplxdiag.graph.primitives import Primitive

_LITERAL_SUFFIXES: dict[Type, str] = {BINARY16: "h", BINARY32: "f", BINARY64: ""}

# The keywords of all four, macros in lower case, and what the emitted code itself uses.
identifier = avoiding("""
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char class compl complex
    concept const const_cast constant consteval constexpr constinit continue decltype default delete
    device do double dynamic_cast else enum explicit export extern false float for fragment friend
    goto half if imaginary inline int kernel long mutable namespace new noexcept not not_eq nullptr
    operator or or_eq private protected public register reinterpret_cast requires restrict return
    short signed sizeof static static_assert static_cast struct switch template this thread
    thread_local threadgroup throw true try typedef typeid typename typeof union unsigned using
    vertex virtual void volatile while xor xor_eq
    errno i386 linux math_errhandling stderr stdin stdout unix
    as_type cimag creal double2 fabs float2 half2 ilogb make_double2 make_float2 result rint
    same_bits_as uint ulong
""")

# What follows a function's signature. Clang fuses by default, and no flag is needed to stop it.
OPENING = ["{", "#ifdef __clang__", "#pragma clang fp contract(off)", "#endif"]


def suffixed(name: str, type: Type) -> str:
    """As the C library names a function for each type."""
    return name + _LITERAL_SUFFIXES[type]


class Dialect(NamedTuple):
    types: Mapping[Type, str]
    unsigned: Mapping[Type, str]
    # Templates: an operand's two parts, a cast, and what starts a helper function or a table.
    parts: tuple[str, str]
    cast: str
    inline: str
    table: str
    # The name of one of the C library's real functions, for a type.
    math: Callable[[str, Type], str] = suffixed
    # What stands before isnan and its kin.
    namespace: str = ""

    def converted(self, type: str, value: Text) -> Text:
        if self.cast.endswith(")"):
            return Text(self.cast.format(type=type, value=value.text))
        return Text(self.cast.format(type=type, value=value.atom), Precedence.PREFIX)

    def constant(self, value: float, type: Type) -> Text:
        if type in INTEGERS and abs(value) >= 10_000:
            return self.converted(self.types[type], Text(hex(int(value) % 2**type.bits)))
        if not isinstance(type, Format):
            text = f"{value:d}"
        elif math.isfinite(value):
            text = finite_literal(value, type) + _LITERAL_SUFFIXES[type]
        else:
            text = "NAN" if math.isnan(value) else "INFINITY" if value > 0 else "-INFINITY"
            if type is BINARY16:  # a float would make the whole operation one on floats
                return self.converted(self.types[type], Text(text))
        return Text(text, Precedence.PREFIX if text.startswith("-") else Precedence.ATOM)

    def notation(self, own: Mapping[Primitive, Spelling]) -> Notation:
        """`own` has what the dialects do not share: bit casts, binary16 and complex calls."""

        def function(name: str) -> Spelling:
            return lambda node, *args: applied(self.math(name, node.type), *args)

        def helper(node: Node, value: Text) -> Text:
            return applied(_helper_name(node), value)

        arithmetic = (Primitive.ADD, Primitive.SUB, Primitive.MUL)
        spellings: dict[Primitive, Spelling] = {
            **COMMON,
            **SOURCE,
            **{primitive: self._wrapping(COMMON[primitive]) for primitive in arithmetic},
            Primitive.INPUT: lambda node: Text(
                self.parts[node.literal.part].format(identifier(node.literal.name))
            ),
            Primitive.CONSTANT: lambda node: self.constant(node.literal, node.type),
            Primitive.FMA: function("fma"),
            Primitive.SQRT: function("sqrt"),
            Primitive.ABS: function("fabs"),
            Primitive.COPYSIGN: function("copysign"),
            Primitive.RINT: function("rint"),
            Primitive.LOGB: helper,
            Primitive.FLUSH: helper,
            Primitive.LDEXP: lambda node, value, exponent: function("ldexp")(
                node, value, self.converted("int", exponent)
            ),
            Primitive.CALL: self.real_call,
            Primitive.RESULT: lambda node, call: call,
            Primitive.CONVERT: lambda node, value: self.converted(self.types[node.type], value),
            Primitive.GATHER: lambda node, index: Text(f"{table_name(node)}[{index.text}]"),
            Primitive.XOR: bitwise("^"),
            Primitive.SHL: self._wrapping(bitwise("<<")),
            Primitive.SHR: self._wrapping(bitwise(">>")),
            Primitive.SAR: lambda node, value, count: bitwise(">>")(
                node, self.converted(self.types[node.type], value), count
            ),
        }
        return Notation(
            {**spellings, **own},
            identifier=identifier,
            test_prefix=self.namespace,
            longest_repeat=2,
            is_run=True,
        )

    def real_call(self, node: Node, *args: Text) -> Text:
        return applied(self.math(node.literal.name, node.operand_type), *args)

    def helper(self, node: Node) -> str:
        if node.primitive is Primitive.GATHER:
            entries = ", ".join(
                self.constant(entry, node.type).text for entry in node.literal.entries
            )
            lines = fill(
                entries,
                100,
                initial_indent="    ",
                subsequent_indent="    ",
                break_on_hyphens=False,
            )
            return f"{self.table} {self.types[node.type]} {table_name(node)}[] = {{\n{lines}\n}};\n"
        if node.primitive not in (Primitive.LOGB, Primitive.FLUSH):
            return ""
        type, zero = self.types[node.type], self.constant(0.0, node.type).text
        if node.primitive is Primitive.LOGB:
            exponent = self.converted(type, applied(self.math("ilogb", node.type), Text("v")))
            value = f"{self.namespace}isfinite(v) && v != {zero} ? {exponent.text} : {zero}"
        else:
            fabs, copysign = (self.math(name, node.type) for name in ("fabs", "copysign"))
            normal = self.constant(node.literal.smallest_normal, node.type).text
            value = f"{fabs}(v) < {normal} ? {copysign}({zero}, v) : v"
        return f"{self.inline} {type} {_helper_name(node)}({type} v)\n{{\n    return {value};\n}}\n"

    def _wrapping(self, spelling: Spelling) -> Spelling:
        """Integers wrap around, and shift zeros in, only if they are unsigned."""

        def on_any_type(node: Node, left: Text, right: Text) -> Text:
            if node.type not in INTEGERS:
                return spelling(node, left, right)
            unsigned = self.converted(self.unsigned[node.type], left)
            return self.converted(self.types[node.type], spelling(node, unsigned, right))

        return on_any_type


def _helper_name(node: Node) -> str:
    """C has no overloads, so each type has a name of its own."""
    type = node.type.name.lower()
    if node.primitive is Primitive.LOGB:
        return f"exponent_of_{type}"
    return f"flushed_{type}" if node.literal is node.type else f"flushed_binary16_in_{type}"


def without_complex_calls(language: str) -> Callable[[Node], str]:
    def obstacle(node: Node) -> str:
        if node.primitive is Primitive.CALL and node.literal.is_complex:
            return f"it calls the C library's {node.literal.name}, which {language} does not have"
        return ""

    return obstacle
