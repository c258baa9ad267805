"""Results that lost precision on their way into a file, and would be blamed for it.

Wrong results are often short too, as 0 and 1 are. So a file is refused only if its results are
all coarser than the dtype, and some of them are off by no more than that coarseness explains.
"""

import math
from collections.abc import Sequence

import numpy as np

from cplxdiag.errors import InputError
from cplxdiag.formats.arrays import Array, parts
from cplxdiag.formats.floats import BINARY32, BINARY64, Format
from cplxdiag.inputs.literals import Numeral, read_literal
from cplxdiag.inputs.tables.rows import Rows
from cplxdiag.ops.setting import Setting
from cplxdiag.reference.batch import references

_SAMPLED_ROWS = 256
# An error of up to so many u needs no explanation.
_ORDINARY_ERROR = 4
# In units of the last place that was saved. The operands may have been cut short as well.
_EXPLAINED_ERROR = 8
# Fewer digits than this are taken to have had their trailing zeros dropped.
_FEWEST_DIGITS = 4
# Results that were saved in full end in so many zero digits in one file of a thousand.
_TELLING_DIGITS = 3


def check_saved_in_full(setting: Setting, rows: Rows, dtype_given: bool) -> None:
    if rows.observed is None:
        return
    fmt = setting.fmt
    sample = np.arange(0, len(rows.observed), math.ceil(len(rows.observed) / _SAMPLED_ROWS))
    observed = rows.observed[sample].astype(np.complex128)

    def explained_by(last_place: Array) -> bool:
        reference = references(setting, [z[sample] for z in rows.operands])
        return _explains(last_place, observed, reference, fmt)

    with np.errstate(all="ignore"):
        size = np.abs(parts(observed)).max(axis=1)
        narrow = None if dtype_given else _narrowest_format(parts(rows.observed), fmt)
        if narrow and explained_by(np.maximum(size * 2 * narrow.u, narrow.smallest)):
            raise InputError(
                f"every observed result is a {narrow.dtype} value, but the file is read as "
                f"{fmt.dtype}. Give --dtype {narrow.dtype}, or --dtype {fmt.dtype} to score "
                "them as they are."
            )
        cells = [column[row] for column in rows.observed_cells for row in sample.tolist()]
        if numerals := _decimal_numerals(cells):
            digits = max(numeral.digits for numeral in numerals)
            last_place = _last_places(numerals, max(digits, _FEWEST_DIGITS), size)
            if np.any(last_place > 2 * fmt.u * size) and explained_by(last_place):
                raise InputError(_too_few_digits(digits, fmt, dtype_given))


def _explains(last_place: Array, observed: Array, reference: Array, fmt: Format) -> bool:
    """Whether rounding each row's larger part to this last place accounts for errors."""
    error = np.abs(parts(observed - reference)).max(axis=1)
    size = np.abs(parts(reference)).max(axis=1).astype(np.float64)
    ulp = np.maximum(2 * fmt.u * size, fmt.smallest)
    explained = (error > _ORDINARY_ERROR / 2 * ulp) & (error <= _EXPLAINED_ERROR * last_place)
    digits_lost = np.log10(last_place / ulp) * np.count_nonzero(parts(reference), axis=1)
    return bool(digits_lost[explained & (last_place >= 2 * ulp)].sum() >= _TELLING_DIGITS)


def _narrowest_format(values: Array, fmt: Format) -> Format | None:
    """A narrower format that holds every value, and whose precision some value makes use of."""
    finite = values[np.isfinite(values)]
    significands = np.frexp(finite)[0]
    for narrow in Format:
        if narrow.precision < fmt.precision and np.all(finite.astype(narrow.part_dtype) == finite):
            return narrow if np.any(np.ldexp(significands, narrow.precision // 2) % 1) else None
    return None


def _decimal_numerals(cells: Sequence[str]) -> list[Numeral]:
    """The parts that were written with digits; none if any is in hex, which loses nothing."""
    literals = [read_literal(cell) for cell in cells if cell]
    numerals = [numeral for literal in literals for numeral in (literal.re, literal.im)]
    if any(not numeral.digits and not isinstance(numeral.value, float) for numeral in numerals):
        return []
    return [numeral for numeral in numerals if numeral.last_place is not None]


def _last_places(numerals: Sequence[Numeral], digits: int, size: Array) -> Array:
    """For values of these sizes, printed to so many digits or else to a fixed place, as by %f."""
    last_places: Array = 10 ** (np.floor(np.log10(size)) - digits + 1)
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
