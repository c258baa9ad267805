"""Which formula a real library follows, and whether an element's result is its own alone."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cplxdiag.backends.models import Model, trace
from cplxdiag.backends.registry import BACKENDS, usable
from cplxdiag.diagnose.fusions.search import FusionSearch
from cplxdiag.diagnose.identify import identify
from cplxdiag.diagnose.live_arrays import LiveArray, Operands, live_results, simplified
from cplxdiag.diagnose.matching import Match, likeliest_first, ranked_matches
from cplxdiag.diagnose.probes import short_operands
from cplxdiag.diagnose.results import emulated
from cplxdiag.engines.trace import node_values
from cplxdiag.formats.arrays import Array, same_bits
from cplxdiag.graph.rewrites import with_branches
from cplxdiag.ops.setting import Setting

_CASES = 96
_WIDEST_VECTOR = 16
# Either side of the block sizes of vector code.
_LENGTHS = (2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 32, 33, 64, 65, 67)


class Trials(NamedTuple):
    """Which arrays are tried."""

    # So many of the first cases have short operands.
    short_cases: int = _CASES
    lengths: tuple[int, ...] = _LENGTHS
    # For each length: how many arrays mix the short cases, and how many mix all.
    mixtures: int = 64


class Element(NamedTuple):
    """An element's place in an array, and its result there."""

    length: int
    element: int
    value: complex
    # The known formulas that best match the elements in this place.
    matches: Match | None = None


class Dependence(NamedTuple):
    """The same operands gave two results."""

    kind: str  # "position", "length" or "neighbours"
    operands: Operands
    first: Element
    second: Element
    # Where the second result is seen.
    array: LiveArray
    # For "neighbours": what was put beside them, and which elements depend on which others.
    neighbour: Operands = ()
    links: tuple[tuple[int, int], ...] = ()
    # A known formula that gives the second result if it takes the neighbour's branch.
    borrowed_branch: str | None = None


class LiveReport(NamedTuple):
    model: Model
    samples: int
    matches: list[Match]
    dependences: list[Dependence]
    near: Sequence[Match] = ()
    fusions: Sequence[FusionSearch] = ()


def examine(
    setting: Setting,
    live: Model,
    own: Sequence[Model],
    samples: Sequence[Array],
    fixed: Sequence[complex | None],
) -> LiveReport:
    """`own` are the user's formulas, and `fixed` has the value of each operand that is held."""
    backends = usable(BACKENDS.values(), setting, setting.has_complex_alpha(samples))
    known = [*(trace(backend, setting) for backend in backends), *own]
    known = likeliest_first(known, setting)
    (results,) = emulated(setting, [live], samples)
    closest = ranked_matches(setting, known, samples, results)

    # Short operands come first, so that an example is easy to retype.
    short = short_operands(setting, _CASES, extreme=False)
    for z, value in zip(short, fixed, strict=True):
        if value is not None:
            z[:] = value
    stride = len(samples[0]) // _CASES
    cases = np.concatenate([np.stack(short, axis=1), np.stack(samples, axis=1)[::stride]])
    found = dependences(setting, live, known, cases, closest[0].names if closest else [], Trials())
    if any(dependence.kind == "neighbours" for dependence in found):
        # Then its formula shows only where a whole vector holds one case.
        (repeated,) = emulated(setting, [live], [np.repeat(z, _WIDEST_VECTOR) for z in samples])
        results = repeated[::_WIDEST_VECTOR]
    matches, near, fusions = identify(setting, known, samples, results)
    return LiveReport(live, len(samples[0]), matches, found, near, fusions)


def dependences(
    setting: Setting,
    live: Model,
    known: Sequence[Model],
    cases: Array,
    likeliest: list[str],
    trials: Trials,
) -> list[Dependence]:
    """`cases` has a row of operands for each case. `likeliest` names some of the known formulas."""
    checks = _Checks(setting, live, known, cases, likeliest, trials)
    return list(filter(None, (checks.position(), checks.length(), checks.neighbours())))


