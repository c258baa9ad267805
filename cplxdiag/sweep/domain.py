"""The values that each operand of a sweep may take."""

from collections.abc import Sequence
from typing import NamedTuple

from cplxdiag.formats.floats import Format
from cplxdiag.inputs.ranges import Span


class OperandDomain(NamedTuple):
    name: str
    fmt: Format
    span: Span = Span()
    fixed: complex | None = None
    real: bool = False

    @property
    def free_parts(self) -> tuple[int, ...]:
        return () if self.fixed is not None else (0,) if self.real else (0, 1)


Domain = Sequence[OperandDomain]
