"""C: `void name(const T x[2], ..., T result[2])`, with each real part before its imaginary."""

from collections.abc import Mapping

from cplxdiag.emit.language import Language, Syntax
from cplxdiag.emit.languages.c_family import OPENING, Dialect, suffixed
from cplxdiag.emit.text import Precedence, Text, applied
from cplxdiag.formats.floats import BINARY32, BINARY64, Format
from cplxdiag.graph.nodes import Kind, Node
from cplxdiag.graph.primitives import Primitive

FLAGS = "-O2 -ffp-contract=off -fno-tree-vectorize"

NO_EXCESS_PRECISION = """\
#if FLT_EVAL_METHOD == 1 || FLT_EVAL_METHOD == 2
#error "this target computes with excess precision: try -fexcess-precision=fast or -mfpmath=sse"
#endif
"""

DIALECT = Dialect(
    types={
        BINARY32: "float",
        BINARY64: "double",
        Kind.BOOL: "int",
        Kind.INT32: "int32_t",
        Kind.INT64: "int64_t",
    },
    unsigned={Kind.INT32: "uint32_t", Kind.INT64: "uint64_t"},
    parts=("{}[0]", "{}[1]"),
    cast="({type}){value}",
    inline="static inline",
    table="static const",
)


def _call(node: Node, *args: Text) -> Text:
    if node.literal.is_complex:
        args = (applied(suffixed("cmplx", node.operand_type).upper(), *args),)
    return DIALECT.real_call(node, *args)


def _result(node: Node, call: Text) -> Text:
    if not node.operand("of").literal.is_complex:
        return call
    return applied(suffixed("cimag" if node.literal else "creal", node.type), call)


def _bitcast(node: Node, value: Text) -> Text:
    members = f"{DIALECT.types[node.operand_type]} from; {DIALECT.types[node.type]} to;"
    return Text(f"((union {{ {members} }}){{{value.text}}}).to")


def _type_of(node: Node) -> str:
    if node.primitive is Primitive.CALL:
        return DIALECT.types[node.operand_type] + (" complex" if node.literal.is_complex else "")
    return DIALECT.types[node.type]


def _opening(name: str, operands: Mapping[str, Format], fmt: Format) -> list[str]:
    real = DIALECT.types[fmt]
    parameters = [*(f"const {real} {operand}[2]" for operand in operands), f"{real} result[2]"]
    return [f"void {name}({', '.join(parameters)})", *OPENING]


LANGUAGE = Language(
    "C",
    DIALECT.notation(
        {
            Primitive.CALL: _call,
            Primitive.RESULT: _result,
            Primitive.BITCAST: _bitcast,
            Primitive.ROUND_HALF: lambda node, value: Text(
                f"({DIALECT.types[node.type]})(_Float16){value.atom}", Precedence.PREFIX
            ),
        }
    ),
    _type_of,
    _opening,
    lambda fmt, re, im: [f"result[0] = {re};", f"result[1] = {im};"],
    DIALECT.helper,
    prelude="#include <complex.h>\n#include <float.h>\n#include <math.h>\n#include <stdint.h>\n\n"
    + NO_EXCESS_PRECISION,
    settings=f"These flags keep the compiler from fusing steps on its own:\n    gcc {FLAGS}",
    syntax=Syntax(leave="return;"),
)
