"""The C library's functions that a formula may call."""

from typing import NamedTuple


class LibraryFunction(NamedTuple):
    """`name` is that of its binary64 form. The binary32 form ends in f, and serves binary16 too."""

    name: str
    # How many reals it takes. A complex function takes the two parts, and gives two.
    arity: int
    # The error that is assumed of any C library, in each part.
    ulps: float
    is_complex: bool = False

    @property
    def results(self) -> int:
        return 2 if self.is_complex else 1


_CIRCULAR_AND_HYPERBOLIC = "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh"

LIBRARY = {
    function.name: function
    for function in (
        *(LibraryFunction(name, 1, 2) for name in ("exp", "exp2", "expm1")),
        *(LibraryFunction(name, 1, 2) for name in ("log", "log2", "log10", "log1p")),
        *(LibraryFunction(name, 1, 4) for name in _CIRCULAR_AND_HYPERBOLIC.split()),
        *(LibraryFunction(name, 2, 3) for name in ("hypot", "atan2", "pow")),
        *(
            LibraryFunction(f"c{name}", 2, 8, is_complex=True)
            for name in ("sqrt", "log", "exp", *_CIRCULAR_AND_HYPERBOLIC.split())
        ),
    )
}
