"""An exactly rounded fused multiply-add on NumPy arrays, which have none."""

from typing import Any

import numpy as np

from cplxdiag.formats.arrays import Array
from cplxdiag.formats.floats import BINARY32, BINARY64
from cplxdiag.graph.machine import two_sum

# Beyond this many binades, the smaller of the product and the addend can only break a tie.
_FAR = 200
# Above this, the last bit of a product's error, 106 bits down, is not lost to underflow.
_SAFE_PRODUCT = 2.0**-900


def fma(a: Any, b: Any, c: Any) -> Array:
    a, b, c = np.broadcast_arrays(np.atleast_1d(a), b, c)
    return _fma32(a, b, c) if a.dtype == np.float32 else _fma64(a, b, c)


def product_error(a: Any, b: Any) -> Any:
    """a·b minus its rounded value, exactly (Dekker), for binary64 well inside its range."""
    (a_high, a_low), (b_high, b_low) = _halves(a), _halves(b)
    return (a_high * b_high - a * b) + a_high * b_low + a_low * b_high + a_low * b_low


def _halves(value: Any) -> tuple[Any, Any]:
    """Veltkamp's split, into two floats of 26 bits each."""
    spread = value * (2.0**27 + 1)
    high = spread - (spread - value)
    return high, value - high


def _fma32(a: Array, b: Array, c: Array) -> Array:
    product = a.astype(np.float64)
    product *= b
    total: Array = product + c
    # Rounding twice can only go wrong if the first lands on a binary32 midpoint. That has at most
    # one bit more than binary32, so all its lower bits are zero.
    below_a_midpoint = (1 << BINARY64.precision - BINARY32.precision - 1) - 1
    risky = np.flatnonzero(total.view(np.int64) & below_a_midpoint == 0)
    if risky.size:
        total[risky] = _sum_to_odd(product[risky], c[risky].astype(np.float64))
    return total.astype(np.float32)


def _fma64(a: Array, b: Array, c: Array) -> Array:
    result: Array = np.add(*_split_fma(a, b, c))
    # Overflow anywhere inside leaves an infinity or NaN; underflow needs a tiny product.
    unsafe = np.flatnonzero(~(np.isfinite(result) & (np.abs(a * b) > _SAFE_PRODUCT)))
    if unsafe.size:
        result[unsafe] = _fma64_scaled(a[unsafe], b[unsafe], c[unsafe])
    return result


def _split_fma(a: Array, b: Array, c: Array) -> tuple[Array, Array]:
    """Two floats whose sum rounds as a·b + c does (Boldo and Melquiond, 2008)."""
    head, tail = two_sum(a * b, c)
    return head, _sum_to_odd(tail, product_error(a, b))


def _fma64_scaled(a: Array, b: Array, c: Array) -> Array:
    """The same over the whole range: work on the significands, and scale at the end."""
    (a_sig, a_exp), (b_sig, b_exp), (c_sig, c_exp) = np.frexp(a), np.frexp(b), np.frexp(c)
    exponent = a_exp + b_exp
    gap = c_exp - exponent
    addend = np.ldexp(c_sig, np.clip(gap, -_FAR, _FAR))
    total, error = two_sum(*_split_fma(a_sig, b_sig, addend))
    result = np.ldexp(total, exponent)

    # A subnormal result has now been rounded twice. That errs only if `total` lay halfway between
    # two subnormals, while the exact sum lay beyond it, away from the one that was chosen.
    lost = total - np.ldexp(result, -exponent)
    was_halfway = np.abs(lost) == np.ldexp(0.5, BINARY64.etiny - exponent)
    lay_beyond = np.sign(lost) * np.sign(error) > 0
    other_neighbour = np.copysign(result + np.sign(lost) * BINARY64.smallest, total)
    result = np.where(was_halfway & lay_beyond, other_neighbour, result)

    product_is_lost = (gap > _FAR) & (c != 0) | ~np.isfinite(c)
    product_is_exact = (a == 0) | (b == 0) | ~np.isfinite(a_sig * b_sig)
    return np.where(product_is_exact, a * b + c, np.where(product_is_lost, c, result))


def _sum_to_odd(a: Array, b: Array) -> Array:
    """a + b, with the last bit set if it is inexact, so that a later rounding sees that."""
    total, error = two_sum(a, b)
    inexact = np.abs(error) > 0
    rounded_away_from_zero = inexact & (np.signbit(error) != np.signbit(total))
    truncated = total.view(np.int64) - rounded_away_from_zero  # the next float towards zero
    odd: Array = truncated | inexact
    return odd.view(np.float64)
