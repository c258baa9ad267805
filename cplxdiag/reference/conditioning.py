"""Failures that are the problem's own: rounding its operands could change the result as much.

That happens where the whole result cancels, and where a huge exponent magnifies any rounding. The
test is a graph, so that sweeps, files and single cases all draw the line at the same place.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from cplxdiag.engines.protocol import Program
from cplxdiag.engines.selection import build
from cplxdiag.formats.arrays import Array, as_arrays
from cplxdiag.formats.floats import BINARY64
from cplxdiag.graph.functions import isfinite, isinf, isnan, larger, logb
from cplxdiag.graph.sinks import store
from cplxdiag.graph.values import Bool, Complex, Real, operand
from cplxdiag.ops.arithmetic import Arithmetic
from cplxdiag.ops.definition import Op
from cplxdiag.ops.scale import can_cancel
from cplxdiag.ops.setting import Setting
from cplxdiag.reference.sensitivity import sensitivity
from cplxdiag.reference.status import Status

if TYPE_CHECKING:
    from cplxdiag.reference.batch import ScoreArrays

# An error of up to this many u, times the op's scale, is small against that scale.
SMALL_ERROR = 16

# The names of inputs. They have spaces, which no operand's name can have.
_REFERENCE, _RESULT = "reference value", "computed value"


def can_be_ill_conditioned(op: Op) -> bool:
    if isinstance(op, Arithmetic) and op.is_expression:
        return can_cancel(op.expression)
    return bool(op.scale or _exponents(op))


def is_small_against_scale(
    setting: Setting, operands: Sequence[Complex], reference: Complex, got: Complex
) -> Bool:
    """Whether a failure is ill-conditioned, for an op that can be."""
    op, allowed = setting.op, SMALL_ERROR * setting.fmt.u
    sizes = dict(zip(op.operands, map(_size, operands), strict=True))
    wanted, came = reference.to(BINARY64), got.to(BINARY64)
    error = _size(Complex(came.re - wanted.re, came.im - wanted.im))
    both_finite = isfinite(wanted) & isfinite(came)
    if isinstance(op, Arithmetic):
        scale: Real = (
            op.scale(*sizes.values())
            if op.scale
            else sensitivity(op.expression, operands, setting.fmt)
        )
        return both_finite & isfinite(scale) & (error <= allowed * scale)

    # A power's condition number is |y|·(1 + |log x|), and |log x| is about the binades from 1.
    ((name, base),) = _exponents(op).items()
    binades = abs(logb(sizes[base] if isinstance(base, str) else sizes[name].like(base)))
    relative = allowed * sizes[name] * (binades + 2)
    # However large that is, it excuses only the phase: the modulus must be nearly right.
    alike = (_size(came) <= 4 * _size(wanted)) & (_size(wanted) <= 4 * _size(came))
    phase_is_lost = relative >= 2
    is_close = phase_is_lost | (error <= relative * _size(wanted))
    both_overflow = isinf(wanted) & isinf(came) & ~isnan(came)
    return (both_finite & alike & is_close) | (both_overflow & phase_is_lost)


def ill_conditioned_rows(
    setting: Setting,
    operands: Sequence[Array],
    scores: "ScoreArrays",
    reference: Array | None = None,
) -> Array:
    """Which rows are failures that are ill-conditioned. A known `reference` saves some work."""
    from cplxdiag.reference.batch import references

    found = scores.failed & can_be_ill_conditioned(setting.op)
    if found.any():
        failing = [z[found] for z in operands]
        wanted = references(setting, failing) if reference is None else reference[found]
        found[found] = _small(setting, *failing, wanted, scores.value[found])
    return found


def is_ill_conditioned(
    setting: Setting, operands: Sequence[complex], reference: complex, got: complex, status: Status
) -> bool:
    if not (status.is_failure and can_be_ill_conditioned(setting.op)):
        return False
    return bool(_small(setting, *as_arrays([*operands, reference, got], setting.fmt))[0])


def _small(setting: Setting, *columns: Array) -> Array:
    """For the operands, the references and the results."""
    inputs = dict(zip((*setting.op.operands, _REFERENCE, _RESULT), columns, strict=True))
    return np.asarray(_program(setting)(len(columns[0]), inputs)["small"])


def _exponents(op: Op) -> dict[str, float | str]:
    """The base of each operand that is an exponent."""
    return {name: marks.base for name, marks in op.landmarks.items() if marks.base is not None}


def _size(z: Complex) -> Real:
    """The larger part, which is within √2 of the modulus and never overflows."""
    return larger(*map(abs, z.to(BINARY64)))


@lru_cache
def _program(setting: Setting) -> Program:
    reference, got = (operand(name, setting.fmt) for name in (_REFERENCE, _RESULT))
    return build(
        (store("small", is_small_against_scale(setting, setting.operands, reference, got)),)
    )
