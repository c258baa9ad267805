"""An op with its dtype and modes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from cplxdiag.errors import InputError, quoted
from cplxdiag.formats.floats import Format
from cplxdiag.graph.nodes import Node, substitute
from cplxdiag.graph.values import Complex, Real, operand
from cplxdiag.ops.arithmetic import Arithmetic
from cplxdiag.ops.definition import Op

# A result's two parts, in terms of the inputs that `Setting.operands` names.
Graph = tuple[Node, ...]


class Setting(NamedTuple):
    """What is computed, and how."""

    op: Op
    fmt: Format
    ftz: bool = False
    opmath: bool = False
    scalar: bool = False

    def checked(self) -> "Setting":
        if self.opmath and not self.fmt.wider:
            raise InputError("--opmath computes in the next wider format, and complex128 has none.")
        if self.scalar and not self.op.scalar_operand:
            raise InputError(
                f"--scalar is about a weight or an alpha, and {self.op.name} has none."
            )
        for node in self.op.expression.walk() if isinstance(self.op, Arithmetic) else ():
            if node.magnitude and not 0 < self.fmt.round(node.magnitude) <= self.fmt.largest:
                raise InputError(
                    f"the number {quoted(node.text)} is beyond the range of {self.fmt.dtype}, "
                    f"which is {self.fmt.smallest:.5g} to {self.fmt.largest:.5g}."
                )
        return self

    @property
    def modes(self) -> list[str]:
        return [mode for mode in ("ftz", "opmath", "scalar") if getattr(self, mode)]

    @property
    def operand_formats(self) -> dict[str, Format]:
        """A host scalar is not rounded to complex32."""
        kept = self.op.scalar_operand if self.scalar else None
        return {name: self.fmt.carrier if name == kept else self.fmt for name in self.op.operands}

    @property
    def operands(self) -> list[Complex]:
        return [operand(name, fmt) for name, fmt in self.operand_formats.items()]

    @property
    def operand_nodes(self) -> tuple[Node, ...]:
        return tuple(node for z in self.operands for node in z.nodes)

    def has_complex_alpha(self, operands: Sequence[Any]) -> bool:
        """For one case's operands, or for arrays of them."""
        alpha = self.op.multiplier
        return alpha is not None and bool(np.any(operands[self.op.operands.index(alpha)].imag))

    def apply(self, graph: Graph, operands: Sequence[Complex]) -> Complex:
        """The graph's result on other operands than the named inputs."""
        pairs = zip(self.operands, operands, strict=True)
        replacements = {
            old: new
            for named, given in pairs
            for old, new in zip(named.nodes, given.nodes, strict=True)
        }
        return Complex(*map(Real, substitute(graph, replacements)))
