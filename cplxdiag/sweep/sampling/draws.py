"""Counter-based random numbers, as a graph: a row's draws depend on the seed and its index."""

from hashlib import blake2b
from math import frexp

from cplxdiag.formats.floats import BINARY64, Format
from cplxdiag.graph.functions import copysign, where
from cplxdiag.graph.machine import (
    BITS,
    Int,
    assembled,
    clamp,
    maximum,
    parameter,
    pow2,
    row_index,
    truncate,
)
from cplxdiag.graph.nodes import Kind
from cplxdiag.graph.values import Real
from cplxdiag.inputs.ranges import Span

# The name of the parameter. It has a space, which no operand's name can have.
KEY = "stream key"

_GOLDEN = 0x9E3779B97F4A7C15
_STREAMS = 64


def stream_key(seed: int, *purpose: object) -> int:
    """A 63-bit key, unrelated to that of any other seed or purpose."""
    return int.from_bytes(blake2b(repr((seed, *purpose)).encode(), digest_size=8).digest()) >> 1


def _wrapped(number: int) -> int:
    return (number + 2**63) % 2**64 - 2**63


class Draws:
    """Each call gives a new random value for every row. Reals come in the format's carrier."""

    def __init__(self) -> None:
        self._state = row_index() * _wrapped(_GOLDEN * _STREAMS) + parameter(KEY)
        self._used = 0
        self._spare: list[Int] = []

    def word(self) -> Int:
        """SplitMix64's output function (Steele, Lea and Flood, 2014)."""
        self._used += 1
        assert self._used <= _STREAMS
        mixed = self._state + _wrapped(_GOLDEN * self._used)
        mixed = (mixed ^ mixed >> 30) * _wrapped(0xBF58476D1CE4E5B9)
        mixed = (mixed ^ mixed >> 27) * _wrapped(0x94D049BB133111EB)
        return mixed ^ mixed >> 31

    def half_word(self) -> Int:
        if not self._spare:
            word = self.word()
            self._spare = [word.to(Kind.INT32), (word >> 32).to(Kind.INT32)]
        return self._spare.pop()

    def below(self, limit: int) -> Int:
        """A whole number in range(limit), for a limit of a few thousand at most."""
        return (self.half_word() >> 16) * limit >> 16

    def signed_unit(self, fmt: Format) -> Real:
        if fmt is BINARY64:
            return self.word().to_real(fmt) * 2.0**-63
        return self.half_word().to_real(fmt.carrier) * 2.0**-31

    def uniform(self, span: Span, fmt: Format) -> Real:
        """Either sign, and a magnitude uniform in the span."""
        unit = self.signed_unit(fmt)
        if span == Span(0, 1):
            return unit
        return copysign(clamp(abs(unit) * (span.high - span.low) + span.low, *span), unit)

    def log_uniform(self, span: Span, fmt: Format) -> Real:
        """Either sign, any of the span's binades alike, and uniform within it."""
        (low, first), (high, last) = frexp(span.low), frexp(span.high)
        if high == 0.5 and last > first:
            high, last = 1.0, last - 1
        unit = self.signed_unit(fmt)
        exponent = (self.below(last - first + 1) + first).to(BITS[fmt.carrier])
        start = where(exponent == first, low, unit.like(0.5))
        end = where(exponent == last, high, unit.like(1))
        held = fmt.carrier
        ulps = truncate((abs(unit) * (end - start) + start) * 2.0**held.precision)
        excess = maximum(held.emin + 1 - exponent, 0)  # the bits that a subnormal lacks
        magnitude = assembled(ulps >> excess, exponent + excess - held.precision, held)
        return copysign(clamp(magnitude, *span), unit)

    def slight(self, fmt: Format) -> Real:
        """In binary64: either sign, and any size from 1/16 down to below the format's precision."""
        scale = pow2((-4 - self.below(fmt.precision)).to(Kind.INT64))
        return self.signed_unit(fmt).to(BINARY64) * scale
