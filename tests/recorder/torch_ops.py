"""Calls a PyTorch op by the name that the recordings give it."""

import torch


def call(op, *operands):
    if not hasattr(torch, op):
        raise NotImplementedError(f"PyTorch has no {op}")
    keywords = {}
    if op in ("add", "sub"):
        *operands, keywords["alpha"] = operands
    try:
        return getattr(torch, op)(*operands, **keywords)
    except RuntimeError as error:
        # Older releases have no exception of its own for a dtype that an op lacks.
        if "not implemented for" in str(error):
            raise NotImplementedError(error) from None
        raise
