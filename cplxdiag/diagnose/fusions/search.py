"""The variants worth showing: those that differ, the best and the worst, or the one that fits."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from cplxdiag.backends.models import Model, trace
from cplxdiag.backends.variants import split_variant, variant_of
from cplxdiag.diagnose.fusions.space import VariantSpace
from cplxdiag.diagnose.results import emulated
from cplxdiag.emit.plain import PLAIN
from cplxdiag.emit.printer import Printout
from cplxdiag.formats.arrays import Array, as_arrays, same_bits, spread_rows
from cplxdiag.formats.digits import hex_text
from cplxdiag.formats.portable import modulus
from cplxdiag.graph.contraction import Contraction, fusions_of
from cplxdiag.ops.setting import Graph, Setting
from cplxdiag.reference.batch import references

MOST_RESULTS = 12

_RANKING_CASES = 1024
# An error counts for at most this many u in a ranking, so that one failure does not decide it.
_LARGEST_COUNTED = 64
_FITTING_ROUNDS = 6
_CASES_A_ROUND = 24


class Variant(NamedTuple):
    model: Model
    # Why it is shown: "differs", "best", "worst" or "fits".
    reason: str
    # For each fused product: its text, and the step that holds its sum.
    products: list[tuple[str, str]]


class FusionSearch(NamedTuple):
    """What was found among one formula's variants, of which the formula itself is one."""

    base: Model
    variants: int
    found: list[Variant]
    # Whether the search could have missed nothing.
    complete: bool
    # On one case: how many results the variants gave. At most MOST_RESULTS are in `found`.
    results: int | None = None


def fusable(models: Sequence[Model]) -> list[Model]:
    """The first backend with each formula that has a product to fuse, and is no variant itself."""
    firsts: dict[Graph, Model] = {}
    for model in models:
        if not (model.backend.live or split_variant(model.name)[1]):
            firsts.setdefault(model.formula, model)
    return [model for model in firsts.values() if Contraction(model.formula).sums]


def distinct_results(
    setting: Setting,
    model: Model,
    case: Sequence[complex],
    fits: Callable[[complex], bool] = lambda value: False,
) -> FusionSearch:
    """For each other result than the formula's own, the variant that fuses the least."""
    space = VariantSpace(setting, model)
    tried = space.tried(as_arrays(case, setting.fmt))
    _, firsts = np.unique(tried.results.view(f"V{tried.results.itemsize}"), return_index=True)
    by_result: dict[str, int] = {}  # NaNs of either sign are one result
    for row in sorted(firsts.tolist()):
        by_result.setdefault(hex_text(complex(tried.results[row, 0])), row)
    _, *others = by_result.values()
    reasons = {row: "fits" if fits(complex(tried.results[row, 0])) else "differs" for row in others}
    shown = sorted(others, key=lambda row: reasons[row] != "fits")[:MOST_RESULTS]
    found = [
        _variant(setting, model, space.contraction, tried.choices[row], reasons[row])
        for row in shown
    ]
    return FusionSearch(model, space.contraction.variants, found, tried.complete, len(by_result))


def best_and_worst(setting: Setting, model: Model, operands: Sequence[Array]) -> FusionSearch:
    """By their mean distance from the reference. Either is left out if it is the formula itself."""
    space, cases = VariantSpace(setting, model), spread_rows(len(operands[0]), _RANKING_CASES)
    operands = [z[cases] for z in operands]
    reference = references(setting, operands).astype(np.complex128)
    unit = np.maximum(modulus(reference), setting.fmt.smallest_normal) * setting.fmt.u

    def merit(results: Array, sign: int) -> Array:
        with np.errstate(all="ignore"):
            errors = np.fmin(modulus(results - reference) / unit, _LARGEST_COUNTED)
        return np.asarray(sign * np.where(same_bits(results, reference), 0, errors).mean(axis=1))

    found, tried = [], None
    for reason, sign in (("best", -1), ("worst", 1)):
        if not (tried and tried.complete):
            tried = space.tried(operands, partial(merit, sign=sign))
        choices = tried.choices[merit(tried.results, sign).argmax()]
        if choices.any():
            found.append(_variant(setting, model, space.contraction, choices, reason))
    assert tried
    return FusionSearch(model, space.contraction.variants, found, tried.complete)


def fitted(
    setting: Setting, model: Model, operands: Sequence[Array], observed: Array
) -> FusionSearch:
    """The variant that gives the most of these results, if it gives more than the formula itself.

    Each round fits a few cases, tries the winner on all, and adds some of those that it misses.
    """
    space = VariantSpace(setting, model)

    def missed(candidate: Model) -> Array:
        return np.flatnonzero(~same_bits(emulated(setting, [candidate], operands)[0], observed))

    misses = missed(model)
    fewest, found, complete = len(misses), [], False
    cases = spread_rows(len(observed), _CASES_A_ROUND)
    for _ in range(_FITTING_ROUNDS):
        if not len(misses):
            break
        cases = np.union1d(cases, misses[spread_rows(len(misses), _CASES_A_ROUND)])
        merit = partial(_parts_reproduced, observed[cases])
        tried = space.tried([z[cases] for z in operands], merit)
        merits = merit(tried.results)
        # If no variant gives even these few, it is proven that none gives all.
        complete |= tried.complete and bool(merits.max() < 2 * len(cases))
        choices = tried.choices[merits.argmax()]
        variant = (
            _variant(setting, model, space.contraction, choices, "fits") if choices.any() else None
        )
        misses = missed(variant.model if variant else model)
        if variant and len(misses) < fewest:
            fewest, found = len(misses), [variant]
        if complete and not found:
            break
    return FusionSearch(model, space.contraction.variants, found, complete or not fewest)


def _parts_reproduced(observed: Array, results: Array) -> Array:
    """Parts are counted apart, so that a climb can get one of them right at a time."""
    re, im = same_bits(results.real, observed.real), same_bits(results.imag, observed.imag)
    return np.asarray(re.sum(axis=1) + im.sum(axis=1))


def _variant(
    setting: Setting, base: Model, contraction: Contraction, choices: Array, reason: str
) -> Variant:
    number = contraction.number_of(choices.tolist())
    printout = Printout(base.graph, PLAIN)
    steps = {node: line.name for line in reversed(printout.lines) for node in line.inner}
    products = [
        (printout.expression(fusions_of(node)[choice - 1].product), steps[node])
        for node, choice in contraction.choices_of(number).items()
    ]
    return Variant(trace(variant_of(base.backend, number), setting), reason, products)
