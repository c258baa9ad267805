"""Results, references and errors for scalars or arrays that broadcast."""

from collections.abc import Sequence
from typing import NamedTuple, Unpack

import numpy as np
from numpy.typing import ArrayLike

from cplxdiag.api.options import (
    Code,
    Modes,
    Options,
    check_keywords,
    models_from,
    named_format,
    setting_from,
    with_defaults,
)
from cplxdiag.backends.registry import backend_named
from cplxdiag.diagnose.results import emulated
from cplxdiag.errors import InputError
from cplxdiag.formats.arrays import Array
from cplxdiag.inputs.arrays import format_of_arrays, rounded_array
from cplxdiag.ops.registry import op_named
from cplxdiag.ops.setting import Setting
from cplxdiag.reference import batch

__all__ = ["correctly_rounded", "emulate", "ulp_error"]


class Flattened(NamedTuple):
    setting: Setting
    shape: tuple[int, ...]
    operands: list[Array]
    observed: Array | None


def flattened(
    op: str, operands: Sequence[ArrayLike], modes: Modes, observed: ArrayLike | None = None
) -> Flattened:
    check_keywords(modes, Modes)
    operands = with_defaults(op_named(op), operands)
    fmt = named_format(modes.get("dtype"))
    if not fmt:
        # Python scalars have no dtype of their own, so results that do have one decide.
        typed = [z for z in operands if type(z) not in (int, float, complex)]
        fmt = format_of_arrays(*(operands if typed or observed is None else [observed]))
    setting = setting_from(op, modes, fmt)
    formats = setting.operand_formats.items()
    arrays = [rounded_array(z, own, name) for z, (name, own) in zip(operands, formats, strict=True)]
    if observed is not None:
        arrays.append(rounded_array(observed, fmt, "observed"))
    try:
        shape = np.broadcast_shapes(*(array.shape for array in arrays))
    except ValueError:
        shapes = ", ".join(str(array.shape) for array in arrays)
        raise InputError(f"the shapes {shapes} do not broadcast together.") from None
    flat = [np.broadcast_to(array, shape).ravel() for array in arrays]
    return Flattened(setting, shape, flat[: len(operands)], None if observed is None else flat[-1])


def emulate(
    op: str, *operands: ArrayLike, backend: Code = "default", **modes: Unpack[Modes]
) -> Array:
    """One backend's results, bit for bit. `backend` is a name, or a formula of your own."""
    setting, shape, flat, _ = flattened(op, operands, modes)
    own = not isinstance(backend, str) or ":" in backend
    options: Options = (
        {"formulas": [backend]} if own else {"backends": backend_named(str(backend)).name}
    )
    model = models_from(setting, options, (), setting.has_complex_alpha(flat))[-1]
    return emulated(setting, [model], flat)[0].reshape(shape)


def correctly_rounded(op: str, *operands: ArrayLike, **modes: Unpack[Modes]) -> Array:
    """The exact results, each part rounded once. NaN where no standard defines the result."""
    setting, shape, flat, _ = flattened(op, operands, modes)
    return batch.references(setting, flat).reshape(shape)


def ulp_error(op: str, *operands: ArrayLike, observed: ArrayLike, **modes: Unpack[Modes]) -> Array:
    """The larger of each result's two errors in ulps. NaN where no standard defines the result."""
    setting, shape, flat, results = flattened(op, operands, modes, observed)
    assert results is not None
    return batch.ulp_errors(setting, flat, results).reshape(shape)
