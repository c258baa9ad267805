"""Primitives that the engines lack, spelled with those that both have."""

from collections.abc import Callable, Sequence
from math import inf

from cplxdiag.formats.floats import BINARY16, BINARY32, BINARY64
from cplxdiag.graph.functions import copysign, larger, smaller, where
from cplxdiag.graph.machine import Int, bits, clamp, from_bits, pow2, stored_exponent, truncate
from cplxdiag.graph.nodes import INTEGERS, Node, rewrite
from cplxdiag.graph.primitives import Primitive
from cplxdiag.graph.values import Real


def lower(roots: Sequence[Node]) -> tuple[Node, ...]:
    def rule(node: Node, args: list[Node]) -> Node:
        spelling = LOWERED.get(node.primitive)
        return spelling(node, *map(Real, args)).node if spelling else node.on(args)

    return rewrite(without_binary16(roots), rule)


def without_binary16(roots: Sequence[Node]) -> tuple[Node, ...]:
    """Hold binary16 values in binary32, with an explicit rounding after each operation.

    Rounding twice is harmless here: binary32 has 2p + 2 bits, and no binary64 sum of a
    binary16 product and a binary16 value is rounded onto a binary16 midpoint.
    """
    return rewrite(roots, _carried)


def _carried(node: Node, args: list[Node]) -> Node:
    converts = node.primitive is Primitive.CONVERT
    if converts and node.operand_type is BINARY16 and node.type is BINARY32:
        return args[0]
    if node.type is not BINARY16:
        return node.on(args)
    if converts:
        whole = node.operand_type in INTEGERS
        return _rounded_to_half(Int(*args).to_real(BINARY64) if whole else Real(*args))
    if node.primitive is Primitive.FMA:
        a, b, c = (Real(arg).to(BINARY64) for arg in args)
        return _rounded_to_half(a * b + c)
    held = Node(node.primitive, BINARY32, args, node.literal)
    maker = node.operand("of") if node.primitive is Primitive.RESULT else node
    return _rounded_to_half(Real(held)) if maker.primitive.definition.rounds else held


def _rounded_to_half(value: Real) -> Node:
    return value.apply(Primitive.ROUND_HALF).to(BINARY32).node


def _round_half(node: Node, value: Real) -> Real:
    fmt = value.format
    # The power of two just below the value, which sets its binary16 ulp.
    binade = from_bits(bits(value) & fmt.exponent_mask, fmt)
    binade = clamp(binade, BINARY16.smallest_normal, 2.0 ** (BINARY16.emax + 1))
    # This number's own ulp is that ulp, so adding it makes the hardware do the rounding. The
    # factor 1.5 keeps the sum in one binade, whichever sign the value has.
    shifter = binade * (1.5 * 2.0 ** (fmt.precision - BINARY16.precision))
    rounded = copysign((value + shifter) - shifter, value)
    # Scaled to the top of the wider range, it overflows just where binary16 would.
    headroom = 2.0 ** (fmt.emax - BINARY16.emax)
    return rounded * headroom * (1 / headroom)


def _flush(node: Node, value: Real) -> Real:
    return where(abs(value) < node.literal.smallest_normal, copysign(0, value), value)


def _logb(node: Node, value: Real) -> Real:
    magnitude, fmt = abs(value), value.format
    subnormal = magnitude < fmt.smallest_normal
    exponent = stored_exponent(where(subnormal, magnitude / fmt.u, magnitude))
    exponent = where(subnormal, exponent - fmt.precision, exponent)
    return where((magnitude > 0) & (magnitude < inf), exponent.to_real(fmt), 0)


def _ldexp(node: Node, value: Real, exponent: Real) -> Real:
    fmt = value.format
    # Three normal powers of two reach from any float to beyond either end of the range.
    total = truncate(smaller(larger(exponent.like(3 * fmt.emin), exponent), 3 * fmt.emax))
    last = clamp(total, fmt.emin, fmt.emax)
    middle = clamp(total - last, fmt.emin, fmt.emax)
    # An earlier factor can round only when the last one then gives zero anyway.
    return value * pow2(total - last - middle, fmt) * pow2(middle, fmt) * pow2(last, fmt)


LOWERED: dict[Primitive, Callable[..., Real]] = {
    Primitive.STEP: lambda node, value: value,
    Primitive.ROUND_HALF: _round_half,
    Primitive.FLUSH: _flush,
    Primitive.LOGB: _logb,
    Primitive.LDEXP: _ldexp,
}
