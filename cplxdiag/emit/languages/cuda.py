"""CUDA device functions, on float2 and double2."""

from collections.abc import Mapping

from cplxdiag.emit.language import Language
from cplxdiag.emit.languages.c_family import OPENING, Dialect, without_complex_calls
from cplxdiag.emit.text import Text, applied
from cplxdiag.formats.floats import BINARY32, BINARY64, Format
from cplxdiag.graph.nodes import Kind, Node, Type
from cplxdiag.graph.primitives import Primitive

DIALECT = Dialect(
    types={
        BINARY32: "float",
        BINARY64: "double",
        Kind.BOOL: "bool",
        Kind.INT32: "int",
        Kind.INT64: "long long",
    },
    unsigned={Kind.INT32: "unsigned", Kind.INT64: "unsigned long long"},
    parts=("{}.x", "{}.y"),
    cast="({type}){value}",
    inline="static __device__ inline",
    table="static __device__ const",
)

_BIT_CASTS: dict[Type, str] = {
    Kind.INT32: "__float_as_int",
    Kind.INT64: "__double_as_longlong",
    BINARY32: "__int_as_float",
    BINARY64: "__longlong_as_double",
}

_PRELUDE = """\
#ifndef INFINITY  // NVRTC has no math.h
#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fc00000)
#endif
"""


def _round_half(node: Node, value: Text) -> Text:
    type = DIALECT.types[node.type]
    return DIALECT.converted(type, applied("__half2float", applied(f"__{type}2half", value)))


def _opening(name: str, operands: Mapping[str, Format], fmt: Format) -> list[str]:
    type = f"{DIALECT.types[fmt]}2"
    return [
        f"__device__ {type} {name}({', '.join(f'{type} {each}' for each in operands)})",
        *OPENING,
    ]


LANGUAGE = Language(
    "CUDA",
    DIALECT.notation(
        {
            Primitive.BITCAST: lambda node, value: applied(_BIT_CASTS[node.type], value),
            Primitive.ROUND_HALF: _round_half,
        }
    ),
    lambda node: DIALECT.types[
        node.operand_type if node.primitive is Primitive.CALL else node.type
    ],
    _opening,
    lambda fmt, re, im: [f"return make_{DIALECT.types[fmt]}2({re}, {im});"],
    lambda node: (
        "#include <cuda_fp16.h>\n"
        if node.primitive is Primitive.ROUND_HALF
        else DIALECT.helper(node)
    ),
    prelude=_PRELUDE,
    settings="Leave out --use_fast_math, and keep nvcc from fusing steps on its own:\n"
    "    nvcc --fmad=false",
    obstacle=without_complex_calls("CUDA"),
)
