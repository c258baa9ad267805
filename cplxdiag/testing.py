"""An assertion for test suites."""

from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike

from cplxdiag.api.arrays import flattened
from cplxdiag.api.options import Modes
from cplxdiag.backends.backend import GIVEN
from cplxdiag.backends.models import trace
from cplxdiag.backends.registry import BACKENDS, usable
from cplxdiag.diagnose.matching import ranked_matches
from cplxdiag.errors import InputError
from cplxdiag.formats.digits import complex_text
from cplxdiag.reference.limits import Limits
from cplxdiag.reference.oracle.exact import reference_of
from cplxdiag.reference.oracle.reference import exact_result
from cplxdiag.report.wording.commands import operand_words, replay
from cplxdiag.report.wording.gate import excess_text, worst_offender
from cplxdiag.report.wording.phrases import listed, percent
from cplxdiag.sweep.table import Table, summarize_table

__all__ = ["assert_accurate"]


def assert_accurate(
    op: str,
    *operands: ArrayLike,
    observed: ArrayLike,
    max_ulp: float | None = None,
    max_rel_u: float | None = None,
    **modes: Unpack[Modes],
) -> None:
    """Fail if any observed result is beyond a limit, and say which, by how much, and why."""
    __tracebackhide__ = True
    limits = Limits(max_ulp, max_rel_u).checked()
    if not limits.given:
        raise InputError("give a limit: max_ulp, max_rel_u or both.")
    setting, shape, flat, results = flattened(op, operands, modes, observed)
    if results is None or not len(results):
        raise InputError("there are no results to check.")
    summary = summarize_table(Table(setting, [], flat, results)).observed
    assert summary
    worst = worst_offender([summary], limits, backends_named=False)
    if not worst:
        return

    index = [int(place) for place in np.unravel_index(worst.row or 0, shape)]
    reference = reference_of(exact_result(op, worst.operands, setting.fmt), setting.fmt)
    lines = [
        f"{op} in {setting.fmt.dtype}: {excess_text(limits, worst.score)}",
        f"  worst element: {index}, operands {' '.join(operand_words(setting, worst.operands))}",
        f"  observed:      {complex_text(worst.value, setting.fmt)}",
        f"  reference:     {complex_text(reference, setting.fmt)}",
    ]
    if backends := usable(BACKENDS.values(), setting, setting.has_complex_alpha(flat)):
        known = [trace(backend, setting) for backend in backends]
        best = ranked_matches(setting, known, flat, results)[0]
        match = f"{listed(best.names)} on {percent(best.rows, len(results))} of elements"
        lines.append(f"  results match: {match if best.rows else 'no known formula'}")
    lines.append(f"  replay:        {replay(setting, worst.operands, [GIVEN], worst.value)}")
    raise AssertionError("\n".join(lines))
