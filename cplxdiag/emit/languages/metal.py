"""The Metal shading language, on float2 and half2."""

from collections.abc import Mapping

from cplxdiag.emit.language import Language
from cplxdiag.emit.languages.c_family import Dialect, without_complex_calls
from cplxdiag.emit.text import Text, applied
from cplxdiag.formats.floats import BINARY16, BINARY32, BINARY64, Format
from cplxdiag.graph.library import LIBRARY
from cplxdiag.graph.nodes import Kind, Node, Type
from cplxdiag.graph.primitives import Primitive

# For the functions that Metal lacks.
_HELPERS = {
    "log1p": """\
// The quotient corrects the logarithm for what the sum rounded away.
static inline float c_log1p(float v)
{
    const float sum = 1.0f + v;
    if (sum == 1.0f || sum == 0.0f || isinf(sum)) {
        return sum == 1.0f ? v : precise::log(sum);
    }
    return precise::log(sum) + (v - (sum - 1.0f)) / sum;
}
""",
    "expm1": """\
// Near 0, the logarithm tells whose power the rounded one is, and the slope corrects for that.
static inline float c_expm1(float v)
{
    const float power = precise::exp(v);
    if (power == 1.0f || !(fabs(v) < 1.0f)) {
        return power == 1.0f ? v : power - 1.0f;
    }
    return fma(power, v - precise::log(power), power - 1.0f);
}
""",
    "hypot": """\
// Scaled by a power of two, so that the squares neither overflow nor underflow.
static inline float c_hypot(float a, float b)
{
    if (isinf(a) || isinf(b)) {
        return INFINITY;
    }
    const float big = fabs(a) < fabs(b) ? fabs(b) : fabs(a), little = fabs(a) < fabs(b) ? a : b;
    const float scale = big > 0x1p+50f ? 0x1p-80f : big < 0x1p-40f ? 0x1p+100f : 1.0f;
    const float p = big * scale, q = little * scale;
    return precise::sqrt(fma(p, p, q * q)) / scale;
}
""",
}


def _math(name: str, type: Type) -> str:
    """Those in `precise` keep their accuracy even in a file that is built with fast math."""
    if name in _HELPERS:
        return f"c_{name}"
    return f"precise::{name}" if name in (*LIBRARY, "sqrt") and type is BINARY32 else name


DIALECT = Dialect(
    types={
        BINARY16: "half",
        BINARY32: "float",
        Kind.BOOL: "bool",
        Kind.INT32: "int",
        Kind.INT64: "long",
    },
    unsigned={Kind.INT32: "uint", Kind.INT64: "ulong"},
    parts=("{}.x", "{}.y"),
    cast="{type}({value})",
    inline="static inline",
    table="constant",
    math=_math,
)


def _call(node: Node, *args: Text) -> Text:
    """The binary32 function serves binary16 too."""
    if node.operand_type is BINARY32:
        return DIALECT.real_call(node, *args)
    widened = (DIALECT.converted("float", arg) for arg in args)
    return DIALECT.converted("half", applied(_math(node.literal.name, BINARY32), *widened))


def _helper(node: Node) -> str:
    if node.primitive is Primitive.CALL:
        return _HELPERS.get(node.literal.name, "")
    return DIALECT.helper(node)


def _obstacle(node: Node) -> str:
    if node.type is BINARY64:
        return "it needs binary64, which Metal does not have"
    return without_complex_calls("Metal")(node)


def _opening(name: str, operands: Mapping[str, Format], fmt: Format) -> list[str]:
    type = f"{DIALECT.types[fmt]}2"
    parameters = ", ".join(f"{DIALECT.types[own]}2 {operand}" for operand, own in operands.items())
    return [f"{type} {name}({parameters})", "{", "#pragma clang fp contract(off)"]


LANGUAGE = Language(
    "Metal",
    DIALECT.notation(
        {
            Primitive.CALL: _call,
            Primitive.BITCAST: lambda node, value: applied(
                f"as_type<{DIALECT.types[node.type]}>", value
            ),
            Primitive.ROUND_HALF: lambda node, value: applied("float", applied("half", value)),
        }
    ),
    lambda node: DIALECT.types[
        node.operand_type if node.primitive is Primitive.CALL else node.type
    ],
    _opening,
    lambda fmt, re, im: [f"return {DIALECT.types[fmt]}2({re}, {im});"],
    _helper,
    prelude="#include <metal_stdlib>\nusing namespace metal;\n",
    settings="An Apple GPU may flush subnormals. Switch fast math off:\n    metal -fno-fast-math",
    obstacle=_obstacle,
    has_binary16=True,
)
