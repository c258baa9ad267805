"""Shorter operands that fail in the same way."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from cplxdiag.diagnose.results import emulated
from cplxdiag.formats.arrays import Array, as_arrays
from cplxdiag.formats.digits import real_text
from cplxdiag.formats.floats import Format
from cplxdiag.ops.setting import Graph
from cplxdiag.reference.batch import ScoreArrays
from cplxdiag.reference.conditioning import ill_conditioned_rows
from cplxdiag.sweep.cases import operands_in, table_of
from cplxdiag.sweep.plan import Plan
from cplxdiag.sweep.search.directed import SearchRegion
from cplxdiag.sweep.statistics.results import Example, example

# A real library gets arrays of few lengths, with no tail. JAX compiles anew for each length.
_ARRAY_STEP = 64


def shrunk(
    plan: Plan,
    formulas: Sequence[Graph],
    case: Example,
    region: SearchRegion,
    also: Callable[[list[ScoreArrays]], Array] | None = None,
    stays: Callable[[Sequence[Array], Array, ScoreArrays], Array] | None = None,
) -> Example:
    """Change one part at a time, while the first formula fails as it did and `also` holds.

    So must `stays`, which is given the operands, the references and the first formula's scores.
    """
    parts = table_of(as_arrays(case.operands, plan.setting.fmt))[:, 0]
    value = case.value
    while True:
        changes = sorted(
            (change, row, option)
            for row in region.spans
            for change, option in _shorter(parts[row].item().hex(), plan.domain[row // 2].fmt)
            if region.holds(row, option)
            # An operand of zero would fail for a reason of its own.
            if option or parts[row ^ 1]
        )
        if not changes:
            break
        changes += changes[-1:] * (-len(changes) % _ARRAY_STEP)
        table = np.repeat(parts[:, None], len(changes), axis=1)
        for column, (_, row, option) in enumerate(changes):
            table[row, column] = option
        operands = operands_in(table)
        reference, scored = _scored(plan, formulas, operands)
        kept = (scored[0].status == case.score.status) & (also(scored) if also else True)
        excused = ill_conditioned_rows(plan.setting, operands, scored[0], reference)
        kept &= excused == case.ill_conditioned
        kept &= stays(operands, reference, scored[0]) if stays else True
        if not kept.any():
            break
        parts, value = table[:, kept.argmax()], scored[0].value[kept.argmax()]
    return example(plan.setting, [z[0] for z in operands_in(parts[:, None])], value)


def _scored(
    plan: Plan, formulas: Sequence[Graph], operands: Sequence[Array]
) -> tuple[Array, list[ScoreArrays]]:
    """As given results, so that one program serves every formula, and the advice too."""
    setting, models = plan.setting, {model.formula: model for model in plan.models}
    results = emulated(setting, [models[formula] for formula in formulas], operands)
    reference = plan.reference(operands)
    return reference.values, list(map(reference.scores, results))


@lru_cache(maxsize=64)
def _shorter(digits: str, fmt: Format) -> list[tuple[float, float]]:
    """Values to try for a part, each after the change in length. Hex tells the zeros apart."""
    part = float.fromhex(digits)
    length = _length(part, fmt)
    changes = ((_length(option, fmt) - length, option) for option in _roundings(part, fmt))
    return [(change, option) for change, option in changes if change < 0]


def _length(part: float, fmt: Format) -> float:
    return len(real_text(part, fmt)) + (part != 0) / 2


def _roundings(part: float, fmt: Format) -> set[float]:
    options = [0.0, 1.0, 0.5, abs(part)]
    if part and math.isfinite(part):
        for digits in range(16):
            significand, exponent = f"{part:.{digits}e}".split("e")
            whole = int(significand.replace(".", ""))
            options += [float(f"{whole + step}e{int(exponent) - digits}") for step in (0, -1, 1)]
        options += [float(f"1e{int(exponent) * share // 8}") for share in range(1, 9)]
    return {value for value in map(fmt.round, options) if math.isfinite(value)}
