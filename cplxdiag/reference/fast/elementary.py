"""The fast reference of the other ops in complex64 and complex32: a wider hardware type.

It rests on NumPy's binary64 functions being within 2⁻⁴⁶ of each part, which is 128 ulp. Where
a part can cancel, a bound is carried along, and the row goes to the oracle if it is too wide.
"""

from collections.abc import Callable, Sequence
from decimal import Context
from functools import reduce
from operator import and_
from typing import NamedTuple

import numpy as np

from cplxdiag.formats.arrays import Array, joined
from cplxdiag.formats.floats import BINARY64, Format
from cplxdiag.graph.functions import call, isfinite, isnan, smaller
from cplxdiag.graph.machine import truth, two_sum
from cplxdiag.graph.values import Complex
from cplxdiag.reference.fast.reference import Reference
from cplxdiag.reference.fast.rounding import in_ulps, target
from cplxdiag.reference.fast.sums import Approximation

_ACCURACY = 2.0**-46
_HUGE = 2.0**900
# A generous bound on the relative error of a few long double steps, whatever that type is here.
_LONG_ERROR = 4 * float(np.finfo(np.longdouble).eps)


def elementary_reference(op: str, operands: Sequence[Complex], fmt: Format) -> Reference:
    parts = [part.to(BINARY64) for z in operands for part in z]
    undecided = ~reduce(and_, map(isfinite, parts))
    doubt = _ACCURACY / fmt.u
    if fmt is BINARY64:  # no hardware type is wide enough, so every row is for the oracle
        values, undecided = parts[:2], truth(True)
    else:
        values = call(Wide(op), parts, 2)
    targets, ulp_in_doubt = [], []
    for value in values:
        rough = in_ulps(Approximation(smaller(abs(value), _HUGE)), fmt)
        targets.append(target(rough, value, fmt))
        undecided |= isnan(value) | rough.near_tie(doubt) & (abs(value) < 2 * fmt.largest)
        # A zero may be an underflow of the wider type.
        ulp_in_doubt.append(rough.near_power_of_two(fmt, doubt) | (value == 0))
    re, im = targets
    rounded = Complex(re.rounded, im.rounded)
    return Reference(
        re, im, rounded, undecided=undecided, ulp_in_doubt=(ulp_in_doubt[0], ulp_in_doubt[1])
    )


class Wide(NamedTuple):
    """An op on binary64 arrays of narrower values. A part that is in doubt is NaN."""

    op: str

    def __call__(self, *parts: Array) -> tuple[Array, Array]:
        operands = [joined(re, im) for re, im in zip(parts[::2], parts[1::2], strict=True)]
        result = _WIDE[self.op](*operands).astype(np.complex128, copy=False)
        return result.real, result.imag


def _within(value: Array, bound: Array) -> Array:
    return np.where(bound <= _ACCURACY / 2 * np.abs(value), value, np.nan)


def _log_of_shifted(z: Array, shift: int) -> Array:
    """log(z + shift), with |z + shift|² − 1 summed from exact products."""
    a, b = z.real, z.imag
    head, first_error = two_sum(2 * a if shift else -1, a * a)
    total, second_error = two_sum(head, b * b)
    excess = total + (first_error + second_error)
    shifted = a + 1 if shift else a
    re = np.where(np.abs(excess) < 0.5, np.log1p(excess) / 2, np.log(np.hypot(shifted, b)))
    return joined(np.where(np.isinf(re), np.nan, re), np.arctan2(b, shifted))


def _scaled(z: Array, factor: float) -> Array:
    return joined(z.real * factor, z.imag * factor)


def _direction(z: Array) -> Array:
    """A part is under 1 unless the other is zero. Making that show spares the oracle."""
    modulus = np.abs(z)
    limit = np.where((z.real == 0) | (z.imag == 0), 1, 1 - 2 * _ACCURACY)
    return joined(*(np.clip(part / modulus, -limit, limit) for part in (z.real, z.imag)))


