"""What the fast references give to the error measure."""

from typing import NamedTuple

from cplxdiag.graph.values import Bool, Complex
from cplxdiag.reference.annex_g import ResultClass
from cplxdiag.reference.fast.rounding import Target


class Reference(NamedTuple):
    re: Target
    im: Target
    # The reference to show: NaN where the result is unspecified.
    value: Complex
    unspecified: Bool | None = None
    by_class: ResultClass | None = None
    # The exact result is itself infinite, not merely beyond the range.
    unbounded: Bool | None = None
    # For each part, where either sign is right.
    open_sign: tuple[Bool, Bool] | None = None
    # Rows for the oracle.
    undecided: Bool | None = None
    # Rows in which a part may round either way, but errors are sure. The oracle gives their value,
    # and the status of a result that may be that value.
    near_tie: Bool | None = None
    # For each part: its rounding is sure, but the error of any other value is for the oracle.
    ulp_in_doubt: tuple[Bool, Bool] | None = None