class _Checks:
    def __init__(
        self,
        setting: Setting,
        live: Model,
        known: Sequence[Model],
        cases: Array,
        likeliest: list[str],
        trials: Trials,
    ) -> None:
        self._trials = trials
        self._setting, self._live, self._known, self._cases = setting, live, known, cases
        self._likeliest = [model for model in known if model.name in likeliest]
        # For each length: a row for each case, from an array that holds only that case.
        self._uniform = {
            length: np.array([self._run(np.tile(case, (length, 1))) for case in cases])
            for length in (1, *trials.lengths)
        }

    def position(self) -> Dependence | None:
        for length, results in self._uniform.items():
            for case, index in np.argwhere(~same_bits(results, results[:, :1]))[:1].tolist():
                return self._dependence("position", case, (length, 0), (length, index))
        return None

    def length(self) -> Dependence | None:
        alone = self._uniform[1][:, 0]
        for length, results in self._uniform.items():
            for case in np.flatnonzero(~same_bits(results[:, 0], alone))[:1].tolist():
                return self._dependence("length", case, (1, 0), (length, 0))
        return None

    def neighbours(self) -> Dependence | None:
        for length, mixture, victim in self._mixtures_that_differ():
            case = mixture[victim]
            for neighbour in dict.fromkeys(np.delete(mixture, victim).tolist()):
                if links := self._links(length, case, neighbour):
                    index, source = links[0]
                    array = self._beside(length, case, neighbour, source)
                    value = complex(self._run(array)[index])
                    return Dependence(
                        "neighbours",
                        self._operands(case),
                        Element(length, index, complex(self._uniform[length][case, index])),
                        Element(length, index, value),
                        simplified(self._setting, self._live, array, [source, index]),
                        self._operands(neighbour),
                        tuple(links),
                        self._borrower(case, neighbour, value),
                    )
        return None

    def _mixtures_that_differ(self) -> Iterator[tuple[int, Array, int]]:
        random = np.random.default_rng(0)
        for length in self._trials.lengths:
            for among in (self._trials.short_cases, len(self._cases)):
                for mixture in random.integers(0, among, (self._trials.mixtures, length)):
                    expected = self._uniform[length][mixture, np.arange(length)]
                    differs = ~same_bits(self._run(self._cases[mixture]), expected)
                    if differs.any():
                        yield length, mixture, int(differs.argmax())

    def _links(self, length: int, case: int, neighbour: int) -> list[tuple[int, int]]:
        """Each element whose result changes when one other is replaced, with that other."""
        expected = self._uniform[length][case]
        return [
            (index, source)
            for source in range(length)
            for index in np.flatnonzero(
                ~same_bits(self._run(self._beside(length, case, neighbour, source)), expected)
            ).tolist()
            if index != source
        ]

    def _beside(self, length: int, case: int, neighbour: int, source: int) -> Array:
        cases: Array = self._cases[np.where(np.arange(length) == source, neighbour, case)]
        return cases

    def _borrower(self, case: int, neighbour: int, value: complex) -> str | None:
        names = self._setting.op.operands
        for model in (*self._likeliest, *self._known):
            theirs = node_values(
                model.formula, dict(zip(names, self._cases[neighbour], strict=True))
            )
            borrowing = model._replace(graph=with_branches(model.formula, theirs))
            results = emulated(self._setting, [borrowing, model], list(self._cases[case][:, None]))
            if [bool(same_bits(result, np.array(value))[0]) for result in results] == [True, False]:
                return model.name
        return None

    def _dependence(self, kind: str, case: int, *places: tuple[int, int]) -> Dependence:
        first, second = (self._element(case, *place) for place in places)
        equal_cases = np.tile(self._cases[case], (second.length, 1))
        array = simplified(self._setting, self._live, equal_cases, [first.element, second.element])
        return Dependence(kind, self._operands(case), first, second, array)

    def _element(self, case: int, length: int, element: int) -> Element:
        results = self._uniform[length][:, element]
        matches = ranked_matches(self._setting, self._known, list(self._cases.T), results)
        best = next((match for match in matches if match.rows), None)
        return Element(length, element, complex(results[case]), best)

    def _operands(self, case: int) -> Operands:
        return tuple(self._cases[case].tolist())

    def _run(self, cases: Array) -> Array:
        return live_results(self._setting, self._live, cases)
