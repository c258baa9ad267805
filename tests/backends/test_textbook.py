"""The textbook formulas have no recordings: they are held to the functions that they stand for."""

import numpy as np
import pytest

from cplxdiag.backends.backend import Role
from cplxdiag.backends.registry import BACKENDS, choose
from cplxdiag.diagnose.results import emulated
from tests.support import cli, setting_of

TEXTBOOKS = [backend for backend in BACKENDS.values() if backend.role is Role.TEXTBOOK]
TRUTH = {
    "div": np.divide,
    "mul": np.multiply,
    "abs2": lambda z: abs(z) ** 2,
    "sgn": lambda z: z / abs(z),
    "pow": np.power,
    "rsqrt": lambda z: z**-0.5,
    "sigmoid": lambda z: 1 / (1 + np.exp(-z)),
}


@pytest.mark.parametrize("op", sorted({op for backend in TEXTBOOKS for op in backend.formulas}))
def test_each_is_right_for_moderate_operands(op):
    setting = setting_of(op)
    parts = np.random.default_rng(0).uniform(-2, 2, (len(setting.op.operands), 200, 2))
    operands = list(parts.view(complex)[..., 0])
    truth = (TRUTH.get(op) or getattr(np, op))(*operands)
    models = choose(setting, ["textbook*"])
    for model, got in zip(models, emulated(setting, models, operands, "numpy"), strict=True):
        wanted = truth
        if model.name == "textbook-one-root":  # its one root is on the wrong branch here
            re, im = operands[0].real, operands[0].imag
            wanted = np.where(re < 0 if op == "acosh" else re * im < 0, -truth, truth)
        np.testing.assert_allclose(got, wanted, rtol=1e-9, err_msg=model.name)


@pytest.mark.parametrize(
    ("case", "reported", "formula"),
    [
        ("abs --dtype complex64 1e20+1e10j", "inf", "textbook"),
        ("sgn -3e307", "-0+0j", "textbook"),
        ("tanh 1000", "nan+nanj", "textbook-libm"),
        ("tanh --dtype complex64 0.0396193+1.5585054j", "23.0373+7.1386j", "textbook-double-angle"),
        ("acos 1e7", "16.805431370234086j", "textbook-libm"),
        ("pow --dtype complex64 0 2", "nan+nanj", "textbook"),
        ("log1p 1e-14+1e-14j", "9.992007221626358e-15+9.9999999999999e-15j", "numpy"),
        ("pow 3.0970525512789054e24+4.725189085613696e25j -12", "0j", "cpython"),
    ],
)
def test_values_from_public_reports_are_reproduced(case, reported, formula):
    observed = cli(f"compare --op {case} --observed={reported} --json").json["observed"]
    assert formula in observed["matches"]
