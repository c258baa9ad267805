"""Which formula gave the value that a user saw."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from cplxdiag.backends.models import Model, trace
from cplxdiag.backends.registry import BACKENDS, usable
from cplxdiag.diagnose.probes import Probe, telling_apart
from cplxdiag.diagnose.results import results_of
from cplxdiag.formats.digits import hex_text
from cplxdiag.formats.floats import Format
from cplxdiag.inputs.printed import PrintedValue
from cplxdiag.ops.setting import Setting
from cplxdiag.reference.oracle.exact import Exact
from cplxdiag.reference.oracle.scoring import score
from cplxdiag.reference.status import Score, Status


class Observation(NamedTuple):
    value: complex
    # None where the digits shown leave it open.
    score: Score | None
    status: Status | None
    # "exact" or "precision", and the backends that match so; with `modes` on, if any are named.
    match: str | None
    matches: list[str]
    modes: tuple[str, ...]
    setting: Setting
    # After an exact match of digits that are not enough: those that would print the same.
    print_alike: list[str]
    probes: list[Probe]


def observe(
    setting: Setting,
    models: Sequence[Model],
    operands: Sequence[complex],
    exact: Exact | None,
    seen: PrintedValue,
) -> Observation:
    variant = setting
    for attempt, candidates in _attempts(setting, models, operands):
        match, matching, alike = _matching(
            seen, candidates, results_of(attempt, candidates, operands)
        )
        if matching:
            variant = attempt
            break

    fmt = setting.fmt
    unrounded = (seen.value.real, seen.value.imag) == (seen.re.value, seen.im.value)
    equal = match is not None and _equal(seen.value, results_of(variant, matching[:1], operands)[0])
    pinned = seen.precise or (seen.may_be_shortest and (equal or (unrounded and not matching)))
    alike = [] if pinned else alike
    verdict = score(seen.value, exact, fmt)
    return Observation(
        seen.value,
        verdict if pinned else None,
        verdict.status if pinned or _failure_is_sure(seen, verdict, exact, fmt) else None,
        match,
        [model.name for model in matching],
        tuple(mode for mode in variant.modes if mode not in setting.modes),
        variant,
        [model.name for model in alike],
        telling_apart(variant, matching + alike),
    )


def _attempts(
    setting: Setting, chosen: Sequence[Model], operands: Sequence[complex]
) -> Iterator[tuple[Setting, list[Model]]]:
    """The chosen formulas, then with each mode that may be on; then the same for all others."""
    flushed = setting._replace(ftz=True)
    with_modes = (flushed, setting._replace(opmath=True), flushed._replace(opmath=True))
    variants = list(dict.fromkeys((setting, *with_modes)))
    yield setting, list(chosen)
    own = [model.backend for model in chosen if not model.backend.live]
    others = [backend for backend in BACKENDS.values() if backend not in own]
    complex_alpha = setting.has_complex_alpha(operands)
    for backends, untried in ((own, variants[1:]), (others, variants)):
        for variant in untried:
            yield variant, [trace(b, variant) for b in usable(backends, variant, complex_alpha)]


def _matching(
    seen: PrintedValue, models: Sequence[Model], results: Sequence[complex]
) -> tuple[str | None, list[Model], list[Model]]:
    def those(test: Callable[[complex], bool]) -> list[Model]:
        return [model for model, result in zip(models, results, strict=True) if test(result)]

    def prints_so(result: complex) -> bool:
        covered = seen.re.covers(result.real) and seen.im.covers(result.imag)
        return covered or _equal(seen.value, result)

    def same_signs(result: complex) -> bool:
        pairs = (result.real, seen.value.real), (result.imag, seen.value.imag)
        return all(a != a or math.copysign(1, a) == math.copysign(1, b) for a, b in pairs)

    alike = those(lambda result: prints_so(result) and same_signs(result))
    if exact := those(lambda result: hex_text(result) == hex_text(seen.value)):
        return "exact", exact, [model for model in alike if model not in exact]
    # Some printers drop the sign of a zero.
    near = alike or those(prints_so)
    return "precision" if near else None, near, []


def _equal(first: complex, second: complex) -> bool:
    """Zero signs aside."""
    return hex_text(first + 0j) == hex_text(second + 0j)


def _failure_is_sure(seen: PrintedValue, verdict: Score, exact: Exact | None, fmt: Format) -> bool:
    """Whether the float nearest the reference, of those that print so, fails in the same way."""
    if exact is None:
        return True
    reference = exact.rounded(fmt)
    re, im = (
        min(max(low, wanted), high)
        for (low, high), wanted in (
            (seen.re.ends(fmt), reference.real),
            (seen.im.ends(fmt), reference.imag),
        )
    )
    return verdict.status.is_failure and score(complex(re, im), exact, fmt).status is verdict.status
