"""Operands at and near an op's landmarks. All is computed in binary64."""

import math

from cplxdiag.formats.floats import BINARY16, BINARY64
from cplxdiag.graph.functions import copysign, isfinite, larger, logb, where
from cplxdiag.graph.machine import lookup, pow2, rint
from cplxdiag.graph.nodes import Kind
from cplxdiag.graph.values import Complex, Real
from cplxdiag.inputs.ranges import Span
from cplxdiag.ops.landmarks import Landmarks
from cplxdiag.sweep.domain import OperandDomain
from cplxdiag.sweep.sampling.draws import Draws


def near_landmark(
    landmarks: Landmarks, operand: OperandDomain, draws: Draws, extreme: bool
) -> Complex:
    """Each landmark alike, and the axes as one more.

    Distances are of any size from 1/16 down to less than one float, or zero. If `extreme`, they go
    on down to the smallest subnormal, and periodic landmarks go out to where floats are 2 apart.
    """
    fmt, span = operand.fmt, operand.span.finite(operand.fmt)
    offset = Complex(_distance(operand, draws, extreme), _distance(operand, draws, extreme))
    unit = draws.signed_unit(fmt).to(BINARY64)
    farthest = min(max(1 / fmt.u if extreme else 16, 16 * span.low), span.high)
    nearest = min(max(span.low, 0.5), farthest)
    position = draws.log_uniform(Span(nearest, farthest), fmt).to(BINARY64)
    coin = draws.below(2) == 0

    on_axis = Complex(position * unit, offset.im)
    places = [where(coin, on_axis, _swapped(on_axis))]
    places += [offset.like(point) + offset for point in landmarks.points]
    # The rational parametrisation of a half circle, on either side.
    direction = Complex(copysign(1 - unit * unit, position), 2 * unit).over(1 + unit * unit)
    places += [
        direction.like(centre) + direction.times(radius * (1 + offset.re))
        for centre, radius in landmarks.circles
    ]
    for curve in landmarks.curves:
        re, im = curve(unit)
        # Deep cancellation along a curve is left to the slow oracle, so it is kept rare.
        distance = where(draws.below(32) == 0, offset.re, draws.slight(BINARY16))
        places.append(Complex(re * (1 + distance), im))
    if period := abs(landmarks.period):
        multiple = rint(position / period) * period
        along = multiple + offset.re * larger(abs(multiple), 1)
        # At the multiple itself, or anywhere on the line across it.
        places += [
            _swapped(place) if landmarks.period.imag else place
            for place in (Complex(along, offset.im), Complex(along, unit))
        ]
    choice = draws.below(len(places))
    return Complex(lookup([z.re for z in places], choice), lookup([z.im for z in places], choice))


def _distance(operand: OperandDomain, draws: Draws, extreme: bool) -> Real:
    fmt, kind = operand.fmt, draws.below(4)
    distance = draws.slight(fmt)
    if extreme:
        tiny = draws.log_uniform(Span(fmt.smallest, fmt.u), fmt).to(BINARY64)
        distance = where(kind == 1, tiny, distance)
    return where(kind == 0, copysign(0, distance), distance)


def _swapped(z: Complex) -> Complex:
    return Complex(z.im, z.re)


def moderate_exponent(
    exponent: Complex, base: Complex, operand: OperandDomain, draws: Draws
) -> Complex:
    """Parts that would take the power out of range are drawn again, mostly small enough.

    One row in sixteen stays out of range. Of those, one in 128 keeps its size, since the phase of
    such a power takes the oracle a thousand bits.
    """
    # A bound on |log₂|base|| + |arg base| / ln 2, by which the exponent's parts are multiplied.
    growth = abs(logb(larger(abs(base.re), abs(base.im)))) + (1.5 + math.pi / math.log(2))
    limit, share = operand.fmt.emax / growth, draws.below(2048)

    def moderated(part: Real) -> Real:
        binades = draws.below(8).to(Kind.INT64)
        size = limit * pow2(where(share < 128, binades + 1, 0 - binades))
        new = size * draws.signed_unit(operand.fmt).to(BINARY64)
        fits = (abs(new) < abs(part)) & (abs(new) >= operand.span.low)
        return where((share != 0) & isfinite(part) & (abs(part) > limit) & fits, new, part)

    return Complex(moderated(exponent.re), moderated(exponent.im))
