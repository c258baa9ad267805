"""Many variants of one formula at once: listed in full where that is cheap, and else searched."""

import math
from collections.abc import Callable, Sequence
from itertools import combinations, islice
from typing import NamedTuple

import numpy as np

from cplxdiag.backends.models import Model
from cplxdiag.engines.selection import build, choose_engine
from cplxdiag.formats.arrays import Array
from cplxdiag.graph.contraction import Contraction
from cplxdiag.graph.machine import Int, column
from cplxdiag.graph.nodes import Kind
from cplxdiag.graph.sinks import store
from cplxdiag.ops.setting import Setting

# One pass works out at most about this many sums, over all its variants and cases.
_SUMS_A_PASS = 2_000_000
_LONGEST_CLIMB = 40

# How good each variant is, from a row of results for each.
Merit = Callable[[Array], Array]


class Tried(NamedTuple):
    """A row for each variant, those that fuse the least first."""

    choices: Array
    results: Array
    # Any other variant gives the results of one of these.
    complete: bool


class VariantSpace:
    def __init__(self, setting: Setting, model: Model) -> None:
        self.contraction = Contraction(model.graph)
        self._operands = setting.op.operands
        self._radices = np.array(self.contraction.radices, np.int32)
        self._columns = [f"choice {place}" for place in range(len(self._radices))]
        result, sensitive = self.contraction.by_row(
            [Int(column(name, Kind.INT32)) for name in self._columns]
        )
        self._sinks = (store("result", result), *map(store, self._columns, sensitive))

    def tried(self, operands: Sequence[Array], merit: Merit | None = None) -> Tried:
        """All variants that differ on these cases, or else a sample, improved if given a merit."""
        room = max(_SUMS_A_PASS // (len(operands[0]) * max(len(self._radices), 4)), 3)
        # Sums where no choice makes a difference stay unfused. Fusing others may change that.
        active = np.zeros(len(self._radices), bool)
        while math.prod(self._radices[active].tolist()) <= room:
            choices = self._every_choice(active)
            results, sensitive = self._run(choices, operands)
            if not (sensitive & ~active).any():
                return Tried(choices, results, True)
            active |= sensitive

        # Compilers mostly follow one rule: fuse nothing, every first product, or every last.
        rules = [0 * self._radices, np.minimum(self._radices - 1, 1), self._radices - 1]
        random = np.random.default_rng(0).integers(0, self._radices, (room - 3, len(active)))
        choices = np.array([*rules, *random], np.int32)
        results, _ = self._run(choices, operands)
        if merit:
            starts = [*rules, choices[merit(results).argmax()]]
            choices = np.array([self._climb(start, operands, merit, room) for start in starts])
        choices = _least_fused_first(choices)
        return Tried(choices, self._run(choices, operands)[0], False)

    def _every_choice(self, active: Array) -> Array:
        digits = np.indices(self._radices[active].tolist(), np.int32)
        choices = np.zeros((math.prod(digits.shape[1:]), len(active)), np.int32)
        choices[:, active] = digits.reshape(len(digits), len(choices)).T
        return _least_fused_first(choices)

    def _climb(self, current: Array, operands: Sequence[Array], merit: Merit, room: int) -> Array:
        """Change one sum, or failing that two, while that is better, or as good and fuses less."""
        for _ in range(_LONGEST_CLIMB):
            for size in (1, 2):
                choices = _least_fused_first(self._neighbours(current, size, room))
                best = choices[merit(self._run(choices, operands)[0]).argmax()]
                if np.count_nonzero(best != current):
                    break
            else:
                break
            current = best
        return current

    def _neighbours(self, current: Array, size: int, room: int) -> Array:
        """It comes first, so that it wins a tie."""
        changes = [
            (place, choice)
            for place, radix in enumerate(self._radices)
            for choice in range(radix)
            if choice != current[place]
        ]
        chosen = list(islice(combinations(changes, size), room - 1))
        choices = np.tile(current, (1 + len(chosen), 1))
        for row, together in enumerate(chosen, start=1):
            for place, choice in together:
                choices[row, place] = choice
        return choices

    def _run(self, choices: Array, operands: Sequence[Array]) -> tuple[Array, Array]:
        """A row of results for each variant, and the sums whose choice counts in any of them."""
        cases = len(operands[0])
        inputs = {
            name: np.tile(z, len(choices)) for name, z in zip(self._operands, operands, strict=True)
        }
        inputs |= {
            name: np.repeat(each, cases)
            for name, each in zip(self._columns, choices.T, strict=True)
        }
        rows = cases * len(choices)
        outputs = build(self._sinks, choose_engine("auto", rows))(rows, inputs)
        sensitive = np.array([outputs[name].any() for name in self._columns], bool)
        return outputs["result"].reshape(len(choices), cases), sensitive


def _least_fused_first(choices: Array) -> Array:
    return choices[np.argsort(np.count_nonzero(choices, axis=1), kind="stable")]