def _inverse_root(z: Array) -> Array:
    root, modulus = np.sqrt(z), np.abs(z)
    return joined(root.real / modulus, -root.imag / modulus)


def _polar(log_size: Array, error: Array, cosine: Array, sine: Array) -> Array:
    """exp(log_size)·(cosine + i·sine), for a logarithm known to within this error."""
    # Far beyond the range, the size needs no digits.
    known = (error <= _ACCURACY / 4) | (np.abs(log_size) - error > 800)
    size = np.where(known, np.exp(log_size), np.nan)
    return joined(size * cosine, np.where(sine == 0, sine, size * sine))


def _exp2(z: Array) -> Array:
    """The angle b·ln 2 is taken as an exact product and a small rest."""
    bits = np.finfo(np.longdouble).nmant - 24
    ln2 = Context(prec=60).ln(2)
    head = np.ldexp(np.longdouble(int(ln2 * 2**bits)), -bits)
    tail = np.longdouble(str(Context(prec=60).fma(ln2, 2**bits, -int(ln2 * 2**bits)))) / 2**bits
    a, b = z.real.astype(np.longdouble), z.imag.astype(np.longdouble)
    angle, rest = b * head, b * tail
    (c, s), (rest_c, rest_s) = ((np.cos(part), np.sin(part)) for part in (angle, rest))
    cosine = _within(c * rest_c - s * rest_s, _LONG_ERROR * (np.abs(c) + np.abs(rest)))
    sine = _within(s * rest_c + c * rest_s, _LONG_ERROR * (np.abs(s) + np.abs(rest)))
    return _polar(a * (head + tail), _LONG_ERROR * np.abs(a), cosine, sine)


def _pow(x: Array, y: Array) -> Array:
    a, b, c, d = (part.astype(np.longdouble) for part in (x.real, x.imag, y.real, y.imag))
    size, angle = np.log(np.hypot(a, b)), np.arctan2(b, a)
    size_error, angle_error = _LONG_ERROR * (np.abs(size) + 1), _LONG_ERROR * np.abs(angle)
    re_error = np.abs(c) * size_error + np.abs(d) * angle_error
    im_error = np.abs(d) * size_error + np.abs(c) * angle_error
    cosine, sine = (_within(wave(d * size + c * angle), im_error) for wave in (np.cos, np.sin))
    return _polar(c * size - d * angle, re_error, cosine, sine)


def _expm1(z: Array) -> Array:
    a, b = z.real.astype(np.longdouble), z.imag.astype(np.longdouble)
    grown, turned = np.expm1(a) * np.cos(b), 2 * np.sin(b / 2) ** 2
    re = _within(grown - turned, _LONG_ERROR * (np.abs(grown) + turned))
    return joined(re, np.where(b == 0, b, np.exp(a) * np.sin(b)))


_WIDE: dict[str, Callable[..., Array]] = {
    "abs": np.abs,
    "angle": np.angle,
    "sgn": _direction,
    "sqrt": np.sqrt,
    "rsqrt": _inverse_root,
    "log": lambda z: _log_of_shifted(z, 0),
    "log2": lambda z: _scaled(_log_of_shifted(z, 0), 1 / np.log(2)),
    "log10": lambda z: _scaled(_log_of_shifted(z, 0), 1 / np.log(10)),
    "log1p": lambda z: _log_of_shifted(z, 1),
    "exp": np.exp,
    "exp2": _exp2,
    "expm1": _expm1,
    "pow": _pow,
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "sinh": np.sinh,
    "cosh": np.cosh,
    "tanh": np.tanh,
    "asin": np.arcsin,
    "asinh": np.arcsinh,
    "acosh": np.arccosh,
    "sigmoid": lambda z: np.full_like(z, np.nan),
    "acos": np.arccos,
    "atan": lambda z: np.where(z * z == -1, np.nan, np.arctan(z)),
    "atanh": lambda z: np.where(z * z == 1, np.nan, np.arctanh(z)),
}
