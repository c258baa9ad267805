"""The same bits in fewer instructions, for steps that LLVM spells slowly."""

from collections.abc import Sequence

from cplxdiag.formats.floats import BINARY64
from cplxdiag.graph.machine import Int, from_bits
from cplxdiag.graph.nodes import Kind, Node, rewrite
from cplxdiag.graph.primitives import Primitive
from cplxdiag.graph.values import Real


def respelled(roots: Sequence[Node], has_avx512: bool) -> tuple[Node, ...]:
    def rule(node: Node, args: list[Node]) -> Node:
        converts = node.primitive is Primitive.CONVERT and node.operand_type is Kind.INT64
        if converts and node.type is BINARY64 and not has_avx512:
            return _by_halves(Int(*args)).node
        if node.primitive is Primitive.EQ and node.operand_type is Kind.INT32:
            return _test_of_choice(*args) or node.on(args)
        return node.on(args)

    return rewrite(roots, rule)


def _by_halves(number: Int) -> Real:
    """AVX2 would convert each lane apart. Only the last sum here rounds."""
    # Each half becomes the low bits of a float: 2⁵² + low, and 2⁸⁴ + (high + 2³¹)·2³².
    low = from_bits(number & 0xFFFFFFFF | 1023 + 52 << 52, BINARY64)
    high = from_bits(number >> 32 ^ (1023 + 84 << 52 | 1 << 31), BINARY64)
    return (high - (2.0**84 + 2.0**63 + 2.0**52)) + low


def _test_of_choice(choice: Node, wanted: Node) -> Node | None:
    """where(condition, 1, 2) == 1 is the condition."""
    if choice.primitive is not Primitive.WHERE:
        return None
    condition, then, otherwise = map(choice.operand, ("condition", "then", "otherwise"))
    are_constants = then.primitive is otherwise.primitive is Primitive.CONSTANT
    return condition if are_constants and then is wanted is not otherwise else None
