"""Real functions of balls. This is the only module that calls mpmath."""

from collections.abc import Callable
from functools import lru_cache
from threading import Lock

from mpmath import libmp

from cplxdiag.ops.functions.reals import Reals
from cplxdiag.reference.oracle.ball import Ball, Undecided, trailing_zeros
from cplxdiag.reference.oracle.rational_power import rational_power

_RawFloat = tuple[int, int, int, int]  # sign, significand, exponent, length of the significand

# mpmath aims at one ulp but proves nothing, so it is trusted for less.
_MPMATH_ULPS = 16
# mpmath stores a cached constant and its precision in two steps, which threads could split.
_MPMATH_LOCK = Lock()


class Balls(Reals[Ball]):
    """The oracle's `Reals`, at a working precision of `bits`.

    At a small argument, each function keeps that many bits of its distance from its first term.
    """

    def __init__(self, bits: int) -> None:
        self.bits = bits

    @property
    def pi(self) -> Ball:
        return _pi(self.bits)

    def ln(self, base: int) -> Ball:
        return _ln(base, self.bits)

    def constant(self, value: float) -> Ball:
        return Ball.of(value, self.bits)

    def where(self, condition: bool, then: Ball | float, otherwise: Ball | float) -> Ball:
        chosen = then if condition else otherwise
        return chosen if isinstance(chosen, Ball) else self.constant(chosen)

    def whole_and_fraction(self, x: Ball) -> tuple[int, Ball]:
        whole = x.nearest_integer()
        return whole, x - whole

    def rational_power(self, a: Ball, b: Ball, c: Ball, d: Ball) -> tuple[Ball, Ball] | None:
        return rational_power(self, a, b, c) if d.is_zero else None

    def exp(self, x: Ball) -> Ball:
        if _is_tiny(x):
            return 1 + self.expm1(x)
        _require_narrow(x)
        if x.magnitude > 16:
            # Left to mpmath, a huge integer would be done by repeated squaring.
            ln2 = _ln(2, self.bits + x.magnitude)
            twos = (Ball(x.mid, x.rad, x.exp, ln2.bits) / ln2).nearest_integer()
            return self.exp(x - self.constant(twos) * ln2).scaled(twos)
        power = _at_centre(libmp.mpf_exp, x, _precision(x, 3))
        return power + power * x.error.scaled(1) if x.rad else power

    def expm1(self, x: Ball) -> Ball:
        return x * _one_plus(x, 2) if _is_tiny(x) else self.exp(x) - 1

    def log(self, x: Ball, x_minus_one: Ball, base: int | None = None) -> Ball:
        if base:
            power = _whole_logarithm(x, base)
            if power is not None:
                return self.constant(power)
            return self.log(x, x_minus_one) / self.ln(base)
        if _is_tiny(x_minus_one):
            return x_minus_one * _one_plus(x_minus_one, -2)
        precision = _precision(x_minus_one, 2)
        # Besides being slow on a long argument, mpmath 1.3 mistakes 1/4 + tiny for 1 + tiny.
        x = x.shortened(precision - min(x_minus_one.magnitude, 0))
        if x.mid <= x.rad:
            raise Undecided
        return _at_centre(libmp.mpf_log, x, precision) + x.error / x

    def cos_sin(self, x: Ball, base: int | None = None) -> tuple[Ball, Ball]:
        if base:
            x *= _ln(base, self.bits + max(x.magnitude, 0))
        if _is_tiny(x):
            return _one_plus(x * x, -2), x * _one_plus(x * x, -6)
        _require_narrow(x)
        precision = _precision(x, 2)
        with _MPMATH_LOCK:
            raw = libmp.mpf_cos_sin(_centre(x), precision, "n")
        cos, sin = (_ball(part, precision, self.bits) + x.error for part in raw)
        return cos, sin

    def cosh_sinh(self, x: Ball) -> tuple[Ball, Ball]:
        if _is_tiny(x):
            return _one_plus(x * x, 2), x * _one_plus(x * x, 6)
        power = self.exp(x)
        growth = power - 1
        half_decay = (growth / power).scaled(-1)
        return 1 + growth * half_decay, growth.scaled(-1) + half_decay

    def asinh(self, x: Ball) -> Ball:
        square = x * x
        if _is_tiny(x):
            return x * _one_plus(square, -6)
        excess = x + square / (1 + (1 + square).sqrt())
        return self.log(1 + excess, excess)

    def atan(self, x: Ball) -> Ball:
        if _is_tiny(x):
            return x * _one_plus(x * x, -3)
        return _at_centre(libmp.mpf_atan, x, _precision(x, 2)) + x.error


def _is_tiny(x: Ball) -> bool:
    return x.is_zero or x.magnitude < -x.bits


def _one_plus(tiny: Ball, divisor: int) -> Ball:
    """Holds any series 1 + tiny/divisor + ... whose further terms shrink by a factor of `tiny`."""
    further_terms = Ball(1 << tiny.bits, 1, -tiny.bits, tiny.bits)
    return 1 + tiny * further_terms / Ball.of(divisor, tiny.bits)


def _precision(x: Ball, order: int) -> int:
    """Enough for the working precision of a term that is smaller by x**order."""
    return x.bits - order * min(x.magnitude, 0)


def _whole_logarithm(x: Ball, base: int) -> int | None:
    """The k for which x is exactly base**k, where the base is twice an odd number."""
    zeros = trailing_zeros(x.mid)
    twos = x.exp + zeros
    is_power = not x.rad and (base == 2 or twos >= 0) and x.mid >> zeros == (base // 2) ** abs(twos)
    return twos if is_power else None


def _require_narrow(x: Ball) -> None:
    if x.rad and x.rad.bit_length() + x.exp > -2:
        raise Undecided


@lru_cache(maxsize=64)
def _pi(bits: int) -> Ball:
    with _MPMATH_LOCK:
        return _ball(libmp.mpf_pi(bits, "n"), bits, bits)


@lru_cache(maxsize=4096)
def _ln(base: int, bits: int) -> Ball:
    return _at_centre(libmp.mpf_log, Ball.of(base, bits), bits)


def _at_centre(function: Callable[..., _RawFloat], x: Ball, precision: int) -> Ball:
    with _MPMATH_LOCK:
        return _ball(function(_centre(x), precision, "n"), precision, x.bits)


def _centre(x: Ball) -> _RawFloat:
    raw: _RawFloat = libmp.from_man_exp(x.mid, x.exp)
    return raw


def _ball(raw: _RawFloat, precision: int, bits: int) -> Ball:
    negative, significand, exponent, length = raw
    if not significand:
        return Ball(0, 0, 0, bits)
    padding = precision - int(length)
    mid = int(significand) << padding
    return Ball(-mid if negative else mid, _MPMATH_ULPS, int(exponent) - padding, bits)
