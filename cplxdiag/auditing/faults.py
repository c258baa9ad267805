"""What is wrong with each case, if anything, and how much that matters."""

import math
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from cplxdiag.auditing.cases import ordinary_span
from cplxdiag.auditing.subject import Measured
from cplxdiag.auditing.zero_signs import wrong_zero_signs
from cplxdiag.formats.arrays import Array, parts
from cplxdiag.formats.digits import hex_text
from cplxdiag.ops.functions.definition import Function
from cplxdiag.ops.setting import Setting
from cplxdiag.reference.conditioning import ill_conditioned_rows
from cplxdiag.reference.status import Status

# On ordinary operands, a rel_u above this is a finding, though it is no failure.
IMPRECISE_ABOVE = 64


class Fault(IntEnum):
    """Most serious first. The most serious of an op is its verdict."""

    FAILS = 0  # on ordinary operands
    IMPRECISE = 1
    NEIGHBOURS = 2
    EXTREMES = 3
    SPECIALS = 4
    SIGNS = 5
    POSITION = 6
    C11 = 7
    OK = 8

    @property
    def label(self) -> str:
        return self.name.lower()


FAILURES = (Fault.FAILS, Fault.EXTREMES, Fault.SPECIALS)


class Judged(NamedTuple):
    """An array for each field, with an element for each case."""

    fault: Array
    # The rel_u that is the library's own doing. It is 0 where conditioning explains the error.
    error: Array
    ordinary: Array
    ill_conditioned: Array

    @property
    def failed(self) -> Array:
        return np.isin(self.fault, FAILURES)


def judged(
    setting: Setting, operands: Sequence[Array], measured: Measured, unit_rows: int = 0
) -> Judged:
    """The first `unit_rows` are rarely ill-conditioned, so their errors count unless they fail."""
    scores = measured.scores
    inexact = scores.status >= Status.INEXACT
    inexact[:unit_rows] = scores.failed[:unit_rows]
    as_failures = scores._replace(status=np.where(inexact, Status.INACCURATE, Status.CORRECT))
    excused = ill_conditioned_rows(setting, operands, as_failures, measured.references)
    error = np.where(excused | np.isnan(scores.rel_u), 0, scores.rel_u)

    ordinary, special = _regions(setting, operands, measured.references)
    failed = scores.failed & ~excused
    conditions = {
        Fault.C11: _has_older_value(setting, operands[0], scores.value, failed & special),
        Fault.FAILS: failed & ordinary,
        Fault.SPECIALS: failed & special,
        Fault.EXTREMES: failed,
        Fault.IMPRECISE: ordinary & (error > IMPRECISE_ABOVE),
        Fault.SIGNS: wrong_zero_signs(setting, operands, measured),
    }
    fault = np.select(list(conditions.values()), list(conditions), Fault.OK)
    return Judged(fault, error, ordinary, scores.failed & excused)


def _regions(setting: Setting, operands: Sequence[Array], references: Array) -> tuple[Array, Array]:
    """Which cases are ordinary, and which special. The rest are at the ends of the range."""
    fmt, (low, high) = setting.fmt, ordinary_span(setting.fmt)
    sizes = abs(parts(np.stack(operands, axis=1))).reshape(len(references), -1)
    moderate = ((sizes == 0) | ((low <= sizes) & (sizes <= high))).all(axis=1)
    result = np.maximum(abs(references.real), abs(references.imag))
    too_small = (result > 0) & (result < math.sqrt(fmt.smallest_normal))
    ordinary = moderate & (result <= math.sqrt(fmt.largest)) & ~too_small

    # Poles are at zero, or at ±1 or ±i.
    at_pole = (operands[-1] == 0) | np.isin(sizes, (0, 1)).all(axis=1)
    return ordinary, ~np.isfinite(sizes).all(axis=1) | (at_pole & ~np.isfinite(references))


def _has_older_value(setting: Setting, operands: Array, values: Array, among: Array) -> Array:
    op, found = setting.op, np.zeros(len(values), bool)
    if isinstance(op, Function) and op.older_values:
        for row in np.flatnonzero(among):
            older = op.older_value(complex(operands[row]))
            found[row] = bool(older and hex_text(older.value) == hex_text(complex(values[row])))
    return found
