"""Which formulas reproduce an array of results."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cplxdiag.backends.models import Model
from cplxdiag.diagnose.results import emulated
from cplxdiag.engines.selection import choose_engine
from cplxdiag.formats.arrays import Array, same_bits
from cplxdiag.ops.setting import Setting

_CHUNK = 1 << 16


class Match(NamedTuple):
    """Backends that reproduce equally many rows, bit for bit."""

    names: list[str]
    rows: int
    share: float


def ranked_matches(
    setting: Setting, models: Sequence[Model], operands: Sequence[Array], observed: Array
) -> list[Match]:
    """Best first."""
    nodes = [node for model in models for node in model.formula]
    engine = choose_engine("auto", len(observed), nodes)
    totals = np.zeros(len(models), np.int64)
    for start in range(0, len(observed), _CHUNK):
        window = slice(start, start + _CHUNK)
        results = emulated(setting, models, [z[window] for z in operands], engine)
        distinct = {id(values): values for values in results}
        counts = {
            key: same_bits(values, observed[window]).sum() for key, values in distinct.items()
        }
        totals += np.array([counts[id(values)] for values in results], np.int64)
    return [
        Match(
            [m.name for m, total in zip(models, totals, strict=True) if total == rows],
            rows,
            rows / len(observed),
        )
        for rows in sorted(set(totals.tolist()), reverse=True)
    ]
