"""The fast reference's promise: the oracle's reference and status, and nearly its error."""

import os

import numpy as np
import pytest

from cplxdiag.backends.registry import choose
from cplxdiag.diagnose.results import emulated
from cplxdiag.formats.arrays import joined, same_bits
from cplxdiag.ops.registry import OPS
from cplxdiag.reference import batch
from cplxdiag.reference.oracle.reference import exact_result
from tests.support import ENGINES, sampled_operands, setting_of

ROWS = int(os.environ.get("CPLXDIAG_TEST_ROWS", 400))
ARITHMETIC = [op.name for op in OPS.values() if op.arithmetic]
ELEMENTARY = [op.name for op in OPS.values() if not op.arithmetic]


def rival_results(setting, operands, reference):
    """Real formulas' results, and the reference moved by a float or swapped for another row's."""
    results = emulated(setting, choose(setting), operands)
    real_type = {"complex32": np.float16}.get(setting.fmt.dtype, reference.real.dtype)
    with np.errstate(all="ignore"):
        nudged = np.nextafter(reference.real.astype(real_type), 0).astype(reference.real.dtype)
    return [
        *results,
        joined(nudged, reference.imag),
        np.roll(reference, 1),
        np.zeros_like(reference),
    ]


def check_promise(setting, operands, engine):
    exact = [
        exact_result(setting.op.name, case, setting.fmt) for case in zip(*operands, strict=True)
    ]
    wanted = [e.rounded(setting.fmt) if e else complex(np.nan, np.nan) for e in exact]
    reference = batch.references(setting, operands, engine)
    wrong = ~same_bits(reference, np.array(wanted))
    if setting.op.name in ("add", "sub") or not setting.op.arithmetic:
        wrong = ~same_bits(reference + 0j, np.array(wanted) + 0j)  # no zero sign is defined
    assert not wrong.any(), [(z[wrong][0]) for z in (*operands, reference, np.array(wanted))]

    results = rival_results(setting, operands, reference)
    graph = batch.observed_graph(setting)
    for got, slow in zip(results, batch.exact_scores(setting, operands, results), strict=True):
        (fast,) = batch.scores(setting, [graph], operands, engine, observed=got)
        wrong = (fast.status != slow.status) | (fast.nonzero_part != slow.nonzero_part)
        for field in ("ulp_re", "ulp_im", "rel_u"):
            ours, truth = getattr(fast, field), getattr(slow, field)
            with np.errstate(invalid="ignore"):
                close = abs(ours - truth) <= 2.0**-20 * np.maximum(1, truth)
            wrong |= ~np.where(np.isfinite(truth), close, same_bits(ours, truth))
        row = wrong.argmax()
        assert not wrong.any(), (
            [z[row] for z in operands],
            got[row],
            [*fast.rows()][row],
            [*slow.rows()][row],
        )


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("dtype", ["complex32", "complex64", "complex128"])
@pytest.mark.parametrize("op", ARITHMETIC)
def test_arithmetic_ops(op, dtype, engine):
    setting = setting_of(op, dtype)
    check_promise(setting, sampled_operands(setting, ROWS), engine)


@pytest.mark.parametrize("dtype", ["complex32", "complex64", "complex128"])
def test_real_alpha_goes_part_by_part(dtype):
    setting = setting_of("sub", dtype)
    check_promise(setting, sampled_operands(setting, ROWS, True), "numpy")


@pytest.mark.parametrize("op", ["lerp", "add"])
def test_host_scalar_beside_complex32(op):
    setting = setting_of(op, "complex32", scalar=True)
    check_promise(setting, sampled_operands(setting, ROWS, op == "add"), "numpy")


@pytest.mark.parametrize("dtype", ["complex32", "complex64", "complex128"])
@pytest.mark.parametrize("op", ELEMENTARY)
def test_elementary_ops(op, dtype):
    setting = setting_of(op, dtype, opmath=dtype == "complex32")
    check_promise(setting, sampled_operands(setting, ROWS // 4), "numpy")
