"""How far a result lies from the exact one, in ulps and in rel_u."""

from collections.abc import Sequence

from cplxdiag.formats.floats import Format
from cplxdiag.graph.functions import sqrt, where
from cplxdiag.graph.machine import BITS, Int, maximum, minimum, pow2, times_power_of_two
from cplxdiag.graph.values import Bool, Complex, Real
from cplxdiag.reference.fast.rounding import Target

# A part's share of rel_u is kept this far above where it stops mattering, and scaled up by as
# much. So no square is subnormal, which would cost a CPU tens of cycles.
_SLACK = 22
# An enormous error is measured this many binades down, so that a gap cannot overflow.
_HEADROOM = 4
# Beside an enormous error, a part this many binades below the other is nothing.
_NEGLIGIBLE = 200


class Distance:
    """Measures in the format `work`. What does not depend on the result is shared in the graph."""

    def __init__(self, targets: Sequence[Target], fmt: Format, work: Format) -> None:
        self._work = work
        self._parts = [
            (t.whole.to(work), t.offset.to(work), t.exponent.to(BITS[work])) for t in targets
        ]
        # `rel_u` holds for errors below this many ulps.
        binades = work.emax * 3 // 10
        self.range = 2.0**binades
        # The larger ulp is the unit in which the two parts are compared.
        self._unit = maximum(self._parts[0][2], self._parts[1][2])
        self._shares = [
            pow2(maximum(exponent - self._unit + _SLACK, -binades), work)
            for _, _, exponent in self._parts
        ]
        sizes = [whole + offset for whole, offset, _ in self._parts]
        # A smaller result is subnormal, and the smallest normal number is this many of its ulps.
        least_size = 2.0 ** (fmt.precision - 1 + _SLACK)
        self._gain = (1 / fmt.u) / maximum(self._modulus(sizes), least_size)

    def ulps(self, got: Complex) -> list[Real]:
        return [
            abs(self._in_units(part, exponent) - whole - offset)
            for part, (whole, offset, exponent) in zip(got.to(self._work), self._parts, strict=True)
        ]

    def rel_u(self, ulps: Sequence[Real]) -> Real:
        return self._modulus(ulps) * self._gain

    def enormous_rel_u(self, got: Complex, counted: Sequence[Bool]) -> Real:
        """The same with no limit on the ulps. It saturates."""
        gaps, largest = [], self._work.largest
        for part, (whole, offset, exponent), kept in zip(
            got.to(self._work), self._parts, counted, strict=True
        ):
            scaled = self._in_units(part, self._unit + _HEADROOM)
            share = pow2(maximum(exponent - self._unit, -_NEGLIGIBLE) - _HEADROOM, self._work)
            gaps.append(where(kept, abs(scaled - whole * share - offset * share), 0))
        big, little = minimum(maximum(*gaps), largest), minimum(*gaps)
        ratio = where(little > 0, minimum(little / big, 1), 0)
        gain = self._gain * 2.0 ** (_SLACK + _HEADROOM)
        return minimum(big * sqrt(1 + ratio * ratio) * gain, largest)

    def _in_units(self, part: Real, exponent: Int) -> Real:
        """part / 2**exponent. Any unit too large for two factors makes the part negligible."""
        return times_power_of_two(part, 0 - minimum(exponent, -2 * self._work.emin))

    def _modulus(self, in_ulps: Sequence[Real]) -> Real:
        re, im = (size * share for size, share in zip(in_ulps, self._shares, strict=True))
        return sqrt(re * re + im * im)
