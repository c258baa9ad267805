"""Short operands on which formulas differ, for users to try on their own machine."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cplxdiag.backends.models import Model
from cplxdiag.diagnose.results import emulated
from cplxdiag.formats.arrays import Array, joined, same_bits
from cplxdiag.formats.digits import hex_text
from cplxdiag.ops.setting import Setting

_CANDIDATES = 3000
_MOST_PROBES = 4


class Probe(NamedTuple):
    operands: tuple[complex, ...]
    # Each result, with the backends that give it.
    outcomes: list[tuple[complex, list[str]]]


def short_operands(setting: Setting, rows: int, extreme: bool) -> list[Array]:
    """Parts of one digit, such as 3 and -0.7; if `extreme`, also 0, inf and the likes of 2e38."""
    fmt, random = setting.fmt, np.random.default_rng(0)
    parts = [digit / scale for digit in range(1, 10) for scale in (1, 10)]
    if extreme:
        far = [fmt.largest * 0.6, fmt.largest**0.6, fmt.smallest_normal**0.6, fmt.smallest * 100]
        parts += [0, 0, 0, np.inf, np.inf, *(float(f"{size:.0e}") for size in far * 2)]
    table = np.array([fmt.round(float(sign * part)) for part in parts for sign in (1, 1, -1)]) + 0.0
    return [
        joined(*random.choice(table, (2, rows))).astype(fmt.carrier.dtype)
        for _ in setting.op.operands
    ]


def telling_apart(setting: Setting, models: Sequence[Model]) -> list[Probe]:
    """A few cases that together separate as many of the formulas as any can."""
    distinct = list({model.formula: model for model in models if not model.backend.live}.values())
    if len(distinct) < 2:
        return []
    batches = (short_operands(setting, _CANDIDATES, extreme) for extreme in (False, True))
    operands = [np.concatenate(column) for column in zip(*batches, strict=True)]
    if setting.op.multiplier and any(model.backend.real_alpha_only for model in models):
        operands[setting.op.operands.index(setting.op.multiplier)].imag = 0
    results = emulated(setting, distinct, operands)
    # A row for each pair of formulas: on which cases do they differ?
    apart = np.array([~same_bits(a, b) for place, a in enumerate(results) for b in results[:place]])
    probes: list[Probe] = []
    while apart.any() and len(probes) < _MOST_PROBES:
        best = int(apart.sum(axis=0).argmax())
        apart = apart[~apart[:, best]]
        case = [column[best : best + 1] for column in operands]
        outcomes: dict[str, tuple[complex, list[str]]] = {}
        for model, values in zip(models, emulated(setting, models, case), strict=True):
            value = complex(values[0])
            outcomes.setdefault(hex_text(value), (value, []))[1].append(model.name)
        probes.append(Probe(tuple(complex(column[0]) for column in case), list(outcomes.values())))
    return probes
