"""Go's complex operators."""

from cplxdiag.backends.backend import Backend
from cplxdiag.backends.operators import Operators, promoting, unmixed
from cplxdiag.formats.floats import BINARY32, BINARY64
from cplxdiag.formulas import product, smith
from cplxdiag.formulas.composition import by_format, repaired
from cplxdiag.formulas.special_values import annex_g_quotient
from cplxdiag.graph.rewrites import Formula, wide

_QUOTIENT = repaired(annex_g_quotient, smith.smith)
_RUNTIME: dict[str, Formula] = {
    "div": by_format(wide(_QUOTIENT), _QUOTIENT),
    "mul": by_format(wide(product.plain), product.plain),
}

BACKENDS = (
    Backend(
        "go",
        "Go on amd64",
        "runtime/complex.go",
        _RUNTIME,
        system="Go",
        architecture="x86-64",
        versions=("1.19.8",),
        # Go does not mix the types: a program writes complex(r, 0). It has no whole powers.
        operators=Operators(promoting(unmixed(_RUNTIME))),
        formats=(BINARY32, BINARY64),
    ),
)
