"""What every op's definition holds."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, ClassVar

from cplxdiag.ops.landmarks import Landmarks


@dataclass(frozen=True, eq=False)
class Op:
    # Made of + − × ÷ alone, so that it needs no C library.
    arithmetic: ClassVar[bool] = False

    name: str
    meaning: str
    operands: tuple[str, ...] = ("z",)
    _: KW_ONLY
    # Where the whole result can cancel: the size of its terms, from the operands' moduli.
    scale: Callable[..., Any] | None = None
    # By operand.
    landmarks: Mapping[str, Landmarks] = field(default_factory=dict)
    # What other libraries call it, such as NumPy's "arcsin".
    aliases: tuple[str, ...] = ()
    # The values of the last operands, where they are left out.
    defaults: Mapping[str, complex] = field(default_factory=dict)
    # The operand that PyTorch can take as a host scalar.
    scalar_operand: str | None = None
    # The α of x ± α·y. Where it is real, it multiplies each part on its own.
    multiplier: str | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker process looks the op up by its name."""
        from cplxdiag.ops.registry import op_named

        return op_named, (self.name,)

    @property
    def is_expression(self) -> bool:
        """Whether a user wrote it out. Its name is then that text."""
        return not self.name.isidentifier()
