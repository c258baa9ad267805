"""Which formulas reproduce an array of results."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from cplxdiag.backends.backend import Role
from cplxdiag.backends.models import Model
from cplxdiag.diagnose.results import emulated
from cplxdiag.engines.selection import choose_engine
from cplxdiag.formats.arrays import Array, same_bits
from cplxdiag.formats.floats import BINARY64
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
    return ranked(dict(zip((m.name for m in models), totals.tolist(), strict=True)), len(observed))


def ranked(counts: Mapping[str, int], rows: int) -> list[Match]:
    return [
        Match([name for name in counts if counts[name] == count], count, count / rows)
        for count in sorted(set(counts.values()), reverse=True)
    ]


def likeliest_first(models: Sequence[Model], setting: Setting) -> list[Model]:
    """The user's own, what ships, a textbook's formula, and last a GPU that lacks the dtype."""
    roles = [Role.YOURS, *Role]

    def unlikeliness(model: Model) -> tuple[bool, int]:
        cannot_run = model.backend.lacks_binary64 and setting.fmt is BINARY64
        own = model.backend.role is Role.YOURS
        return cannot_run and not own, roles.index(model.backend.role_of(setting.op.name))

    return sorted(models, key=unlikeliness)
