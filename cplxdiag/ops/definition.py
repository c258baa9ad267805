"""What every op's definition holds."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from cplxdiag.ops.landmarks import Landmarks


@dataclass(frozen=True, eq=False)
class Op:
    name: str
    meaning: str
    operands: tuple[str, ...] = ("z",)
    # Made of + − × ÷ alone, so that it needs no C library.
    arithmetic: bool = False
    # Where the whole result can cancel: the size of its terms, from the operands' moduli.
    scale: Callable[..., Any] | None = None
    # By operand.
    landmarks: Mapping[str, Landmarks] = field(default_factory=dict)
    # What other libraries call it, such as NumPy's "arcsin".
    aliases: tuple[str, ...] = ()

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker process looks the op up by its name."""
        from cplxdiag.ops.registry import op_named

        return op_named, (self.name,)

    @property
    def defaults(self) -> Mapping[str, complex]:
        return {"alpha": 1} if "alpha" in self.operands else {}

    @property
    def scalar_operand(self) -> str | None:
        """The operand that PyTorch can take as a host scalar."""
        return self.operands[-1] if self.operands[-1] in ("alpha", "weight") else None
