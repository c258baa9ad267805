"""PyTorch's CUDA kernels, on contiguous tensors."""

import numpy as np
import torch

from .torch_ops import call


def version(backend):
    if not torch.cuda.is_available():
        raise OSError("PyTorch finds no CUDA device")
    return f"PyTorch {torch.__version__}, {torch.cuda.get_device_name()}"


def record(backend, recording, build_directory):
    if recording.host_scalar or recording.op in ("add", "sub"):
        # A host scalar holds for a whole call, so each row needs a call of its own.
        return np.array([one_row(recording, *row) for row in recording.operands])
    columns = [to_device(column, recording.dtype) for column in recording.operands.T]
    return to_host(call(recording.op, *columns)).astype(recording.operands.dtype)


def one_row(recording, x, y, scalar):
    # Fresh tensors: a view that is not aligned gets another kernel, which fuses otherwise.
    tensors = (to_device(np.array([z]), recording.dtype) for z in (x, y))
    return to_host(call(recording.op, *tensors, complex(scalar)))[0]


def to_device(column, dtype):
    return torch.from_numpy(column.copy()).to("cuda").to(getattr(torch, dtype))


def to_host(tensor):
    if tensor.dtype == torch.complex32:
        tensor = tensor.to(torch.complex64)
    return tensor.cpu().numpy()
