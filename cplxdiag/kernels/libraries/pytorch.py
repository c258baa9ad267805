"""PyTorch, on any of its devices."""

from importlib import import_module
from typing import Any

import numpy as np

from cplxdiag.errors import InputError
from cplxdiag.formats.arrays import Array, same_bits
from cplxdiag.kernels.libraries.library import (
    Function,
    Library,
    Spelling,
    name_in,
    operation_in,
    refused,
)
from cplxdiag.ops.setting import Setting

_REFUSALS = (RuntimeError, AssertionError, TypeError, ImportError)


class PyTorch(Library):
    def __init__(self, device: str) -> None:
        try:
            self._torch = import_module("torch")
        except (ImportError, OSError) as error:
            raise InputError(
                f"--live torch needs PyTorch, which cannot be imported: {error}"
            ) from None
        self._device = device
        self.about = f"PyTorch {self._torch.__version__} on {device}"

    def function(self, setting: Setting) -> Function:
        torch, op, device = self._torch, setting.op, self._device
        dtype, operation = (
            getattr(torch, setting.fmt.dtype),
            operation_in(torch, "PyTorch", setting),
        )

        def apply(*operands: Array, **scalar: complex) -> Any:
            try:
                tensors = [torch.from_numpy(z).to(dtype).to(device) for z in operands]
                result = operation(*tensors, **scalar).resolve_conj().resolve_neg().cpu()
            except _REFUSALS as error:
                raise refused(
                    "PyTorch", f"{op.name} in {setting.fmt.dtype} on {device}", error
                ) from None
            return result.to(getattr(torch, setting.fmt.carrier.dtype)).numpy()

        def keywords(scalar: complex) -> dict[str, complex]:
            """With α = 1 it is the plain x ± y, which may have a kernel of its own."""
            return {} if op.multiplier and scalar == 1 else {op.operands[-1]: scalar}

        def with_scalar(*operands: Array) -> Any:
            """A host scalar holds for a whole call, so each run of equal ones gets a call."""
            starts = np.flatnonzero(~same_bits(operands[-1][1:], operands[-1][:-1])) + 1
            runs = zip(*(np.split(values, starts) for values in operands), strict=True)
            return np.concatenate(
                [apply(*run[:-1], **keywords(complex(run[-1][0]))) for run in runs]
            )

        return with_scalar if op.multiplier or setting.scalar else apply

    def spelling(self, setting: Setting) -> Spelling:
        name = name_in(setting.op, lambda name: hasattr(self._torch, name), "PyTorch")
        device = "" if self._device == "cpu" else f", device={self._device!r}"
        array = f"torch.tensor({{}}, dtype=torch.{setting.fmt.dtype}{device})"
        return Spelling(("import torch",), f"torch.{name}({{}})", array, "{}.item()")

    def environment(self) -> dict[str, str]:
        torch, device = self._torch, self._device
        try:
            torch.from_numpy(np.ones(1, np.float32)).to(device)
        except _REFUSALS as error:
            raise refused("PyTorch", f"on {device}", error) from None
        facts = {"library": "PyTorch", "version": str(torch.__version__), "device": device}
        if device.startswith("cuda"):
            return facts | {"device": f"{device} ({torch.cuda.get_device_name(device)})"}
        if device == "cpu":
            return facts | {"dispatch": torch.backends.cpu.get_cpu_capability()}
        return facts
