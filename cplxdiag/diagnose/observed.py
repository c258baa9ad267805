"""Which formula gave the value that a user saw, and how far off that value is."""

import cmath
import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from cplxdiag.backends.models import Model, trace
from cplxdiag.backends.registry import BACKENDS, usable
from cplxdiag.diagnose.probes import Probe, telling_apart
from cplxdiag.diagnose.results import results_of
from cplxdiag.formats.digits import hex_text
from cplxdiag.formats.floats import Format
from cplxdiag.inputs.printed import PrintedPart, PrintedValue
from cplxdiag.ops.setting import Setting
from cplxdiag.reference.oracle.exact import Exact, reference_of
from cplxdiag.reference.oracle.scoring import score
from cplxdiag.reference.status import Score, Status


class Observation(NamedTuple):
    text: str
    value: complex
    # The least and the greatest errors of the floats that the text may stand for.
    best: Score
    worst: Score
    # Whether the text stands for one float.
    pinned: bool
    # "exact" or "precision", and the backends that match so; with `modes` on, if any are named.
    match: str | None
    matches: list[str]
    modes: tuple[str, ...]
    setting: Setting
    # Where some backend gives the value as it is written: those that only print the same.
    print_alike: list[str]
    probes: list[Probe]

    @property
    def score(self) -> Score | None:
        return self.best if self.pinned else None

    @property
    def status(self) -> Status | None:
        """For a rounded value, only a failure that holds whatever its hidden digits are."""
        sure = self.best.status is self.worst.status
        ordinary = self.best.status in (Status.CORRECT, Status.INEXACT)
        return self.best.status if self.pinned or (sure and not ordinary) else None

    @property
    def is_common_value(self) -> bool:
        """Unrelated faults all end in 0, an infinity or NaN."""
        return self.value == 0 or not cmath.isfinite(self.value)

    @property
    def tentative(self) -> bool:
        """Whether the match is weak evidence of which formula ran."""
        return bool(self.matches) and (self.is_common_value or bool(self.modes))


def observe(
    setting: Setting,
    models: Sequence[Model],
    operands: Sequence[complex],
    exact: Exact | None,
    seen: PrintedValue,
) -> Observation:
    variant, printing = _first_match(seen, setting, models, operands)
    same_bits = [model for model, value in printing if hex_text(value) == hex_text(seen.value)]
    equal = [model for model, value in printing if _equal(value, seen.value)]
    # Text in Python's style is taken at its word, unless it is more likely a rounded result.
    at_its_word = bool(equal) or (seen.looks_complete and not printing)
    pinned = seen.precise or (seen.may_be_shortest and at_its_word)

    alike = [model for model, _ in printing]
    match, matching = ("exact", same_bits) if pinned and same_bits else ("precision", alike)
    if pinned:
        best = worst = score(seen.value, exact, setting.fmt)
    else:
        best, worst = _error_bounds(seen, exact, setting.fmt)
    return Observation(
        seen.text,
        seen.value,
        best,
        worst,
        pinned,
        match if matching else None,
        [model.name for model in matching],
        tuple(mode for mode in variant.modes if mode not in setting.modes),
        variant,
        [model.name for model in alike if same_bits and model not in same_bits],
        telling_apart(variant, alike),
    )


def _first_match(
    seen: PrintedValue, setting: Setting, chosen: Sequence[Model], operands: Sequence[complex]
) -> tuple[Setting, list[tuple[Model, complex]]]:
    """The first setting in which some backends print the text, and those with their results."""
    for variant, models in _attempts(setting, chosen, operands):
        results = zip(models, results_of(variant, models, operands), strict=True)
        covered = [(model, value) for model, value in results if seen.covers(value)]
        signed = [(model, value) for model, value in covered if _same_signs(value, seen.value)]
        if covered:
            return variant, signed or covered  # some printers drop the sign of a zero
    return setting, []


def _attempts(
    setting: Setting, chosen: Sequence[Model], operands: Sequence[complex]
) -> Iterator[tuple[Setting, list[Model]]]:
    """The chosen formulas, then with each mode that may be on; then the same for all others."""
    widths = (setting, setting._replace(opmath=True)) if setting.fmt.wider else (setting,)
    with_modes = (each for width in widths for each in (width, width._replace(ftz=True)))
    variants = list(dict.fromkeys(with_modes))
    yield setting, list(chosen)
    own = [model.backend for model in chosen if not model.backend.live]
    others = [backend for backend in BACKENDS.values() if backend not in own]
    complex_alpha = setting.has_complex_alpha(operands)
    for backends, untried in ((own, variants[1:]), (others, variants)):
        for variant in untried:
            yield variant, [trace(b, variant) for b in usable(backends, variant, complex_alpha)]


def _same_signs(first: complex, second: complex) -> bool:
    pairs = (first.real, second.real), (first.imag, second.imag)
    return all(math.isnan(a) or math.copysign(1, a) == math.copysign(1, b) for a, b in pairs)


def _equal(first: complex, second: complex) -> bool:
    """Zero signs aside."""
    return hex_text(first + 0j) == hex_text(second + 0j)


def _error_bounds(seen: PrintedValue, exact: Exact | None, fmt: Format) -> tuple[Score, Score]:
    """The least and the greatest of each error, over all the floats that print so."""

    def extremes(part: PrintedPart, right: float) -> set[float]:
        # An error grows with the distance from the reference, whose sign may be open.
        # Zero has a status of its own.
        return {part.low, part.high, *map(part.nearest, (right, -right, 0.0))}

    reference = reference_of(exact, fmt)
    candidates = product(extremes(seen.re, reference.real), extremes(seen.im, reference.imag))
    fields = list(zip(*(score(complex(*z), exact, fmt) for z in candidates), strict=True))
    return Score(*map(min, fields)), Score(*map(max, fields))
