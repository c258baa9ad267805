"""Results that lost precision on their way into a file, and would be blamed for it.

Wrong results are often short too, as 0 and 1 are. So a file is refused only if its results are
all coarser than the dtype, and some of them are off by no more than that coarseness explains.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cplxdiag.errors import InputError
from cplxdiag.formats.arrays import Array, parts
from cplxdiag.formats.floats import BINARY32, BINARY64, Format
from cplxdiag.inputs.literals import Numeral, read_literal
from cplxdiag.inputs.tables.rows import Rows
from cplxdiag.ops.setting import Setting
from cplxdiag.reference.batch import references

_SAMPLED_ROWS = 256
# An error of up to so many ulps needs no explanation.
_ORDINARY_ERROR = 2
# Units of the last saved place that rounded operands may add to the error.
_OPERAND_ERROR = 32
# A printer writes at least so many digits. Shorter values were typed, or end in dropped zeros.
_FEWEST_DIGITS = 4
# Results that were saved in full end in so many zero digits in one file of a thousand.
_TELLING_DIGITS = 3


class _Sample(NamedTuple):
    """Rows from all over a file."""

    setting: Setting
    operands: list[Array]
    observed: Array  # a row of two parts for each

    def explained_by(self, last_places: Array, rounded_operands: bool) -> bool:
        """Whether rounding each part to its last place accounts for errors that were seen."""
        fmt = self.setting.fmt
        reference = parts(references(self.setting, self.operands)).astype(np.float64)
        ulps = _ulps(reference, fmt)
        ordinary = _ORDINARY_ERROR * _larger_part(ulps)
        allowed = last_places / 2
        if rounded_operands:
            allowed = _OPERAND_ERROR * _larger_part(last_places)
        error = np.abs(self.observed - reference)
        explained = (error > ordinary).any(axis=1) & (error <= allowed + ordinary).all(axis=1)
        coarse = explained[:, None] & (last_places >= 2 * ulps) & (reference != 0)
        return bool(np.log10(last_places / ulps)[coarse].sum() >= _TELLING_DIGITS)

    @property
    def has_typed_operands(self) -> bool:
        """Whether they are all so short that no printer can have rounded them."""
        values = np.concatenate([parts(z).ravel() for z in self.operands])
        short = [float(f"{value:.{_FEWEST_DIGITS - 1}g}") for value in values.tolist()]
        return np.array_equal(np.array(short, values.dtype), values, equal_nan=True)


@np.errstate(all="ignore")
def check_saved_in_full(setting: Setting, rows: Rows, dtype_given: bool) -> None:
    if rows.observed is None:
        return
    fmt = setting.fmt
    chosen = slice(None, None, math.ceil(len(rows.observed) / _SAMPLED_ROWS))
    observed = parts(rows.observed)[chosen].astype(np.float64)
    sample = _Sample(setting, [z[chosen].copy() for z in rows.operands], observed)
    numerals = _decimal_numerals([cell for cells in rows.observed_cells for cell in cells[chosen]])
    digits = max((numeral.digits for numeral in numerals), default=0)
    last_places = _last_places(numerals, max(digits, _FEWEST_DIGITS), observed)

    for narrow in (other for other in Format if other.precision < fmt.precision):
        # With fewer digits, any number would pass for a value of the narrow format.
        slack = last_places if digits >= _digits_needed(narrow) else np.zeros_like(observed)
        suspected = not dtype_given and _are_values_of(narrow, observed, slack)
        if suspected and sample.explained_by(_ulps(observed, narrow), rounded_operands=True):
            raise InputError(
                f"the observed results are {narrow.dtype} values, but the file is read as "
                f"{fmt.dtype}. Give --dtype {narrow.dtype}, or --dtype {fmt.dtype} to score "
                "them as they are."
            )
    coarse = np.any(last_places >= 2 * _ulps(observed, fmt))
    if coarse and sample.explained_by(last_places, not sample.has_typed_operands):
        raise InputError(_too_few_digits(digits, fmt, dtype_given))


def _ulps(values: Array, fmt: Format) -> Array:
    exponents = np.frexp(np.maximum(np.abs(values), fmt.smallest_normal))[1]
    ulps: Array = np.ldexp(1.0, exponents - fmt.precision)
    return ulps


def _larger_part(values: Array) -> Array:
    larger: Array = values.max(axis=1, keepdims=True)
    return larger


def _are_values_of(fmt: Format, values: Array, slack: Array) -> bool:
    """Whether the format holds them all, and some use over half its bits: 1 and 0.5 say nothing."""
    finite = np.isfinite(values)
    rounded = values[finite].astype(fmt.part_dtype).astype(np.float64)
    fits = np.abs(rounded - values[finite]) <= slack[finite]
    lower_bits = np.ldexp(np.frexp(rounded)[0], fmt.precision // 2) % 1
    return bool(fits.all() and lower_bits.any())


def _decimal_numerals(cells: Sequence[str]) -> list[Numeral]:
    """The parts that were written with digits; none if any is in hex, which loses nothing."""
    literals = [read_literal(cell) for cell in cells if cell]
    numerals = [numeral for literal in literals for numeral in (literal.re, literal.im)]
    if any(not numeral.digits and not isinstance(numeral.value, float) for numeral in numerals):
        return []
    return [numeral for numeral in numerals if numeral.last_place is not None]


def _last_places(numerals: Sequence[Numeral], digits: int, values: Array) -> Array:
    """For values that were printed to so many digits or else to a fixed place, as by %f."""
    if not numerals:
        return np.zeros_like(values)
    last_places: Array = 10 ** (np.floor(np.log10(np.abs(values))) - digits + 1)
    decimals = numerals[0].decimals
    fixed = decimals > 1 and all(numeral.last_place == -decimals for numeral in numerals)
    return np.maximum(last_places, 10.0**-decimals) if fixed else last_places


def _digits_needed(fmt: Format) -> int:
    return math.ceil(fmt.precision * math.log10(2)) + 1


def _too_few_digits(digits: int, fmt: Format, dtype_given: bool) -> str:
    needed = _digits_needed(fmt)
    message = (
        f"the observed results have too few digits to be scored as {fmt.dtype}, so their errors "
        f"would be those of printing. Save them with {needed} significant digits (%.{needed - 1}e)"
        ", or in a .npz file."
    )
    if fmt is BINARY64 and not dtype_given and 6 <= digits <= _digits_needed(BINARY32):
        message += f" They have at most {digits}: if they are complex64, give --dtype complex64."
    return message
