"""A graph as a C function that gives the same bits."""

import math
import re
from collections.abc import Sequence

from cplxdiag.emit.listing import ATOM, Listing, is_complex_call
from cplxdiag.formats.digits import real_hex
from cplxdiag.formats.floats import BINARY32, BINARY64, Format
from cplxdiag.graph.lowering import carried
from cplxdiag.graph.nodes import Kind, Node, Type, rewrite

FLAGS = "-O2 -ffp-contract=off -fno-tree-vectorize"

INCLUDES = """\
#include <complex.h>
#include <float.h>
#include <math.h>

#if FLT_EVAL_METHOD == 1 || FLT_EVAL_METHOD == 2
#error "this target computes with excess precision: try -fexcess-precision=fast or -mfpmath=sse"
#endif
"""

C_TYPES: dict[Type, str] = {BINARY32: "float", BINARY64: "double", Kind.BOOL: "int"}
_SUFFIXES: dict[Type, str] = {BINARY32: "f", BINARY64: ""}


def c_identifier(name: str) -> str:
    return re.sub(r"\W", "_", name, flags=re.ASCII)


def c_constant(value: float, fmt: Type) -> str:
    if math.isfinite(value):
        whole = value.is_integer() and abs(value) < 10_000
        return (repr(value) if whole else real_hex(value)) + _SUFFIXES[fmt]
    special = "NAN" if math.isnan(value) else "INFINITY" if value > 0 else "-INFINITY"
    return special if fmt is BINARY32 else f"(double){special}"


def c_function(name: str, operands: Sequence[str], fmt: Format, graph: Sequence[Node]) -> str:
    """`void name(const T x[2], ..., T result[2])`, with each real part before its imaginary."""
    real = C_TYPES[fmt.carrier]
    parameters = [*(f"const {real} {operand}[2]" for operand in operands), f"{real} result[2]"]
    body = []
    for line in _CListing(rewrite(graph, carried)).lines:
        kind = _type_of(line.node)
        declared = "" if line.name in _CListing.RESULT else f"const {kind} "
        body.append(f"    {declared}{line.name} = {line.expression};")
    return "\n".join([f"void {name}({', '.join(parameters)})", "{", *body, "}", ""])


def _type_of(node: Node) -> str:
    if node.op == "call":
        return C_TYPES[node.args[0].type] + " complex" * is_complex_call(node)
    return C_TYPES[node.type]


class _CListing(Listing):
    RESULT = ("result[0]", "result[1]")

    def identifier(self, name: str) -> str:
        # The final underscore keeps a step clear of C's keywords and library, and of the operands.
        return name if name in self.RESULT else c_identifier(name).lstrip("0123456789") + "_"

    def needs_line(self, node: Node, uses: int, size: int) -> bool:
        return node.op in ("call", "flush") or (uses > 1 and size > 2)

    def symbol(self, operator: str) -> str:
        return {"and": "&&", "or": "||"}.get(operator, operator)

    def spelled(self, node: Node, args: list[Node]) -> tuple[str, int]:
        suffix = _SUFFIXES.get(args[0].type if args else node.type, "")
        texts = [self.text(arg, ATOM) for arg in args if node.op in _SPELLED_HERE]
        match node.op:
            case "input":
                return f"{node.literal[0]}[{node.literal[1]}]", ATOM
            case "const":
                text = c_constant(node.literal, node.type)
                return text, ATOM - text.startswith("-")
            case "not":
                return f"!{texts[0]}", ATOM - 1
            case "or":
                return f"{self.text(args[0], 3)} || {self.text(args[1], 3)}", 1
            case "where":
                return f"{texts[0]} ? {texts[1]} : {texts[2]}", 0
            case "convert":
                return f"({C_TYPES[node.type]}){texts[0]}", ATOM - 1
            case "round_half":
                return f"({C_TYPES[node.type]})(_Float16){texts[0]}", ATOM - 1
            case "flush":
                limit = c_constant(node.literal.smallest_normal, node.type)
                value = texts[0]
                return (
                    f"fabs{suffix}({value}) < {limit} ? copysign{suffix}(0, {value}) : {value}",
                    0,
                )
            case "logb":
                return f"isfinite({texts[0]}) && {texts[0]} != 0 ? logb{suffix}({texts[0]}) : 0", 0
            case "ldexp":
                return f"ldexp{suffix}({texts[0]}, (int){texts[1]})", ATOM
            case "call" if is_complex_call(node):
                return (
                    f"{node.literal}{suffix}({self.applied('CMPLX' + suffix.upper(), args)[0]})",
                    ATOM,
                )
            case "call":
                return self.applied(node.literal + suffix, args)
            case "pick" if is_complex_call(args[0]):
                return self.applied(("creal", "cimag")[node.literal] + _SUFFIXES[node.type], args)
            case "abs" | "sqrt" | "fma" | "copysign":
                return self.applied({"abs": "fabs"}.get(node.op, node.op) + suffix, args)
        return super().spelled(node, args)


_SPELLED_HERE = {"not", "where", "convert", "round_half", "flush", "logb", "ldexp"}
