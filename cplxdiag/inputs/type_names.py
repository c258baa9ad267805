"""What programs call their floating-point types and the constants of those types."""

import math
from collections.abc import Callable, Iterable

from cplxdiag.formats.floats import BINARY16, BINARY32, BINARY64, Format

# The type of a tensor that PyTorch printed with no dtype=, which it leaves out for its default.
TORCH_DEFAULT = "tensor"

_NAMES = {
    BINARY16: "complex32 chalf float16 half f16 f2 flt16",
    BINARY32: "complex64 cfloat csingle float32 float single f32 f4 c8 flt sp real32",
    BINARY64: "complex128 cdouble float64 double f64 f8 c16 dbl dp real64",
}
TYPE_FORMATS = {name: fmt for fmt, names in _NAMES.items() for name in names.split()}

# Floating-point types that no dtype here stands for.
_FOREIGN_TYPES = (
    *("bfloat16", "long double", "longdouble", "clongdouble", "bigfloat"),
    *("float128", "complex256", "quad", "qp", "real128"),
)

# By the names of C's <float.h> and C++'s numeric_limits.
CONSTANTS: dict[str, Callable[[Format], float]] = {
    "max": lambda fmt: fmt.largest,
    "lowest": lambda fmt: -fmt.largest,
    "min": lambda fmt: fmt.smallest_normal,
    "true_min": lambda fmt: fmt.smallest,
    "denorm_min": lambda fmt: fmt.smallest,
    "epsilon": lambda fmt: 2 * fmt.u,
    "infinity": lambda fmt: math.inf,
    "quiet_nan": lambda fmt: math.nan,
}


def known_types(names: Iterable[str]) -> tuple[str, ...]:
    """Leaves out what says nothing of precision, such as int64 or Fortran's kind wp."""
    return tuple(name for name in names if name in TYPE_FORMATS or name in _FOREIGN_TYPES)
