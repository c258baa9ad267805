"""The fast reference's promise: the oracle's reference and status, and nearly its error.

`python -m tests.reference.promise LOG` checks it on 100,000 rows of every op, dtype and
distribution, on both engines. That takes hours, and a second run resumes from the log.
"""

import sys
from itertools import product
from pathlib import Path

import numpy as np

from cplxdiag.backends.registry import choose
from cplxdiag.diagnose.results import emulated
from cplxdiag.formats.arrays import joined, same_bits
from cplxdiag.formats.floats import DTYPES
from cplxdiag.ops.registry import OPS
from cplxdiag.reference import batch
from cplxdiag.reference.oracle.exact import reference_of
from cplxdiag.reference.oracle.reference import exact_result
from cplxdiag.reference.stored import StoredReference
from cplxdiag.sweep.domain import OperandDomain
from cplxdiag.sweep.sampling.distributions import DISTRIBUTIONS, sampler, samples_at
from tests.reference.hard_operands import hard_operands
from tests.support import setting_of

# The oracle remembers this many results, so the reference and the scores share them.
_CACHED_ROWS = 4000
_ROUNDS, _ROWS_IN_ROUND = 20, 5000


def rival_results(setting, operands, reference):
    """Real formulas' results, the reference moved by a float or by a row, and zeros."""
    models = choose(setting)
    results = emulated(setting, models if setting.op.arithmetic else models[:2], operands, "numpy")
    real_type = np.dtype(setting.fmt.part_dtype)
    with np.errstate(all="ignore"):
        re, im = (
            np.nextafter(part.astype(real_type), 0).astype(part.dtype)
            for part in (reference.real, reference.imag)
        )
    distinct = {id(result): result for result in results}.values()
    nudged = joined(re, reference.imag), joined(reference.real, im)
    return [*distinct, *nudged, np.roll(reference, 1), np.zeros_like(reference)]


def check_promise(setting, operands, *engines, every_rival=True):
    """Without `every_rival`, the rows take turns with the rivals."""
    name, fmt = setting.op.name, setting.fmt
    exact = (exact_result(name, case, fmt) for case in zip(*operands, strict=True))
    wanted = np.array([reference_of(result, fmt) for result in exact], fmt.carrier.dtype)
    rivals = rival_results(setting, operands, wanted)
    if every_rival:
        got = np.concatenate(rivals)
        wanted, *operands = (np.tile(column, len(rivals)) for column in (wanted, *operands))
    else:
        rows = np.arange(len(wanted))
        got = np.stack(rivals)[rows % len(rivals), rows]
    (slow,) = batch.exact_scores(setting, operands, [got])
    check_against(setting, operands, wanted, slow, engines)


def check_against(setting, operands, wanted, slow, engines):
    """`wanted` and `slow` are the oracle's references and scores."""
    got = slow.value
    for engine in engines:
        stored = StoredReference(setting, operands, engine)
        reference, fast = stored.values, stored.scores(got)
        wrong = ~same_bits(reference, wanted)
        wrong |= (fast.status != slow.status) | (fast.nonzero_part != slow.nonzero_part)
        for field in ("ulp_re", "ulp_im", "rel_u"):
            ours, truth = getattr(fast, field), getattr(slow, field)
            with np.errstate(invalid="ignore"):
                close = abs(ours - truth) <= 2.0**-20 * np.maximum(1, truth)
            wrong |= ~np.where(np.isfinite(truth), close, same_bits(ours, truth))
        row = wrong.argmax()
        assert not wrong.any(), (
            engine,
            [column[row].item() for column in (*operands, got, reference, wanted)],
            [column[row].item() for column in fast[1:]],
            [column[row].item() for column in slow[1:]],
        )


def _check_round(setting, seed):
    domain = [OperandDomain(name, fmt) for name, fmt in setting.operand_formats.items()]
    graph = sampler(setting.op, domain, DISTRIBUTIONS)
    drawn = [samples_at(graph, name, seed, np.arange(_ROWS_IN_ROUND)) for name in DISTRIBUTIONS]
    drawn.append(hard_operands(setting, _ROWS_IN_ROUND // 7, seed))
    operands = [np.concatenate(column) for column in zip(*drawn, strict=True)]
    for first in range(0, len(operands[0]), _CACHED_ROWS):
        rows = [column[first : first + _CACHED_ROWS] for column in operands]
        check_promise(setting, rows, "numpy", "compiled", every_rival=False)


def _setting(op, dtype):
    """A function's rivals need op-math in complex32. It does not change the reference."""
    return setting_of(op, dtype, opmath=dtype == "complex32" and not OPS[op].arithmetic)


def _long_run(log):
    """Each round covers everything, so a run that is cut short has left nothing out."""
    log.touch()
    done = {line.partition(":")[0] for line in log.read_text().splitlines()}
    for seed, dtype, op in product(range(_ROUNDS), reversed(DTYPES), reversed(OPS)):
        if (label := f"round {seed + 1} of {_ROUNDS}, {op} {dtype}") in done:
            continue
        try:
            _check_round(_setting(op, dtype), seed)
            outcome = "kept"
        except (AssertionError, ArithmeticError) as failure:
            outcome = f"BROKEN {failure}"
        with log.open("a") as file:
            print(f"{label}: {outcome}", file=file)


if __name__ == "__main__":
    _long_run(Path(sys.argv[1]))
