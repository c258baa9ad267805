"""Which formula gave the value that a user saw, and how far off that value is."""

import cmath
from collections.abc import Mapping, Sequence
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from cplxdiag.backends.models import Model, trace
from cplxdiag.backends.registry import OLD_RELEASES, releases_of, usable
from cplxdiag.diagnose.candidates import candidates_for
from cplxdiag.diagnose.case import evaluate_case
from cplxdiag.diagnose.explain import Cause
from cplxdiag.diagnose.mirrors import Mirror, flushed_operands, is_right_for, mirror_of
from cplxdiag.diagnose.probes import Probe, telling_apart
from cplxdiag.diagnose.results import results_of
from cplxdiag.formats.digits import hex_text
from cplxdiag.formats.floats import Format
from cplxdiag.inputs.printed import PrintedPart, PrintedValue
from cplxdiag.ops.setting import Setting
from cplxdiag.reference.oracle.exact import Exact, reference_of
from cplxdiag.reference.oracle.scoring import score
from cplxdiag.reference.status import Score, Status

if TYPE_CHECKING:
    from cplxdiag.diagnose.fusions.search import FusionSearch

_MOST_FORMULAS = 6
_MOST_CAUSES = 3


class Observation(NamedTuple):
    text: str
    value: complex
    # The least and the greatest errors of the floats that the text may stand for.
    best: Score
    worst: Score
    # Whether the text stands for one float.
    pinned: bool
    # "exact", "precision" or "near", and the backends that match so, under any `modes` named.
    match: str | None
    matches: list[str]
    modes: tuple[str, ...]
    setting: Setting
    # Where some backend gives the value as it is written: those that only print the same.
    print_alike: list[str]
    probes: list[Probe]
    # For a near match: by how many floats in all the library's results must differ.
    floats_moved: int
    # For a match that needs fused products.
    fusions: Sequence["FusionSearch"]
    # For each older release that matches, the first later one that is right here.
    mended: Mapping[str, str]
    # The rest is for a value that is off by more than ordinary rounding.
    causes: Sequence[tuple[list[str], Cause]] = ()
    mirror: Mirror | None = None
    flushed_operands: tuple[complex, ...] | None = None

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
        return bool(self.matches) and (self.is_common_value or bool(self.modes or self.fusions))


def observe(
    setting: Setting,
    models: Sequence[Model],
    operands: Sequence[complex],
    exact: Exact | None,
    seen: PrintedValue,
) -> Observation:
    found = candidates_for(seen, setting, models, operands)
    printing = [] if found.floats_moved else found.results
    same_bits = [model for model, value in printing if hex_text(value) == hex_text(seen.value)]
    equal = [model for model, value in printing if _equal(value, seen.value)]
    # Text in Python's style is taken at its word, unless it is more likely a rounded result.
    at_its_word = bool(equal) or (seen.looks_complete and not printing)
    pinned = seen.precise or (seen.may_be_shortest and at_its_word)

    alike = [model for model, _ in printing]
    match, matching = ("exact", same_bits) if pinned and same_bits else ("precision", alike)
    if found.floats_moved:
        match, matching = "near", [model for model, _ in found.results]
    if pinned:
        best = worst = score(seen.value, exact, setting.fmt)
    else:
        best, worst = _error_bounds(seen, exact, setting.fmt)
    observation = Observation(
        seen.text,
        seen.value,
        best,
        worst,
        pinned,
        match if matching else None,
        [model.name for model in matching],
        tuple(mode for mode in found.setting.modes if mode not in setting.modes),
        found.setting,
        [model.name for model in alike if same_bits and model not in same_bits],
        telling_apart(found.setting, alike),
        found.floats_moved,
        found.fusions,
        _mended(found.setting, matching, operands),
    )
    if exact is None or is_right_for(seen, setting, operands):
        causes = _causes(found.setting, matching, operands) if cmath.isnan(seen.value) else []
        return observation._replace(causes=causes)
    results = [] if matching else results_of(setting, models, operands)
    named = [(model.name, value) for model, value in zip(models, results, strict=False)]
    return observation._replace(
        causes=_causes(found.setting, matching, operands),
        mirror=mirror_of(seen, setting, operands, named),
        flushed_operands=flushed_operands(seen, setting, operands),
    )


def _causes(
    setting: Setting, matching: Sequence[Model], operands: Sequence[complex]
) -> list[tuple[list[str], Cause]]:
    """Backends are grouped by the kind of fault and its step."""
    formulas = list(dict.fromkeys(model.formula for model in matching))[:_MOST_FORMULAS]
    models = [model for model in matching if model.formula in formulas]
    groups: dict[str, tuple[list[str], Cause]] = {}
    for outcome in evaluate_case(setting, models, operands, with_steps=True).outcomes:
        if outcome.cause:
            groups.setdefault(outcome.cause.short, ([], outcome.cause))[0].append(
                outcome.model.name
            )
    return list(groups.values())[:_MOST_CAUSES]


def _mended(
    setting: Setting, matching: Sequence[Model], operands: Sequence[complex]
) -> dict[str, str]:
    mended = {}
    for model in matching:
        if model.name not in OLD_RELEASES:
            continue
        releases = releases_of(model.name)
        later = releases[[each.versions for each in releases].index(model.backend.versions) :]
        models = [trace(each, setting) for each in usable(later, setting, False)]
        own, *others = evaluate_case(setting, models, operands).outcomes
        right = (
            each
            for each in others
            if each.score.badness < own.score.badness and not each.score.status.is_failure
        )
        if first := next(right, None):
            mended[model.name] = f"{first.model.backend.system} {first.model.backend.versions[0]}"
    return mended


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
