"""A real library as one more backend."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

from cplxdiag.backends.backend import Backend, Evidence, Role
from cplxdiag.errors import InputError, unknown
from cplxdiag.formats.arrays import Array, joined, same_bits
from cplxdiag.formats.floats import BINARY16, Format
from cplxdiag.graph.functions import call
from cplxdiag.graph.values import Complex
from cplxdiag.kernels.python import blaming, check_arity, load_function
from cplxdiag.ops.setting import Setting

LIVE = "live"

Function = Callable[..., Any]

_NUMPY_NAMES = {
    "div": "divide",
    "mul": "multiply",
    "sgn": "sign",
    "pow": "power",
    **{op: f"arc{op[1:]}" for op in ("asin", "acos", "atan", "atanh")},
}


def live_backends(
    given: str | Function | Sequence[str | Function] | None, setting: Setting
) -> list[Backend]:
    """One library's row is called live. Each of several is called after its library too."""
    libraries = [given] if isinstance(given, str) or callable(given) else given or ()
    return [live_backend(library, setting) for library in libraries]


def live_backend(given: str | Function, setting: Setting) -> Backend:
    op = setting.op
    if given == "numpy":
        function, about = _numpy(setting), f"NumPy {np.__version__} on this machine"
    elif isinstance(given, str) and given.partition(":")[0] == "torch":
        function, about = _torch(given.partition(":")[2] or "cpu", setting)
    elif isinstance(given, str) and ":" not in given and not given.endswith(".py"):
        raise unknown(
            "library", given, ("numpy", "torch", "torch:cuda", "torch:mps", "FILE.py:NAME")
        )
    else:
        function, about = load_function(given) if isinstance(given, str) else given, "your function"
        check_arity(function, "the live function", op)
    on_parts = partial(_on_parts, function, setting.fmt)

    def formula(*operands: Complex) -> Complex:
        return Complex(*call(on_parts, [part for z in operands for part in z], 2))

    source = given if isinstance(given, str) else about
    arguments = ("--live", given) if isinstance(given, str) else ()
    return Backend(
        LIVE,
        about,
        source,
        {op.name: formula},
        Role.YOURS,
        Evidence.LIVE,
        live=True,
        arguments=arguments,
    )


def _on_parts(function: Function, fmt: Format, *parts: Array) -> tuple[Array, Array]:
    operands = [joined(re, im) for re, im in zip(parts[::2], parts[1::2], strict=True)]
    with blaming(function):
        result = np.asarray(function(*operands))
    if result.shape != parts[0].shape or result.dtype.kind not in "fc":
        raise InputError(
            "the live function must return one number for each element: "
            f"for shape {parts[0].shape} it gave {result.dtype} of shape {result.shape}"
        )
    re, im = (
        part.astype(fmt.part_dtype).astype(fmt.carrier.part_dtype)
        for part in (result.real, result.imag)
    )
    return re, im


def _numpy(setting: Setting) -> Function:
    op = setting.op.name
    if setting.fmt is BINARY16:
        raise InputError("NumPy has no complex32.")
    if op in ("add", "sub"):
        combine = np.add if op == "add" else np.subtract
        return lambda x, y, alpha: combine(x, np.where(alpha == 1, y, alpha * y))
    if not hasattr(np, _NUMPY_NAMES.get(op, op)):
        raise InputError(f"NumPy has no {op}. Write it as a function, and give --live FILE.py:NAME")
    function: Function = getattr(np, _NUMPY_NAMES.get(op, op))
    return function


def _torch(device: str, setting: Setting) -> tuple[Function, str]:
    try:
        torch = import_module("torch")
    except ImportError:
        raise InputError("--live torch needs PyTorch, which is not installed.") from None
    name = setting.op.name
    if not hasattr(torch, name):
        raise InputError(f"PyTorch has no {name}.")
    dtype, operation = getattr(torch, setting.fmt.dtype), getattr(torch, name)

    def apply(*operands: Array, **scalar: complex) -> Any:
        try:
            tensors = [torch.from_numpy(z).to(dtype).to(device) for z in operands]
            result = operation(*tensors, **scalar).cpu()
        except (RuntimeError, AssertionError, TypeError, ImportError) as error:
            reason = str(error).splitlines()[0]
            where = f"{setting.fmt.dtype} on {device}"
            raise InputError(f"PyTorch cannot run {name} in {where}: {reason}") from None
        return result.to(getattr(torch, setting.fmt.carrier.dtype)).numpy()

    def with_scalar(*operands: Array) -> Any:
        """A host scalar holds for a whole call, so each run of equal ones gets a call."""
        starts = np.flatnonzero(~same_bits(operands[-1][1:], operands[-1][:-1])) + 1
        runs = zip(*(np.split(values, starts) for values in operands), strict=True)
        keyword = setting.op.operands[-1]
        return np.concatenate([apply(*run[:-1], **{keyword: complex(run[-1][0])}) for run in runs])

    by_scalar = name in ("add", "sub") or setting.scalar
    return with_scalar if by_scalar else apply, f"PyTorch {torch.__version__} on {device}"
