"""Results, references and errors for scalars or arrays that broadcast."""

import math
import warnings
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, Unpack

import numpy as np
from numpy.typing import ArrayLike

from cplxdiag.api.options import (
    Code,
    FormulaModes,
    Modes,
    Options,
    check_keywords,
    dtype_choosers,
    models_from,
    named_format,
    own_backends,
    setting_from,
    unused_mode_notes,
    with_defaults,
)
from cplxdiag.backends.models import Model
from cplxdiag.backends.registry import BACKENDS, backend_named, choose, usable
from cplxdiag.diagnose.results import emulated
from cplxdiag.errors import InputError
from cplxdiag.formats.arrays import Array
from cplxdiag.formats.environment import default_environment
from cplxdiag.formats.floats import BINARY64
from cplxdiag.inputs.arrays import rounded_array, typed_format
from cplxdiag.ops.registry import op_named
from cplxdiag.ops.setting import Setting
from cplxdiag.reference import batch

__all__ = ["correctly_rounded", "emulate", "ulp_error"]

# `emulate` takes the first of these that has the op, and failing that the first in the catalogue.
_PREFERRED_BACKENDS = ("default", "torch-scalar")
# A warning points at the user's line, which is outside the call and the decorator around it.
_CALLER = 4


class Elements(NamedTuple):
    """The elements of a call's arrays that no mask hides, in flat arrays."""

    setting: Setting
    shape: tuple[int, ...]
    operands: list[Array]
    # Empty if the call takes no results.
    observed: Array
    # Of the whole shape, if any of the arrays was a masked array.
    mask: Array | None

    def shaped(self, values: Array) -> Array:
        """A value for each element, in the shape and under the mask that were given."""
        if self.mask is None:
            return values.reshape(self.shape)
        whole = np.ma.masked_array(np.full(self.shape, np.nan, values.dtype), self.mask)
        whole.data[~self.mask] = values
        return whole

    def index_of(self, row: int) -> list[int]:
        place = row if self.mask is None else np.flatnonzero(~self.mask)[row]
        return [int(index) for index in np.unravel_index(place, self.shape)]


def elements(
    op: str, operands: Sequence[ArrayLike], modes: Modes, *observed: ArrayLike
) -> Elements:
    check_keywords(modes, Modes)
    if any(results is None for results in observed):
        raise InputError("observed must be the results to check, but it is None.")
    given = [*with_defaults(op_named(op), operands), *observed]
    choosers = dtype_choosers(op_named(op), operands, modes)
    fmt = named_format(modes.get("dtype")) or typed_format(choosers, *observed) or BINARY64
    setting = setting_from(op, modes, fmt)
    for note in unused_mode_notes(setting):
        warnings.warn(note, stacklevel=_CALLER)

    formats = [*setting.operand_formats.items(), ("observed", fmt)]
    arrays = [rounded_array(z, own, name) for z, (name, own) in zip(given, formats, strict=False)]
    shape = _common_shape(arrays, has_observed=bool(observed))
    masks = [np.ma.getmaskarray(z) for z in given if np.ma.isMaskedArray(z)]
    mask = np.any([np.broadcast_to(each, shape) for each in masks], axis=0) if masks else None
    whole = [z if z.shape == shape else np.broadcast_to(z, shape) for z in arrays]
    flat = [array.ravel() if mask is None else array[~mask] for array in whole]
    results = flat.pop() if observed else np.empty(0)
    return Elements(setting, shape, flat, results, mask)


def _common_shape(arrays: Sequence[Array], has_observed: bool) -> tuple[int, ...]:
    shapes = ", ".join(str(array.shape) for array in arrays)
    try:
        shape = np.broadcast_shapes(*(array.shape for array in arrays))
    except ValueError:
        raise InputError(f"the shapes {shapes} do not broadcast together.") from None
    is_outer_product = math.prod(shape) > max(array.size for array in arrays)
    if has_observed and arrays[-1].size > 1 and is_outer_product:
        raise InputError(
            f"the shapes {shapes} broadcast to {shape}, which pairs each result with the operands "
            "of others. Give observed the shape of the operation's result."
        )
    return shape


@default_environment()
def emulate(
    op: str, *operands: ArrayLike, backend: Code | None = None, **modes: Unpack[FormulaModes]
) -> Array:
    """One backend's results, bit for bit. `backend` is a name, or a formula of your own."""
    compiling: Options = {"target": modes.pop("target", None), "cflags": modes.pop("cflags", None)}
    given = elements(op, operands, modes)
    setting, complex_alpha = given.setting, given.setting.has_complex_alpha(given.operands)
    if backend is None or (isinstance(backend, str) and ":" not in backend):
        model = _catalogue_model(setting, backend, complex_alpha)
        own_backends(setting, compiling)  # refuses a target or flags, which nothing would use
    else:
        model = models_from(setting, compiling | {"formulas": [backend]}, (), complex_alpha)[-1]
    return given.shaped(emulated(setting, [model], given.operands)[0])


@lru_cache(maxsize=256)
def _catalogue_model(setting: Setting, name: str | None, complex_alpha: bool) -> Model:
    if name is None:
        ranked = [*map(backend_named, _PREFERRED_BACKENDS), *BACKENDS.values()]
        backends = usable(ranked, setting, complex_alpha)[:1]
    else:
        backends = [backend_named(name)]
    return choose(setting, [backend.name for backend in backends], (), complex_alpha)[-1]


@default_environment()
def correctly_rounded(op: str, *operands: ArrayLike, **modes: Unpack[Modes]) -> Array:
    """The exact results, each part rounded once. NaN where no standard defines the result."""
    given = elements(op, operands, modes)
    _warn_of_formula_modes(given.setting)
    return given.shaped(batch.references(given.setting, given.operands))


@default_environment()
def ulp_error(op: str, *operands: ArrayLike, observed: ArrayLike, **modes: Unpack[Modes]) -> Array:
    """The larger of each result's two errors in ulps. NaN where no standard defines the result."""
    given = elements(op, operands, modes, observed)
    _warn_of_formula_modes(given.setting)
    return given.shaped(batch.ulp_errors(given.setting, given.operands, given.observed))


def _warn_of_formula_modes(setting: Setting) -> None:
    for mode in ("ftz", "opmath"):
        if mode in setting.modes:
            note = f"{mode} is not used: it changes how a backend computes, never the reference."
            warnings.warn(note, stacklevel=_CALLER)
