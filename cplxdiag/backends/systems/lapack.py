"""Reference LAPACK's division routines."""

from cplxdiag.backends.backend import Backend
from cplxdiag.formats.floats import BINARY32, BINARY64
from cplxdiag.formulas import smith
from cplxdiag.graph.values import Complex


def _ladiv(x: Complex, y: Complex) -> Complex:
    """LAPACK's epsilon is the unit roundoff, which is half of Julia's."""
    return smith.robust(x, y, epsilon=x.format.u, test_scaled=False)


BACKENDS = (
    Backend(
        "lapack",
        "LAPACK's cladiv and zladiv",
        "sladiv.f and dladiv.f",
        {"div": _ladiv},
        system="LAPACK",
        architecture="x86-64",
        versions=("3.11.0",),
        formats=(BINARY32, BINARY64),
    ),
)
