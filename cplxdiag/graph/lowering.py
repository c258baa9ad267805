"""Primitives that the engines lack, spelled with those that both have."""

from collections.abc import Sequence
from math import inf

from cplxdiag.formats.floats import BINARY16, BINARY32, BINARY64
from cplxdiag.graph.functions import copysign, larger, smaller, where
from cplxdiag.graph.machine import bits, clamp, from_bits, pow2, stored_exponent, truncate
from cplxdiag.graph.nodes import Node, rewrite
from cplxdiag.graph.values import Real

_ROUNDED = {"add", "sub", "mul", "div", "sqrt", "ldexp"}


def lower(roots: Sequence[Node]) -> tuple[Node, ...]:
    def rule(node: Node, args: list[Node]) -> Node:
        if node.op == "step":
            return args[0]
        spelling = _SPELLINGS.get(node.op)
        return spelling(node.on(args)).node if spelling else node.on(args)

    return rewrite(rewrite(roots, carried), rule)


def carried(node: Node, args: list[Node]) -> Node:
    """Hold binary16 values in binary32, with an explicit rounding after each operation.

    Rounding twice is harmless here: binary32 has 2p + 2 bits, and no binary64 sum of a
    binary16 product and a binary16 value is rounded onto a binary16 midpoint.
    """
    if node.op == "convert" and node.type is args[0].type is not node.args[0].type:
        return args[0]
    if node.type is not BINARY16:
        return node.on(args)
    if node.op == "convert":
        return _round_half(Real(args[0]))
    if node.op == "fma":
        a, b, c = (Real(arg).to(BINARY64) for arg in args)
        return _round_half(a * b + c)
    held = Node(node.op, BINARY32, args, node.literal)
    return _round_half(Real(held)) if node.op in _ROUNDED else held


def _round_half(value: Real) -> Node:
    return value.apply("round_half").to(BINARY32).node


def _spell_round_half(node: Node) -> Real:
    value = Real(node.args[0])
    fmt = value.format
    # Adding a number whose own ulp is the binary16 ulp makes the hardware do the rounding.
    binade = from_bits(bits(value) & (2 * fmt.emax + 1 << fmt.precision - 1), fmt)
    binade = clamp(binade, BINARY16.smallest_normal, 2.0**16)
    shifter = binade * (1.5 * 2.0 ** (fmt.precision - BINARY16.precision))
    rounded = copysign((value + shifter) - shifter, value)
    headroom = 2.0 ** (fmt.emax - BINARY16.emax)
    return rounded * headroom * (1 / headroom)


def _spell_flush(node: Node) -> Real:
    value = Real(node.args[0])
    return where(abs(value) < node.literal.smallest_normal, copysign(0, value), value)


def _spell_logb(node: Node) -> Real:
    magnitude = abs(Real(node.args[0]))
    fmt = magnitude.format
    subnormal = magnitude < fmt.smallest_normal
    exponent = stored_exponent(where(subnormal, magnitude / fmt.u, magnitude))
    exponent = where(subnormal, exponent - fmt.precision, exponent)
    return where((magnitude > 0) & (magnitude < inf), exponent.to_real(fmt), 0)


def _spell_ldexp(node: Node) -> Real:
    value, exponent = map(Real, node.args)
    fmt = value.format
    rest = truncate(smaller(larger(exponent.like(3 * fmt.emin), exponent), 3 * fmt.emax))
    last = clamp(rest, fmt.emin, fmt.emax)
    middle = clamp(rest - last, fmt.emin, fmt.emax)
    # An earlier factor can round only when the last one then gives zero anyway.
    return value * pow2(rest - last - middle, fmt) * pow2(middle, fmt) * pow2(last, fmt)


_SPELLINGS = {
    "round_half": _spell_round_half,
    "flush": _spell_flush,
    "logb": _spell_logb,
    "ldexp": _spell_ldexp,
}
