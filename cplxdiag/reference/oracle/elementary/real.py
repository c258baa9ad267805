"""Real transcendental functions of balls. This is the only module that calls mpmath."""

from collections.abc import Callable
from functools import lru_cache
from threading import Lock

from mpmath import libmp

from cplxdiag.reference.oracle.elementary.ball import Ball, Undecided

_RawFloat = tuple[int, int, int, int]  # sign, significand, exponent, length of the significand

# mpmath aims at one ulp but proves nothing, so it is trusted for less.
_MPMATH_ULPS = 16
# mpmath stores a cached constant and its precision in two steps, which threads could split.
_MPMATH_LOCK = Lock()


def pi(bits: int) -> Ball:
    return _constant(libmp.mpf_pi, bits)


def ln2(bits: int) -> Ball:
    return _constant(libmp.mpf_ln2, bits)


@lru_cache(maxsize=64)
def ln10(bits: int) -> Ball:
    return log(Ball.of(10, bits))


def times_ln2(x: Ball) -> Ball:
    """x·ln 2, with `bits` bits after the binary point however large x is."""
    return x * ln2(x.bits + max(x.magnitude, 0))


def exp(x: Ball) -> Ball:
    """e**x, with enough digits that e**x - 1 is accurate too."""
    if x.is_zero:
        return x + 1
    _require_narrow(x)
    magnitude = x.magnitude
    if magnitude < -x.bits:
        return 1 + _to_first_order(x)
    if magnitude > 16:
        # Left to mpmath, a huge integer would be done by repeated squaring.
        long_x = Ball(x.mid, x.rad, x.exp, x.bits + magnitude)
        twos = (long_x / ln2(long_x.bits)).nearest_integer()
        return exp(x - times_ln2(Ball(twos, 0, 0, x.bits))).scaled(twos)
    power = _at_centre(libmp.mpf_exp, x, x.bits - min(magnitude, 0))
    return power + power * x.error.scaled(1) if x.rad else power


def exp2(x: Ball) -> Ball:
    twos = x.nearest_integer()
    return exp(times_ln2(x - twos)).scaled(twos)


def log(x: Ball) -> Ball:
    """ln x, accurate near x = 1 as well."""
    offset = x - 1
    if offset.is_zero:
        return offset
    magnitude = offset.magnitude
    if magnitude < -x.bits:
        return _to_first_order(offset)
    # Besides being slow on a long argument, mpmath 1.3 mistakes 1/4 + tiny for 1 + tiny.
    x = x.shortened(x.bits - min(magnitude, 0))
    if x.mid <= x.rad:
        raise Undecided
    spread = x.error / x
    return _at_centre(libmp.mpf_log, x, x.bits) + spread


def cos_sin(x: Ball) -> tuple[Ball, Ball]:
    """cos x and sin x, with enough digits that 1 - cos x is accurate too."""
    if x.is_zero:
        return x + 1, x
    _require_narrow(x)
    with _MPMATH_LOCK:
        raw_cos, raw_sin = libmp.mpf_cos_sin(_centre(x), x.bits, "n")
    cos, sin = _ball(raw_cos, x.bits, x.bits), _ball(raw_sin, x.bits, x.bits)
    if x.rad:
        cos, sin = cos + x.error, sin + x.error
    if x.magnitude < -4:
        cos = 1 - sin * sin / (1 + cos)
    return cos, sin


def cosh_sinh(x: Ball) -> tuple[Ball, Ball]:
    """cosh x and sinh x for x >= 0, with enough digits that cosh x - 1 is accurate too."""
    power = exp(x)
    growth = power - 1
    half_decay = (growth / power).scaled(-1)
    return 1 + growth * half_decay, growth.scaled(-1) + half_decay


def asinh(x: Ball) -> Ball:
    """asinh x for x >= 0."""
    square = x * x
    return log(1 + (x + square / (1 + (1 + square).sqrt())))


def split_angle(y: Ball, x: Ball) -> tuple[int, Ball]:
    """atan2(y, x) for y >= 0, as a number of right angles and a rest in radians."""
    if y.is_zero or (not x.is_zero and y.magnitude <= x.magnitude):
        return (2 if x.sign < 0 else 0), y if y.is_zero else _atan(y / x)
    return 1, -_atan(x / y)


def atan2(y: Ball, x: Ball) -> Ball:
    """atan2(y, x) for y >= 0."""
    right_angles, rest = split_angle(y, x)
    return rest + eighth_turns(2 * right_angles, y.bits) if right_angles else rest


def eighth_turns(count: int, bits: int) -> Ball:
    """count·π/4."""
    return Ball(count, 0, -2, bits) * pi(bits)


def _atan(x: Ball) -> Ball:
    return _at_centre(libmp.mpf_atan, x, x.bits) + x.error


def _to_first_order(x: Ball) -> Ball:
    """x ± x², which holds both e**x - 1 and ln(1 + x) for a small x."""
    return x + Ball(0, 1, 2 * x.magnitude, x.bits)


def _require_narrow(x: Ball) -> None:
    if x.rad and x.rad.bit_length() + x.exp > -2:
        raise Undecided


@lru_cache(maxsize=4096)
def _constant(function: Callable[[int, str], _RawFloat], bits: int) -> Ball:
    with _MPMATH_LOCK:
        return _ball(function(bits, "n"), bits, bits)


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
