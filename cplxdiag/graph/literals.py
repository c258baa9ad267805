"""What a node holds beside its operands."""

from collections.abc import Hashable
from typing import NamedTuple


class Input(NamedTuple):
    name: str
    # 0 or 1 for a part of a complex array, and None for any other array.
    part: int | None = None


class Label(NamedTuple):
    name: str
    # Where a compiled kernel's step was written, such as "kernel.cpp:12".
    source: str = ""


def split_part(name: str) -> tuple[str, str]:
    """A step's name without its final .re or .im, and that ending."""
    return (name[:-3], name[-3:]) if name.endswith((".re", ".im")) else (name, "")


class Table(NamedTuple):
    """Constants as bytes, which tell −0 from 0 and make a NaN equal to itself."""

    packed: bytes
    real: bool

    @property
    def entries(self) -> "memoryview[float] | memoryview[int]":
        return memoryview(self.packed).cast("d") if self.real else memoryview(self.packed).cast("q")


class Sink(NamedTuple):
    label: Hashable
    # For a tally, the number of keys.
    size: int = 0
