"""Short arrays on which a real library gives a result that it does not give for one element."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cplxdiag.backends.models import Model
from cplxdiag.diagnose.results import emulated
from cplxdiag.formats.arrays import Array, same_bits
from cplxdiag.ops.setting import Setting

Operands = tuple[complex, ...]

# Vector code works on aligned blocks of these lengths.
_BLOCKS = (1, 2, 4, 8, 16, 32, 64, 128)


class LiveArray(NamedTuple):
    """The operands of each element, and the index of the element that matters."""

    cases: tuple[Operands, ...]
    element: int


def live_results(setting: Setting, live: Model, cases: Array) -> Array:
    """`cases` has a row of operands for each element."""
    return emulated(setting, [live], list(cases.T), "numpy")[0]


def array_needed(
    setting: Setting, live: Model, cases: Array, element: int, value: complex
) -> LiveArray | None:
    """The shortest block of `cases` that gives the element this value, unless it has it alone."""
    for length in _BLOCKS:
        index = element % length
        block = cases[element - index :][:length]
        if same_bits(live_results(setting, live, block), np.array(value))[index]:
            return simplified(setting, live, block, [index]) if len(block) > 1 else None
    return None


def simplified(setting: Setting, live: Model, cases: Array, kept: Sequence[int]) -> LiveArray:
    """With ones in every element that the kept ones do not need. The last kept one is named."""
    indices = list(kept)
    wanted = live_results(setting, live, cases)[indices]
    for other in np.delete(np.arange(len(cases)), indices):
        simpler = cases.copy()
        simpler[other] = 1
        if same_bits(live_results(setting, live, simpler)[indices], wanted).all():
            cases = simpler
    return LiveArray(tuple(map(tuple, cases.tolist())), kept[-1])
