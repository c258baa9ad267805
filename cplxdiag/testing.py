"""An assertion for test suites."""

from typing import Unpack

from cplxdiag.formats.environment import default_environment

# These modules compute constants as they load, which the importer's rounding mode must not touch.
with default_environment():
    from numpy.typing import ArrayLike

    from cplxdiag.api.arrays import Elements, elements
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
    from cplxdiag.report.wording.gate import Checked, excess_text, worst_offender
    from cplxdiag.report.wording.phrases import listed, percent
    from cplxdiag.sweep.table import Table, summarize_table

__all__ = ["assert_accurate"]


@default_environment()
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
    given = elements(op, operands, modes, observed)
    limits = Limits(max_ulp, max_rel_u).checked()
    if not limits.given:
        raise InputError("give a limit: max_ulp, max_rel_u or both.")
    if not len(given.observed):
        raise InputError("there are no results to check: the arrays are empty or wholly masked.")
    summary = summarize_table(Table(given.setting, [], given.operands, given.observed)).observed
    assert summary
    if worst := worst_offender([summary], limits, backends_named=False):
        raise AssertionError(_failure_text(given, limits, worst))


def _failure_text(given: Elements, limits: Limits, worst: Checked) -> str:
    setting, fmt = given.setting, given.setting.fmt
    reference = reference_of(exact_result(setting.op.name, worst.operands, fmt), fmt)
    operands = " ".join(operand_words(setting, worst.operands))
    lines = [
        f"{setting.op.name} in {fmt.dtype}: {excess_text(limits, worst.score)}",
        f"  worst element: {given.index_of(worst.row or 0)}, operands {operands}",
        f"  observed:      {complex_text(worst.value, fmt)}",
        f"  reference:     {complex_text(reference, fmt)}",
    ]
    if backends := usable(BACKENDS.values(), setting, setting.has_complex_alpha(given.operands)):
        known = [trace(backend, setting) for backend in backends]
        best = ranked_matches(setting, known, given.operands, given.observed)[0]
        match = f"{listed(best.names)} on {percent(best.rows, len(given.observed))} of elements"
        lines.append(f"  results match: {match if best.rows else 'no known formula'}")
    lines.append(f"  replay:        {replay(setting, worst.operands, [GIVEN], worst.value)}")
    return "\n".join(lines)
