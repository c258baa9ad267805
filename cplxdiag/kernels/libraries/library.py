"""What every real library offers: a function on NumPy arrays for each op that it has."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from cplxdiag.errors import InputError, printable
from cplxdiag.formats.arrays import Array
from cplxdiag.ops.arithmetic import Arithmetic
from cplxdiag.ops.definition import Op
from cplxdiag.ops.evaluation import evaluated
from cplxdiag.ops.setting import Setting

Function = Callable[..., Any]


class Missing(InputError):
    """The library lacks the op or the dtype."""


class OtherDtype(InputError):
    """The library computes in another dtype than the one asked for."""


class Spelling(NamedTuple):
    """How the library's own users would write one call, in Python."""

    setup: tuple[str, ...]
    # Each has {} for its argument: the operands, a list of numbers, and one element of a result.
    call: str
    array: str | None = None  # None where the library takes single numbers
    number: str = "complex({})"


class Library(ABC):
    # Such as "NumPy 2.4.6 on this machine".
    about: str
    # What a reader must know about its results.
    note: str | None = None
    # If not, each element is a call of its own.
    has_arrays = True

    @abstractmethod
    def function(self, setting: Setting) -> Function: ...

    def spelling(self, setting: Setting) -> Spelling | None:
        return None

    def environment(self) -> dict[str, str]:
        """Whatever may change its results: `library`, `version`, `device` and `dispatch`."""
        return {"library": self.about}

    def exceptions(self, setting: Setting, operands: Sequence[Array]) -> Array | None:
        """If it raises on single elements: for each, the name of the exception, or ""."""
        return None


def name_in(op: Op, has: Callable[[str], bool], title: str) -> str:
    """What a library calls the op."""
    if name := next(filter(has, (op.name, *op.aliases)), None):
        return name
    raise Missing(f"{title} has no {op.name}. Write it as a function, and give --live FILE.py:NAME")


def operation_in(module: Any, title: str, setting: Setting) -> Function:
    op = setting.op
    if isinstance(op, Arithmetic) and op.is_expression:
        return lambda *arrays: evaluated(op.expression, setting.fmt, module, arrays)
    operation: Function = getattr(module, name_in(op, lambda name: hasattr(module, name), title))
    return operation


def with_alpha(operation: Function) -> Function:
    """x ± α·y from the plain x ± y, with no product where α is 1."""
    return lambda x, y, alpha: operation(x, np.where(alpha == 1, y, alpha * y))


def refused(title: str, what: str, error: Exception) -> InputError:
    reason = str(error).partition("\n")[0]
    return InputError(printable(f"{title} cannot run {what}: {reason}"))


def check_dtype(given: object, title: str, setting: Setting) -> None:
    """`given` is the dtype of a result, which may be real, or of an operand."""
    name = str(given).rpartition(".")[2]
    if name not in (setting.fmt.dtype, setting.fmt.part_dtype):
        raise OtherDtype(f"{title} computes in {name}, not {setting.fmt.dtype}.")
