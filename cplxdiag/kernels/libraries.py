"""NumPy's and PyTorch's own functions for an op, on NumPy arrays."""

from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np

from cplxdiag.errors import InputError
from cplxdiag.formats.arrays import Array, same_bits
from cplxdiag.formats.floats import BINARY16
from cplxdiag.ops.arithmetic import Arithmetic
from cplxdiag.ops.evaluation import evaluated
from cplxdiag.ops.setting import Setting

Function = Callable[..., Any]


def numpy_function(setting: Setting) -> tuple[Function, str]:
    """The function, and the words that describe it."""
    if setting.fmt is BINARY16:
        raise InputError("NumPy has no complex32.")
    operation = _operation(np, "NumPy", setting)

    def with_alpha(x: Array, y: Array, alpha: Array) -> Any:
        return operation(x, np.where(alpha == 1, y, alpha * y))

    about = f"NumPy {np.__version__} on this machine"
    return with_alpha if setting.op.multiplier else operation, about


def torch_function(setting: Setting, device: str) -> tuple[Function, str]:
    """The function, and the words that describe it."""
    try:
        torch = import_module("torch")
    except (ImportError, OSError) as error:
        raise InputError(f"--live torch needs PyTorch, which cannot be imported: {error}") from None
    op = setting.op
    dtype, operation = getattr(torch, setting.fmt.dtype), _operation(torch, "PyTorch", setting)

    def apply(*operands: Array, **scalar: complex) -> Any:
        try:
            tensors = [torch.from_numpy(z).to(dtype).to(device) for z in operands]
            result = operation(*tensors, **scalar).resolve_conj().resolve_neg().cpu()
        except (RuntimeError, AssertionError, TypeError, ImportError) as error:
            reason = str(error).partition("\n")[0]
            where = f"{setting.fmt.dtype} on {device}"
            raise InputError(f"PyTorch cannot run {op.name} in {where}: {reason}") from None
        return result.to(getattr(torch, setting.fmt.carrier.dtype)).numpy()

    def keywords(scalar: complex) -> dict[str, complex]:
        """With α = 1 it is the plain x ± y, which may have a kernel of its own."""
        return {} if op.multiplier and scalar == 1 else {op.operands[-1]: scalar}

    def with_scalar(*operands: Array) -> Any:
        """A host scalar holds for a whole call, so each run of equal ones gets a call."""
        starts = np.flatnonzero(~same_bits(operands[-1][1:], operands[-1][:-1])) + 1
        runs = zip(*(np.split(values, starts) for values in operands), strict=True)
        return np.concatenate([apply(*run[:-1], **keywords(complex(run[-1][0]))) for run in runs])

    about = f"PyTorch {torch.__version__} on {device}"
    return with_scalar if op.multiplier or setting.scalar else apply, about


def _operation(library: ModuleType, title: str, setting: Setting) -> Function:
    op = setting.op
    if isinstance(op, Arithmetic) and op.is_expression:
        return lambda *arrays: evaluated(op.expression, setting.fmt, library, arrays)
    for name in (op.name, *op.aliases):
        if hasattr(library, name):
            operation: Function = getattr(library, name)
            return operation
    raise InputError(
        f"{title} has no {op.name}. Write it as a function, and give --live FILE.py:NAME"
    )
